//! Enrolling, resuming, and the rules about epochs.

use std::io::{BufRead, BufReader, Write};

use charge_sim::{Act, Run, Sim, StoreView};
use charge_workflow::Kind;
use serde_json::{Value, json};

use crate::{
    ENROLL, answering, booked, enrollment, fresh_enrollment, from_file, poll, start_at_terminal,
    unenrolled,
};

#[test]
fn one_command_and_a_yes_lead_from_policy_2_to_a_raise() {
    let sim = unenrolled();
    let old = sim.host.snapshot().remove("policy.json").unwrap();
    let run = answering("yes", &mut sim.command(ENROLL));
    for part in ["[a guess]", "Raise the limit to 92%", "accept one risk", "policy version 3"] {
        assert!(run.code == Some(0) && run.out.contains(part), "{part}: {run:?}");
    }
    let [backup] = sim.host.names("policy-before-").try_into().unwrap();
    assert_eq!((&sim.host.snapshot()[&backup], sim.host.snapshot().len()), (&old, 2));
    assert_eq!(sim.host.json("policy.json"), charge_sim::policy(Some(enrollment(&sim))));
    assert!(sim.world().commands().is_empty());
    assert_eq!(poll(&sim), Kind::Raised);
}

#[test]
fn nothing_is_written_without_a_yes() {
    let sim = unenrolled();
    let before = sim.host.snapshot();
    for answer in ["no", "", "y", "yes please", "\x04"] {
        assert_eq!(answering(answer, &mut sim.command(ENROLL)).code, Some(1), "{answer}");
    }
    for args in
        [&[][..], &["--yes"], &["--from", "x"], &["--edit"], &["--yes", "--daily-limit", "80"]]
    {
        assert_eq!(Run::of(sim.command(ENROLL).args(args), b"yes\n").code, Some(2), "{args:?}");
    }
    assert_eq!(sim.host.snapshot(), before);
}

#[test]
fn the_fleet_and_each_car_are_read_once() {
    let sim = booked();
    poll(&sim);
    sim.world().cars[0].limit = 80;
    sim.world().log.clear();
    let run = answering("yes", sim.command(ENROLL).arg("--verbose"));
    let world = sim.world();
    assert_eq!((run.code, run.err.lines().count()), (Some(0), world.log.len()), "{run:?}");
    for route in
        ["/vehicles", "/state", "/status", "/location", "/battery_health", "/charges", "events?"]
    {
        assert_eq!(world.requests(route).len(), 1, "{route}");
    }
}

#[test]
fn a_first_enrollment_with_several_cars_asks_for_the_usual_one() {
    let second = json!("5YJ3E1EA7KF000002");
    for (answer, default) in [
        ("Strelka", Some(&second)),
        ("2", Some(&second)),
        ("", Some(&Value::Null)),
        ("3", None),
        ("Ghost", None),
    ] {
        let sim = booked();
        sim.add_car(5);
        sim.host.put("policy.json", charge_sim::policy(None).to_string());
        let run = answering(&format!("{answer}\nyes"), &mut sim.command(ENROLL));
        assert!(run.out.contains("  2. Strelka (5YJ3E1EA7KF000002)\n"), "{run:?}");
        let Some(default) = default else {
            assert!(run.code == Some(1) && run.err.contains("admitted: \"Belka\""), "{run:?}");
            continue;
        };
        assert_eq!((run.code, &enrollment(&sim)["default_vehicle"]), (Some(0), default));
        // The answer is kept, even when it was none.
        assert_eq!(answering("yes", &mut sim.command(ENROLL)).code, Some(0));
        assert_eq!(&enrollment(&sim)["default_vehicle"], default);
    }
}

fn refusal(sim: &Sim, enrollment: &Value) -> Value {
    let before = sim.host.snapshot();
    let run = from_file(sim, enrollment.to_string(), &["--json"]);
    assert_eq!((run.code, sim.host.snapshot()), (Some(1), before));
    run.json()["error"]["code"].take()
}

#[test]
fn a_new_epoch_is_refused_while_a_car_is_raised_or_cannot_be_read() {
    let sim = booked();
    poll(&sim);
    let next = fresh_enrollment(&sim);
    assert_eq!(refusal(&sim, &next), "trip_under_way");
    sim.world().cars[0].limit = 80;
    sim.world().always("/state", Act::error(404));
    assert_eq!(refusal(&sim, &next), "trip_under_way");
    let run = from_file(&sim, next.to_string(), &["--abandon-trip"]);
    assert!(run.out.contains("will not be restored") && enrollment(&sim) == next, "{run:?}");
}

#[test]
fn the_same_id_keeps_the_epoch_and_its_daily_limit() {
    let sim = booked();
    poll(&sim);
    let mut same = enrollment(&sim);
    same["reserve_percent"] = json!(15);
    assert_eq!(from_file(&sim, same.to_string(), &["--json"]).json()["data"]["new_epoch"], false);
    assert_eq!((poll(&sim), sim.world().commands()), (Kind::Raised, vec![92, 97]));
    same["daily_limit_percent"] = json!(70);
    assert_eq!(refusal(&sim, &same), "daily_limit_needs_new_epoch");
}

#[test]
fn an_earlier_id_is_refused_but_a_pause_can_be_undone() {
    let sim = Sim::serve(19);
    let (first, second) = (enrollment(&sim), fresh_enrollment(&sim));
    poll(&sim);
    sim.skip_a_day();
    from_file(&sim, second.to_string(), &[]);
    sim.world().book(0, "trip", 150);
    poll(&sim);
    assert_eq!(refusal(&sim, &first), "enrollment_id_reused");
    sim.host.put("policy.json", charge_sim::policy(Some(Value::Null)).to_string());
    assert_eq!(from_file(&sim, second.to_string(), &[]).code, Some(0));
    sim.world().finish_drives();
    assert_eq!(poll(&sim), Kind::Restored);
}

#[test]
fn what_changes_while_the_question_is_open_is_checked_again() {
    let changes: [(fn(&Sim), &str); 3] = [
        (|sim| sim.host.enroll("reserve_percent", 20), "policy_changed"),
        (|sim| assert_eq!(poll(sim), Kind::Raised), "trip_under_way"),
        (
            |sim| sim.host.sql("UPDATE tz_state SET home_tz = 'Asia/Tokyo'"),
            "home_timezone_mismatch",
        ),
    ];
    for (change, code) in changes {
        let sim = booked();
        let (mut child, mut keyboard) = start_at_terminal(&mut sim.command(ENROLL));
        let mut screen = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert!(screen.any(|line| line.unwrap().contains("Type yes")));
        change(&sim);
        let before = sim.host.snapshot();
        writeln!(keyboard, "yes").unwrap();
        let run = Run::to_end(child);
        assert!(run.code == Some(1) && run.err.starts_with(code), "{run:?}");
        assert_eq!(sim.host.snapshot(), before);
    }
}
