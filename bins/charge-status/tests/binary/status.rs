//! The stored records, for a program, a person and Prometheus.

use std::process::Command;

use charge_sim::{Act, Run, Sim};
use serde_json::json;

use crate::{booked, poll, poll_and_note, run};

/// One car each: active, uncertain for an hour, overridden and idle.
fn fleet() -> Sim {
    let sim = booked();
    [150, 150, 10].into_iter().for_each(|km| sim.add_car(km));
    sim.world().once("POST", 2, Act::Drop);
    poll(&sim).unwrap();
    sim.world().cars[2].limit = 70;
    poll(&sim).unwrap();
    let an_hour_ago = sim.world().now.timestamp_millis() - 3_600_000;
    sim.host
        .edit(&sim.record_name(1), |record| record["pending"]["attempted_at"] = json!(an_hour_ago));
    sim.world().log.clear();
    sim
}

#[test]
fn status_counts_this_epoch_and_asks_no_provider() {
    let sim = fleet();
    assert_eq!(
        run(&sim, &["--json"]).json(),
        json!({ "schema_version": 1, "status": 200, "data": {
            "schema_version": 1, "states": 4, "active": 1, "held": 1, "owner_overrides": 1, "provider_operations": 0,
        }})
    );
    insta::assert_snapshot!("status", crate::untimed(&run(&sim, &[]).out));
    sim.host.enroll("enrollment_id", "f".repeat(32));
    assert_eq!(
        (&run(&sim, &["--json"]).json()["data"]["states"], sim.world().log.len()),
        (&json!(0), 0)
    );
}

#[test]
fn each_car_has_its_limit_charge_and_hold_even_with_no_record_or_once_sold() {
    let sim = booked();
    [150, 10].into_iter().for_each(|km| sim.add_car(km));
    sim.host.enroll("daily_limit_percent", 80);
    sim.world().cars[2].limit = 70;
    sim.world().cars.iter_mut().for_each(|car| car.level = 60.0);
    poll_and_note(&sim);
    sim.world().cars[1].is_active = false;
    sim.host.enroll("event_vehicles", json!({ "trip2": "Laika" }));
    sim.world().remove("trip1", charge_sim::Presence::Cancelled);
    poll_and_note(&sim);
    // Dates and times are the real clock's.
    let undated = |word: &str| match word.contains(['-', ':']) && word.contains(char::is_numeric) {
        true => word.replace(char::is_numeric, "0"),
        false => word.to_owned(),
    };
    let text = run(&sim, &[]).out;
    let cars = text.split("\nLatest notice").next().unwrap().split("\nNo notice").next().unwrap();
    insta::assert_snapshot!(cars.split_inclusive([' ', '\n']).map(undated).collect::<String>());
}

#[test]
fn metrics_give_the_counts_the_oldest_hold_and_a_refusal() {
    let sim = fleet();
    let metrics = run(&sim, &["--prometheus"]).out;
    let values: Vec<u32> = metrics
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_once(' ').unwrap().1.parse().unwrap())
        .collect();
    assert!(matches!(values[..], [1, 4, 1, 1, 1, 3600..3900, 0, 0, 0, 0]), "{metrics}");
    sim.host.put("charge-notice-x.json", "");
    let refused = run(&sim, &["--prometheus"]);
    assert!(
        refused.code == Some(1) && refused.out.contains("\nnanoclaw_charge_up 0\n"),
        "{refused:?}"
    );
    assert_eq!(run(&sim, &["--prometheus", "plan"]).code, Some(2));
}

#[test]
#[ignore = "needs promtool"]
fn metrics_pass_the_prometheus_linter() {
    let sim = fleet();
    let sound = run(&sim, &["--prometheus"]).out;
    sim.host.put("charge-notice-x.json", "");
    for metrics in [sound, run(&sim, &["--prometheus"]).out] {
        let lint = Run::of(Command::new("promtool").args(["check", "metrics"]), metrics.as_bytes());
        assert_eq!(lint.code, Some(0), "{lint:?}");
    }
}

#[test]
fn outside_text_cannot_move_the_cursor() {
    // `run` fails on any escape or carriage return.
    let sim = booked();
    let (vin, name) = ("5YJ3E1EA7KF000001", "A\x1b[2J\rB\u{202e}");
    sim.host.edit("policy.json", |policy| {
        (policy["vehicle_selection"], policy["vehicles"]) =
            (json!("explicit"), json!([{ "vin": vin, "alias": name, "shared": false }]));
    });
    sim.world().event("trip-outbound").to = format!("{name}, km 150");
    sim.world().event("trip-outbound").from = "36.160472,-86.781603".into();
    poll(&sim).unwrap();
    let departure = sim.world().at(1, "08:00").to_rfc3339();
    for args in [
        &[][..],
        &["plan"],
        &["check"],
        &["draft"],
        &["estimate", "--vehicle", vin, "--distance-km", "5", "--departure", &departure],
    ] {
        let run = run(&sim, args);
        assert!((run.out + &run.err).contains(r"A\u{1b}[2J\u{d}B\u{202e}"), "{args:?}");
    }
}
