//! The private directory and the gates in it.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;

use charge_sim::{Sim, StoreView};
use charge_types::Code;
use charge_workflow::Kind;
use serde_json::json;

use crate::rig::{
    NEXT_EPOCH, Scenario, booked, booked_at_bedtime, fifo, fixtures, raised_and_told,
};

#[track_caller]
fn assert_refused_untouched(sim: &Sim, code: Code) {
    sim.world().log.clear();
    let before = sim.host.snapshot();
    assert_eq!(sim.refusal(), code);
    assert_eq!((sim.host.snapshot(), sim.world().log.len()), (before, 0));
}

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn legacy_gates_are_refused_with_the_contracts_words_and_stay_byte_exact() {
    for (name, bytes) in fixtures("legacy-gates") {
        let sim = booked();
        sim.host.put(&name, bytes);
        assert_refused_untouched(
            &sim,
            if name.contains("state") { Code::StateVersion } else { Code::NoticeVersion },
        );
        assert_eq!(
            sim.try_poll().unwrap_err().to_string(),
            "Calendar charge gate version is unsupported. Update the installed host charging reader for the retained \
             schema; preserve all charge-state and notice records. Never reset a gate, erase history or replay an old command."
        );
    }
}

#[test]
fn the_sample_store_opens_whole() {
    let sim = Sim::evening();
    fixtures("gates").for_each(|(name, bytes)| sim.host.put(&name, bytes));
    let counts = sim.with_sources(|sources| {
        let authority = charge_survey::Authority::establish(sources)?;
        Ok(charge_survey::Counts::of(
            &sources.store().read_all_gates(authority.binding())?,
            &authority,
        ))
    });
    assert_eq!(
        json!(counts.unwrap()),
        json!({ "states": 5, "active": 1, "held": 2, "owner_overrides": 1, "provider_operations": 0 })
    );
}

#[test]
fn a_malformed_or_misnamed_gate_is_never_absence() {
    for (prefix, code) in
        [("charge-state-", Code::StateInvalid), ("charge-notice-", Code::NoticeInvalid)]
    {
        let sim = raised_and_told();
        let name = sim.host.names(prefix).remove(0);
        let bytes = sim.host.snapshot().remove(&name).unwrap();
        for misnamed in [
            format!("{prefix}{}.json", "0".repeat(64)),
            format!("{name}.bak"),
            format!("{prefix}x.json"),
        ] {
            sim.host.put(&misnamed, &bytes);
            assert_refused_untouched(&sim, code);
            fs::remove_file(sim.host.store().join(misnamed)).unwrap();
        }
        for broken in
            [&b""[..], b"null", b"{}", &bytes[..40], &[b"\xef\xbb\xbf", &bytes[..]].concat()]
        {
            sim.host.put(&name, broken);
            assert_refused_untouched(&sim, code);
        }
    }
}

#[test]
fn a_gate_of_another_zone_or_owner_refuses_in_every_epoch() {
    for removed in ["charge-state-", "charge-notice-"] {
        let sim = raised_and_told();
        fs::remove_file(sim.host.store().join(&sim.host.names(removed)[0])).unwrap();
        sim.host.enroll("enrollment_id", NEXT_EPOCH);
        sim.host.enroll("home_timezone", "Europe/Lisbon");
        sim.host.sql("UPDATE tz_state SET home_tz = 'Europe/Lisbon'");
        assert_refused_untouched(&sim, Code::GateBinding);

        sim.host.edit("policy.json", |policy| {
            *policy = charge_sim::policy(Some(charge_sim::enrollment("America/Chicago")))
        });
        sim.host.edit("policy.json", |policy| policy["owner_chats"] = json!(["tg:-100777"]));
        sim.host.enroll("owner_chat", "tg:-100777");
        sim.host.sql("UPDATE tz_state SET home_tz = 'America/Chicago'; UPDATE registered_groups SET is_main = (folder = 'family')");
        assert_refused_untouched(&sim, Code::GateBinding);
    }
}

#[test]
fn every_notice_of_a_long_history_is_read() {
    let sim = booked_at_bedtime();
    sim.add_past_notices(600);
    assert_eq!((sim.item().0, sim.notices().len(), sim.item().0), (Kind::Raised, 1, Kind::Waiting));
    let gates = sim.with_sources(|sources| sources.store().scan(None)).unwrap().gates;
    assert_eq!((gates.charges.len(), gates.notices.len()), (1, 601));
    sim.host
        .edit(&sim.host.names("charge-notice-")[599], |notice| notice["schema_version"] = json!(3));
    assert_refused_untouched(&sim, Code::NoticeVersion);
}

