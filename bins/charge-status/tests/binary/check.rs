//! `check` names every fault in one run.

use std::fs::{self, Permissions};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

use charge_sim::{Act, Sim, TOKEN};
use poll_history::PollResult;
use serde_json::json;

use crate::{note, run};

/// A household whose cron is running.
fn booked() -> Sim {
    let sim = crate::booked();
    note(&sim, 15, PollResult::default());
    sim.host.enroll("charge_rate_kw", 10);
    sim
}

/// The codes of the faults, and after a `?` those of the warnings.
fn found(sim: &Sim) -> String {
    let check = run(sim, &["check", "--json"]);
    assert!(
        !check.out.contains("Birch") && !check.out.contains("\"Home"),
        "an address or a label: {}",
        check.out
    );
    let data = &check.json()["data"];
    assert_eq!(check.code, Some(i32::from(data["faults"] != 0)));
    let code = |finding: &serde_json::Value| {
        Some(format!(
            "{}{}",
            if finding["status"] == "warning" { "?" } else { "" },
            finding["code"].as_str()?
        ))
    };
    data["checks"].as_array().unwrap().iter().filter_map(code).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_sound_install_has_no_fault() {
    let sim = booked();
    assert_eq!(found(&sim), "");
    sim.world().cars[0].at.km = 30.0;
    assert_eq!(found(&sim), "", "its drives end at home");
    assert!(run(&sim, &["check"]).out.contains("No faults."));
}

#[test]
fn independent_faults_are_all_named() {
    let sim = booked();
    fs::set_permissions(sim.host.store(), Permissions::from_mode(0o755)).unwrap();
    sim.host.sql("UPDATE tz_state SET home_tz = 'Europe/Lisbon'");
    fs::remove_dir(sim.host.ipc("messages")).unwrap();
    fs::remove_file(
        sim.host.0.join("plugins/nanoclaw-tesla/skills/tessie-ops/scripts/tessie_core.py"),
    )
    .unwrap();
    sim.host.put("charge-state-x.json", "");
    sim.host.put(&format!("charge-notice-{}.json", "0".repeat(64)), r#"{"schema_version":1}"#);
    sim.host.enroll("person_vehicles", json!({ "Anna": "Ghost" }));
    sim.host.enroll("home_saved_locations", json!(["Casa"]));
    let mut world = sim.world();
    world.always("events/", Act::gateway(403, "blocked_by_policy"));
    world.always("maps", Act::json(200, &json!({ "status": "REQUEST_DENIED", "rows": [] })));
    world.always("battery_health", Act::json(200, &json!({ "results": [] })));
    drop(world);
    assert_eq!(
        found(&sim),
        "store_unsafe home_timezone_mismatch outbox_unavailable charge_contracts_missing charge_notice_version charge_state_invalid \
         gateway_denied maps_unavailable vehicle_not_admitted capacity_unmeasured home_label_unseen"
    );
    let text = run(&sim, &["check"]).out;
    for part in [
        "must have mode 0700",
        "tessie_core.py",
        "charge-state-x.json",
        "person_vehicles names \"Ghost\"; admitted: \"Belka\"",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
}

#[test]
fn gates_and_providers_are_checked_before_enrollment() {
    let sim = booked();
    sim.host.put("policy.json", charge_sim::policy(None).to_string());
    sim.host.put(&format!("charge-state-{}.json", "0".repeat(64)), r#"{"schema_version":1}"#);
    sim.world().always("GET", Act::Drop);
    assert_eq!(found(&sim), "charge_unenrolled charge_state_version gateway_unreachable");
}

#[test]
fn what_only_a_whole_plan_shows_is_a_fault_too() {
    let sim = booked();
    sim.host.enroll("daily_limit_percent", 70);
    assert_eq!(found(&sim), "daily_limit_mismatch");
    sim.world().event("trip-return").driver = Some("Anna".into());
    assert_eq!(found(&sim), "driver_unmapped");
}

#[test]
fn host_tasks_are_judged_by_the_home_evening() {
    let (sim, active, sparse) =
        (booked(), "?host_task_active", "?host_task_active host_task_sparse");
    let unpinned = "?host_task_active ?host_task_unpinned";
    let both = "?host_task_active ?host_task_unpinned host_task_sparse";
    let home = format!("'{}'", sim.world().home.name());
    for (kind, value, zone, status, expected) in [
        ("cron", "0 19 * * *", &*home, "paused", ""),
        ("cron", "0,30 18-23 * * *", &home, "active", active),
        ("cron", "*/15 * * * *", "NULL", "active", unpinned),
        ("cron", "0/15 18-23 * * *", &home, "active", active),
        ("interval", "1800000", "NULL", "active", active),
        ("cron", "0,31 18-23 * * *", &home, "active", sparse),
        ("cron", "*/15 18-22 * * *", &home, "active", sparse),
        ("cron", "*/15 * * * 1-5", &home, "active", sparse),
        ("cron", "*/15 18-23 * * *", "'local'", "active", both),
        ("interval", "3600000", "NULL", "active", sparse),
        ("cron", "often", "NULL", "active", both),
    ] {
        sim.host.sql(&format!(
            "REPLACE INTO scheduled_tasks VALUES ('cadence-registry::main::tessl__tessie-charge', X'00', NULL, '{kind}', '{value}', {zone}, '{status}'),
             ('other', 'Say hello', NULL, 'cron', '0 9 * * *', NULL, 'active')"
        ));
        assert_eq!(found(&sim), expected, "{value}");
    }
}

#[test]
fn a_silent_cron_and_an_unwritable_history_are_warned_of() {
    let sim = crate::booked();
    note(&sim, 61, PollResult::default());
    sim.host.enroll("charge_rate_kw", 10);
    assert_eq!(found(&sim), "?no_recent_poll");
    fs::remove_dir_all(sim.host.0.join("state")).unwrap();
    fs::write(sim.host.0.join("state"), "").unwrap();
    assert_eq!(found(&sim), "?history_unavailable");
}

#[test]
fn a_charge_rate_that_is_missing_or_a_fifth_off_is_warned_of() {
    let (sim, differs) = (booked(), "?charge_rate_differs");
    // The car gets 10.1 kW at home.
    for (rate, expected) in [
        (None, "?charge_rate_unset"),
        (Some(8.0), differs),
        (Some(8.2), ""),
        (Some(12.0), ""),
        (Some(12.2), differs),
    ] {
        sim.host.enroll("charge_rate_kw", rate);
        assert_eq!(found(&sim), expected, "{rate:?}");
    }
    assert!(run(&sim, &["check"]).out.contains("[the charges at home gave 10.1 kW]"));
    sim.world().always("/charges", Act::gateway(403, "blocked_by_policy"));
    assert_eq!(found(&sim), "");
}

#[test]
fn a_history_that_agents_can_read_is_warned_of() {
    let sim = booked();
    fs::create_dir(sim.host.0.join("groups")).unwrap();
    assert_eq!(found(&sim), "?history_exposed", "it is in the checkout");
    fs::remove_dir(sim.host.0.join("groups")).unwrap();
    fs::rename(sim.host.0.join("state"), sim.host.ipc("state")).unwrap();
    std::os::unix::fs::symlink(sim.host.ipc("state"), sim.host.0.join("state")).unwrap();
    assert_eq!(found(&sim), "?history_exposed", "a link leads into the data folder");
}

#[test]
fn each_reason_that_the_gateway_is_unreachable_has_its_own_words() {
    let cause = |spoil: &dyn Fn(String) -> String| {
        let sim = booked();
        fs::write(sim.config(), spoil(fs::read_to_string(sim.config()).unwrap())).unwrap();
        let check = run(&sim, &["check", "--json", "--verbose"]);
        let checks = check.json()["data"]["checks"].take();
        let gateway =
            checks.as_array().unwrap().iter().find(|it| it["check"] == "gateway").unwrap();
        let (_, cause) = gateway["message"].as_str().unwrap().split_once(" [").unwrap();
        assert!(gateway["code"] == "gateway_unreachable" && check.err.contains(cause), "{check:?}");
        cause.trim_end_matches(']').to_owned()
    };
    let at = |config: String, address: &str| {
        let (before, rest) = config.split_once('@').unwrap();
        format!("{before}@{address}{}", &rest[rest.find('"').unwrap()..])
    };
    // Our own connection holds this port, so nothing can be listening on it.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let closed = holder.local_addr().unwrap().to_string();
    let other = Sim::serve(12);
    let other_ca = format!("gateway_ca = {:?}\n#", other.host.0.join("ca.pem"));
    let causes = [
        cause(&|config| at(config, &closed)),
        // A name with an empty label fails without a question to any name server.
        cause(&|config| at(config, "no..such.invalid:10255")),
        cause(&|config| config.replace(TOKEN, "aoc_other")),
        cause(&|config| config.replace("gateway_ca", &other_ca)),
    ];
    insta::assert_snapshot!(causes.join("\n"));
}

#[test]
fn an_upstream_nanoclaw_is_told_that_it_does_not_fit() {
    let upstream = booked();
    fs::remove_dir_all(upstream.host.0.join("store")).unwrap();
    fs::write(upstream.host.0.join("data/v2.db"), "").unwrap();
    let fork = booked();
    fork.host.sql("DROP TABLE tz_state");
    assert_eq!([found(&upstream), found(&fork)], ["host_unsupported"; 2]);
}

#[test]
fn no_provider_is_asked_the_same_thing_twice() {
    let sim = booked();
    found(&sim);
    let world = sim.world();
    // The URLs of two reads of one route could differ by the second in which they were made.
    let route = |request: &&str| match request.split_once('?').unwrap() {
        (path, _) if !path.contains("maps") => path.to_owned(),
        _ => (*request).to_owned(),
    };
    let routes: std::collections::BTreeSet<_> = world.requests("").iter().map(route).collect();
    assert_eq!(routes.len(), world.log.len(), "{:#?}", world.requests(""));
}

#[test]
#[ignore = "needs util-linux's script"]
fn a_terminal_of_no_size_gets_whole_words() {
    let sim = booked();
    let check = format!("stty cols 0 && {} check", env!("CARGO_BIN_EXE_charge-status"));
    let shown = sim.command("script").args(["-qec", &check, "/dev/null"]).output().unwrap();
    assert!(String::from_utf8_lossy(&shown.stdout).contains("gateway settings"), "{shown:?}");
}
