//! `--pause`, and the way back.

use std::fs;

use charge_sim::{Act, Sim, StoreView};
use charge_types::Code;
use charge_workflow::Kind;
use serde_json::{Value, json};

use crate::{ENROLL, answering, booked, enrollment, from_file, poll, refusal_of, unenrolled};

fn pause(sim: &Sim, more: &[&str]) -> Value {
    answering("yes", sim.command(ENROLL).args(["--pause", "--json"]).args(more)).json()["data"]
        .take()
}

#[test]
fn the_next_enrollment_proposes_the_latest_paused_choices() {
    let sim = booked();
    let of_a_wrong_clock = sim.host.json("policy.json").to_string();
    sim.host.put("policy-before-29990101T000000Z.json", of_a_wrong_clock);
    for (hour, rate) in [(17, 3.3), (16, 2.2)] {
        sim.host.enroll("evening_hour", hour);
        sim.host.enroll("charge_rate_kw", rate);
        let mut before = enrollment(&sim);
        assert_eq!(pause(&sim, &[])["paused"], true);
        assert_eq!(sim.host.json("policy.json"), charge_sim::policy(Some(Value::Null)));
        assert_eq!(sim.poll_in_process().unwrap_err().code, Code::Unenrolled);

        let run = answering("yes", &mut sim.command(ENROLL));
        assert!(run.code == Some(0) && !run.out.contains("guess"), "{run:?}");
        let mut after = enrollment(&sim);
        assert_ne!(before["enrollment_id"].take(), after["enrollment_id"].take());
        assert_eq!(before, after);
    }
}

#[test]
fn a_pause_needs_no_provider_contract_database_or_sound_gate() {
    let mut sim = Sim::serve(19);
    poll(&sim);
    sim.world().log.clear();
    sim.stop_database();
    sim.host.put("charge-state-x.json", "");
    fs::remove_file(sim.host.0.join("ca.pem")).unwrap();
    ["store", "plugins"].iter().for_each(|it| fs::remove_dir_all(sim.host.0.join(it)).unwrap());
    assert!(pause(&sim, &[])["old_policy"].is_string());
    assert_eq!((enrollment(&sim), sim.world().log.len()), (Value::Null, 0));
}

#[test]
fn a_pause_is_refused_while_a_car_is_raised_and_can_be_undone() {
    let sim = booked();
    poll(&sim);
    let paused = enrollment(&sim);
    assert!(refusal_of(&sim, &["--pause"]).starts_with("trip_under_way"));
    sim.world().always("/state", Act::error(404));
    assert!(refusal_of(&sim, &["--pause"]).contains("cannot be read"));
    assert!(pause(&sim, &["--abandon-trip"])["old_policy"].is_string());

    sim.world().rules.clear();
    assert_eq!(from_file(&sim, paused.to_string(), &[]).code, Some(0));
    sim.world().finish_drives();
    assert_eq!(poll(&sim), Kind::Restored);
}

#[test]
fn nothing_is_written_without_a_yes_or_without_an_enrollment() {
    let (enrolled, never) = (booked(), unenrolled());
    let before = [enrolled.host.snapshot(), never.host.snapshot()];
    assert_eq!(answering("no", enrolled.command(ENROLL).arg("--pause")).code, Some(1));
    assert_eq!(
        pause(&never, &[]),
        json!({ "schema_version": 1, "paused": true, "old_policy": null })
    );
    assert_eq!([enrolled.host.snapshot(), never.host.snapshot()], before);
}