#[test]
fn other_files_and_leftovers_are_left_alone() {
    let sim = booked();
    for name in ["watch-state.json", "command-junk.json", ".charge-0000000000000000.tmp"] {
        fs::write(sim.host.store().join(name), "not ours").unwrap();
    }
    fifo(&sim.host.store().join("pipe"));
    assert_eq!(sim.item().0, Kind::Raised);
    assert_eq!(sim.host.snapshot().values().filter(|bytes| *bytes == b"not ours").count(), 3);
    let record = fs::metadata(sim.host.store().join(sim.record_name(0))).unwrap();
    assert_eq!(
        (record.mode() & 0o777, record.nlink(), sim.host.names(".charge-").len()),
        (0o600, 1, 1)
    );
}

fn link_from_elsewhere(path: &Path, root: &Path) {
    chmod(path, if path.is_dir() { 0o700 } else { 0o600 });
    fs::rename(path, root.join("elsewhere")).unwrap();
    symlink(root.join("elsewhere"), path).unwrap();
}

#[test]
fn a_leaf_must_be_a_private_regular_file() {
    let faults: [fn(&Path, &Path); 7] = [
        |file, _| chmod(file, 0o640),
        |file, _| chmod(file, 0o400),
        |file, root| fs::hard_link(file, root.join("link")).unwrap(),
        link_from_elsewhere,
        |file, _| fifo(file),
        |file, _| fs::remove_file(file).and_then(|()| symlink("nowhere", file)).unwrap(),
        |file, _| fs::remove_file(file).and_then(|()| fs::create_dir(file)).unwrap(),
    ];
    for (index, fault) in faults.into_iter().enumerate() {
        for prefix in ["policy", "charge-state-", "charge-notice-"] {
            let sim = raised_and_told();
            fault(&sim.host.store().join(&sim.host.names(prefix)[0]), &sim.host.0);
            assert_eq!(sim.refusal(), Code::StoreUnsafe, "{prefix} {index}");
        }
    }
}

#[test]
fn a_leaf_may_have_one_mebibyte_and_no_more() {
    let sim = booked();
    let mut policy = sim.host.snapshot().remove("policy.json").unwrap();
    policy.resize((1 << 20) + 1, b' ');
    sim.host.put("policy.json", &policy);
    assert_refused_untouched(&sim, Code::StoreUnsafe);
    sim.host.put("policy.json", &policy[..1 << 20]);
    sim.world().advance_to(1, "03:00");
    assert!(sim.poll().items.is_empty());
}

#[test]
fn the_store_must_be_private_and_is_never_created_or_repaired() {
    let faults: [fn(&Path, &Path); 7] = [
        |store, _| chmod(store, 0o750),
        link_from_elsewhere,
        |store, root| fs::rename(store, root.join("elsewhere")).unwrap(),
        |store, _| fs::remove_dir(store.join(".agent-empty")).unwrap(),
        |store, _| chmod(&store.join(".agent-empty"), 0o755),
        |store, root| link_from_elsewhere(&store.join(".agent-empty"), root),
        |store, _| {
            chmod(&store.join(".agent-empty"), 0o755);
            fs::write(store.join(".agent-empty/x"), "").unwrap();
            chmod(&store.join(".agent-empty"), 0o555);
        },
    ];
    for (index, fault) in faults.into_iter().enumerate() {
        let sim = booked();
        fault(&sim.host.store(), &sim.host.0);
        assert_eq!(
            (sim.refusal(), sim.refusal(), sim.world().log.len()),
            (Code::StoreUnsafe, Code::StoreUnsafe, 0),
            "{index}"
        );
    }
}

#[test]
#[ignore = "needs root, to give a file away"]
fn the_store_must_belong_to_the_user() {
    for name in ["", ".agent-empty", "policy.json"] {
        let sim = booked();
        chown(sim.host.store().join(name), Some(54_321), None).unwrap();
        assert_eq!(sim.refusal(), Code::StoreUnsafe);
    }
}

#[test]
fn a_store_that_is_swapped_during_the_poll_stops_it() {
    let sim = booked();
    let host = sim.host.clone();
    sim.before_preflight(move |_| {
        fs::rename(host.store(), host.0.join("old")).unwrap();
        assert!(
            std::process::Command::new("cp")
                .arg("-a")
                .arg(host.0.join("old"))
                .arg(host.store())
                .status()
                .unwrap()
                .success()
        );
    });
    assert_eq!((sim.refusal(), sim.commands()), (Code::StoreUnsafe, vec![]));
}

#[test]
fn a_locked_store_refuses_a_poll_and_delays_a_manual_limit() {
    let sim = booked();
    let lock = File::open(sim.host.store()).unwrap();
    lock.lock().unwrap();
    assert_refused_untouched(&sim, Code::Busy);
    let world = sim.shared.clone();
    let holder = std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        let requests = world.lock().log.len();
        lock.unlock().unwrap();
        requests
    });
    sim.set_limit("Belka", 70, "Belka:set_charge_limit").unwrap();
    assert_eq!((holder.join().unwrap(), sim.commands()), (0, vec![70]));
}
