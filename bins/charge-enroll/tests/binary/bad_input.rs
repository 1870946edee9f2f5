//! Whatever a poll would refuse is refused, with the store unchanged.

use charge_sim::{Run, Sim};
use serde_json::{Value, json};

use crate::{ENROLL, enrollment, fresh_enrollment, from_file, unenrolled};

#[track_caller]
fn assert_refused(sim: &Sim, text: &str, code: &str) {
    let before = sim.host.snapshot();
    let run = from_file(sim, text, &[]);
    assert!(run.code == Some(1) && run.err.starts_with(code), "{code}: {run:?}");
    assert_eq!(sim.host.snapshot(), before);
}

#[test]
fn a_bad_enrollment_is_refused() {
    let sim = unenrolled();
    for text in ["", "null", "[]", "{", &" ".repeat(1 << 20)] {
        assert_refused(&sim, text, "charge_enrollment_");
    }
    assert_refused(&sim, &" ".repeat((1 << 20) + 1), "enrollment_file_unreadable");
    for (field, value, code) in [
        ("schema_version", json!(1), "charge_enrollment_version"),
        ("schema_version", json!(3), "charge_enrollment_version"),
        ("evening_hour", json!("19"), "charge_enrollment_invalid"),
        ("surplus", json!(1), "charge_enrollment_invalid"),
        ("default_vehicle", json!("Ghost"), "vehicle_not_admitted"),
        ("person_vehicles", json!({ "Anna": "Ghost" }), "vehicle_not_admitted"),
        ("home_timezone", json!("Asia/Tokyo"), "home_timezone_mismatch"),
    ] {
        let mut enrollment = fresh_enrollment(&sim);
        enrollment[field] = value;
        assert_refused(&sim, &enrollment.to_string(), code);
    }
    let missing = Run::of(sim.command(ENROLL).args(["--from", "no-such-file", "--yes"]), b"");
    assert!(missing.err.starts_with("enrollment_file_unreadable"), "{missing:?}");
}

#[test]
fn a_host_that_a_poll_would_refuse_or_a_newer_policy_is_left_alone() {
    fn put_policy(sim: &Sim, policy: &Value) {
        sim.host.put("policy.json", policy.to_string());
    }
    let hosts: [(fn(&Sim), &str); 7] = [
        (
            |sim| std::fs::remove_file(sim.host.store().join("policy.json")).unwrap(),
            "policy_invalid",
        ),
        (|sim| put_policy(sim, &json!({ "schema_version": 4 })), "policy_version"),
        (
            |sim| put_policy(sim, &charge_sim::policy(Some(json!({ "schema_version": 3 })))),
            "charge_enrollment_version",
        ),
        (|sim| std::fs::remove_dir_all(sim.host.0.join("plugins")).unwrap(), "charge_contracts"),
        (
            |sim| {
                sim.host
                    .sql("UPDATE registered_groups SET jid = 'tg:1' WHERE folder = 'telegram_main'")
            },
            "owner_chat",
        ),
        (|sim| sim.host.put("charge-state-x.json", ""), "charge_state_invalid"),
        (
            |sim| sim.host.put(&format!("charge-notice-{:064}.json", 0), r#"{"schema_version":1}"#),
            "charge_notice_version",
        ),
    ];
    for (change, code) in hosts {
        let sim = unenrolled();
        change(&sim);
        assert_refused(&sim, &fresh_enrollment(&sim).to_string(), code);
    }
}

#[test]
fn a_file_as_an_editor_saves_it_gives_the_same_enrollment() {
    let sim = unenrolled();
    let clean = fresh_enrollment(&sim);
    let saved = format!("\u{feff}{clean:#}\n\n").replace('\n', "\r\n");
    assert_eq!((from_file(&sim, saved, &[]).code, enrollment(&sim)), (Some(0), clean));
}
