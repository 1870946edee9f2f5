//! `estimate` and `backtest` without `--vehicle`.

use charge_sim::Car;
use serde_json::{Value, json};

use crate::{booked, run};

#[test]
fn the_default_or_the_only_car_is_meant_and_otherwise_the_choices_are_given() {
    let sim = booked();
    let departure = sim.world().at(1, "08:00").to_rfc3339();
    let now = sim.world().now;
    let with_long_days = |mut car: Car| {
        (31..90).for_each(|day| car.log_drive(now - chrono::TimeDelta::days(day), 60.0, 10.0));
        car
    };
    sim.world().cars = vec![with_long_days(Car::new(0, now))];
    let commands =
        [&["estimate", "--distance-km", "50", "--departure", &departure][..], &["backtest"]];
    let meant = || {
        commands
            .map(|args| run(&sim, &[args, &["--json"]].concat()).json()["data"]["vehicle"].take())
    };
    sim.host.enroll("default_vehicle", Value::Null);
    assert_eq!(json!(meant()), json!(["Belka", "Belka"]));

    sim.world().cars.push(with_long_days(Car::new(1, now)));
    for refused in commands.map(|args| run(&sim, args)) {
        assert!(
            refused.code == Some(1) && refused.err.contains("name one of: \"Belka\""),
            "{refused:?}"
        );
    }
    sim.host.enroll("default_vehicle", "Strelka");
    assert_eq!(json!(meant()), json!(["Strelka", "Strelka"]));
}
