//! The policy, the host and the contracts: at the start of a poll and at every fence.

use std::fs;
use std::os::unix::fs::symlink;

use charge_sim::{Act, HostFolder, StoreView};
use charge_types::Code;
use charge_workflow::Kind;
use serde_json::{Value, json};

use crate::rig::{NEXT_EPOCH, Scenario, booked, fifo};

const HOST_CONTRACT: &str =
    "plugins/nanoclaw-host/skills/host-contracts/references/tessie-calendar-charge.md";
const SCRIPT: &str = "plugins/nanoclaw-tesla/skills/tessie-ops/scripts/tessie-argv.py";

type Withdrawal = (fn(&HostFolder), Code);

const WITHDRAWALS: [Withdrawal; 24] = [
    (|host| host.put("policy.json", charge_sim::policy(None).to_string()), Code::Unenrolled),
    (
        |host| host.edit("policy.json", |policy| policy["charge_automation"] = Value::Null),
        Code::Unenrolled,
    ),
    (
        |host| host.edit("policy.json", |policy| policy["schema_version"] = json!(4)),
        Code::PolicyVersion,
    ),
    (
        |host| host.edit("policy.json", |policy| policy["owner_chats"] = json!([])),
        Code::EnrollmentInvalid,
    ),
    (|host| host.enroll("schema_version", 1), Code::EnrollmentVersion),
    (|host| host.put("policy.json", "{"), Code::PolicyInvalid),
    (|host| fs::remove_file(host.store().join("policy.json")).unwrap(), Code::PolicyInvalid),
    (|host| host.sql("UPDATE tz_state SET home_tz = 'US/Central'"), Code::HomeZoneMismatch),
    (|host| host.sql("UPDATE tz_state SET home_tz = 'america/chicago'"), Code::HomeZoneUnknown),
    (|host| host.sql("UPDATE tz_state SET home_tz = CAST(home_tz AS BLOB)"), Code::HomeZoneUnknown),
    (|host| host.sql("UPDATE tz_state SET schema_version = 5"), Code::HomeZoneUnknown),
    (|host| host.sql("DELETE FROM tz_state"), Code::HomeZoneUnknown),
    (|host| host.sql("UPDATE registered_groups SET is_main = 1"), Code::MainGroupUnknown),
    (|host| host.sql("UPDATE registered_groups SET is_main = 2"), Code::MainGroupUnknown),
    (
        |host| host.sql("UPDATE registered_groups SET folder = '../' || folder"),
        Code::MainGroupUnknown,
    ),
    (
        |host| host.sql("UPDATE registered_groups SET is_main = (folder = 'family')"),
        Code::OwnerMismatch,
    ),
    (|host| host.sql("DROP TABLE registered_groups"), Code::DatabaseUnreadable),
    (
        |host| fs::rename(host.0.join("store"), host.0.join("moved")).unwrap(),
        Code::DatabaseUnreadable,
    ),
    (|host| fifo(&host.0.join("store/messages.db")), Code::DatabaseUnreadable),
    (
        |host| {
            fs::write(host.0.join(HOST_CONTRACT), "Contract: tessie-calendar-charge-host-v1\n")
                .unwrap()
        },
        Code::ContractsMissing,
    ),
    (
        |host| {
            fs::write(host.0.join(HOST_CONTRACT), "Contract: tessie-calendar-charge-host-v20\n")
                .unwrap()
        },
        Code::ContractsMissing,
    ),
    (
        |host| fs::hard_link(host.0.join(SCRIPT), host.0.join("link")).unwrap(),
        Code::ContractsMissing,
    ),
    (|host| fifo(&host.0.join(SCRIPT)), Code::ContractsMissing),
    (
        |host| {
            fs::rename(host.0.join(SCRIPT), host.0.join("moved")).unwrap();
            symlink(host.0.join("moved"), host.0.join(SCRIPT)).unwrap();
        },
        Code::ContractsMissing,
    ),
];

#[test]
fn without_authority_nothing_is_asked_or_written() {
    for (withdraw, code) in WITHDRAWALS {
        let sim = booked();
        withdraw(&sim.host);
        let before = sim.host.snapshot();
        assert_eq!(sim.refusal(), code);
        assert_eq!(sim.set_limit("Belka", 70, "Belka:set_charge_limit").unwrap_err().code, code);
        assert_eq!((sim.host.snapshot(), sim.world().log.len()), (before, 0));
    }
}

#[test]
fn each_of_the_consumers_files_is_needed_in_its_second_version() {
    let skills = "plugins/nanoclaw-tesla/skills";
    let contract = "tessie-charge/references/host-contract.md";
    let scripts = ["charge_ipc.py", "tessie-charge.py", "tessie-charge-precheck.py"]
        .map(|name| format!("tessie-charge/scripts/{name}"));
    let shared = ["tessie_core.py", "tessie_native.py", "tessie-argv.py"]
        .map(|name| format!("tessie-ops/scripts/{name}"));
    for file in scripts.into_iter().chain(shared).chain([contract.to_owned()]) {
        let sim = booked();
        fs::remove_file(sim.host.0.join(skills).join(file)).unwrap();
        assert_eq!(sim.refusal(), Code::ContractsMissing);
    }
    let sim = booked();
    let first_version = "Contract: tessie-calendar-charge-consumer-v1\n";
    fs::write(sim.host.0.join(skills).join(contract), first_version).unwrap();
    assert_eq!(sim.refusal(), Code::ContractsMissing);
}

#[test]
fn no_poll_or_manual_command_writes_the_policy() {
    let sim = crate::rig::booked_at_bedtime();
    let before = sim.host.snapshot().remove("policy.json").unwrap();
    assert_eq!(sim.item().0, Kind::Raised);
    sim.set_limit("Belka", 70, "Belka:set_charge_limit").unwrap();
    assert_eq!(sim.host.snapshot()["policy.json"], before);
}

#[test]
fn authority_withdrawn_in_the_preflight_stops_the_post() {
    let changes: [Withdrawal; 3] = [
        (|host| host.enroll("enrollment_id", NEXT_EPOCH), Code::AuthorityChanged),
        (|host| host.enroll("reserve_percent", 11), Code::AuthorityChanged),
        (
            |host| host.sql("UPDATE registered_groups SET folder = folder || '2'"),
            Code::AuthorityChanged,
        ),
    ];
    for (withdraw, code) in WITHDRAWALS.into_iter().chain(changes) {
        let sim = booked();
        let (host, name) = (sim.host.clone(), sim.record_name(0));
        sim.before_preflight(move |_| withdraw(&host));
        assert_eq!((sim.refusal(), sim.commands(), sim.notices().len()), (code, vec![], 0));
        assert_eq!(sim.host.json(&name)["hold_reason"], "not_dispatched");
    }
}

#[test]
fn authority_is_checked_after_the_reads_even_with_nothing_to_write() {
    let sim = charge_sim::Sim::evening();
    sim.poll();
    let host = sim.host.clone();
    sim.world().once("/status", 1, Act::run(move |_| host.enroll("schema_version", 1)));
    assert_eq!(sim.refusal(), Code::EnrollmentVersion);
}

#[test]
fn a_receipt_needs_no_fence_but_a_confirmation_and_a_notice_do() {
    for lag in [0, 60] {
        let sim = booked();
        let host = sim.host.clone();
        sim.world().advance_to(0, "23:30");
        sim.world().cars[0].cache_lag = chrono::TimeDelta::seconds(lag);
        sim.world().once("POST", 1, Act::run(move |_| host.enroll("schema_version", 1)));
        assert_eq!(
            (sim.refusal(), &sim.record(0)["hold_reason"]),
            (Code::EnrollmentVersion, &json!("unconfirmed"))
        );
        assert_eq!(sim.host.names("").len(), 4, "the mask, the policy, the record and its journal");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let sim = booked();
    let policy = String::from_utf8(sim.host.snapshot().remove("policy.json").unwrap()).unwrap();
    sim.host.put(
        "policy.json",
        format!("\u{feff}{}", policy.replace('\n', "\r\n").replace(": 18", ":\t18.0")),
    );
    fs::write(
        sim.host.0.join(HOST_CONTRACT),
        "\u{feff}Contract: tessie-calendar-charge-host-v2\r\n",
    )
    .unwrap();
    let host = sim.host.clone();
    sim.before_preflight(move |_| host.put("policy.json", &policy));
    assert_eq!(sim.item().0, Kind::Raised);
}

#[test]
fn a_writing_host_does_not_block_the_poll_but_an_exclusive_lock_refuses_it() {
    let sim = booked();
    sim.database.execute_batch("BEGIN IMMEDIATE; UPDATE tz_state SET home_tz = 'UTC';").unwrap();
    assert_eq!(sim.item().0, Kind::Raised);
    sim.database
        .execute_batch("ROLLBACK; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;")
        .unwrap();
    assert_eq!(sim.refusal(), Code::DatabaseUnreadable);
}

#[test]
fn a_command_is_reported_even_when_the_poll_then_ends_in_a_refusal() {
    let sim = booked();
    let host = sim.host.clone();
    sim.world().once("POST", 1, Act::run(move |_| host.enroll("schema_version", 1)));
    let polled = sim.with_effects(|sources, effects| Ok(charge_workflow::poll(sources, effects)));
    assert_eq!(polled.unwrap().unwrap_err().report.items[0].kind, Kind::Unconfirmed);
}
