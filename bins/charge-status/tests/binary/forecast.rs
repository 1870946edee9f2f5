//! `estimate` and `backtest`.

use charge_sim::Sim;
use chrono::{NaiveDate, TimeDelta};
use serde_json::json;

use crate::run;
use crate::undated;

#[test]
fn an_estimate_has_the_wires_fields_and_names_bad_input() {
    let sim = Sim::serve(12);
    let tomorrow = sim.world().at(1, "08:00").to_rfc3339();
    let ask = |car, km, departure| {
        run(
            &sim,
            &[
                "estimate",
                "--vehicle",
                car,
                "--distance-km",
                km,
                "--departure",
                departure,
                "--json",
            ],
        )
        .json()
    };
    let data = &ask("Belka", "300", &tomorrow)["data"];
    assert_eq!(
        data.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" "),
        "schema_version forecast_only vehicle usable_capacity_kwh measured_kwh_per_km measured_at energy_kwh required_percent expected_departure_percent stops"
    );
    assert_eq!(
        json!([
            data["forecast_only"],
            data["required_percent"],
            data["expected_departure_percent"],
            data["stops"]
        ]),
        json!([true, 92, 80.0, 1])
    );
    for (car, km, departure, code) in [
        ("Belka", "-1", &*tomorrow, "distance_out_of_range"),
        ("Belka", "inf", &tomorrow, "distance_out_of_range"),
        ("Belka", "5", "2020-01-01T00:00:00Z", "departure_out_of_range"),
        ("Belka", "5", "tomorrow", "departure_malformed"),
        ("Ghost", "5", &tomorrow, "vehicle_not_admitted"),
    ] {
        assert_eq!(ask(car, km, departure)["error"]["code"], code);
    }
}

#[test]
fn a_backtest_takes_each_drive_once_on_its_home_day() {
    let sim = Sim::serve(12);
    let backtest = ["backtest", "--vehicle", "Belka", "--days", "200", "--json"];
    sim.world().cars[0].forget_drives();
    assert_eq!(run(&sim, &backtest).json()["error"]["code"], "backtest_history_short");
    let mut world = sim.world();
    for (days, time) in (1..400).flat_map(|days| [(-days, "00:00"), (-days, "23:30")]) {
        let start = world.at(days, time);
        world.cars[0].log_drive(start, 30.0, if days == -1 { 7.5 } else { 6.0 });
    }
    drop(world);
    let data = &run(&sim, &backtest).json()["data"];
    let round = |value: &serde_json::Value| (value.as_f64().unwrap() * 1000.0).round() / 1000.0;
    let days = data["days"].as_array().unwrap();
    assert!(
        days.len() == 200
            && days.iter().all(
                |day| round(&day["distance_km"]) == 60.0 && round(&day["forecast_kwh"]) == 12.0
            )
    );
    // One day of 200 is 20% low.
    assert_eq!(
        (round(&days[199]["actual_kwh"]), round(&data["summary"]["mean_absolute_error_percent"])),
        (15.0, 0.1)
    );
    // The margin of 20% covers every day but that one.
    assert_eq!(
        [
            &days[0]["planned_kwh"],
            &data["summary"]["short_days_percent"],
            &data["summary"]["mean_margin_percent"]
        ]
        .map(round),
        [14.4, 0.5, 19.88]
    );
    insta::assert_snapshot!("backtest", undated(&run(&sim, &backtest[..5]).out));
    assert_eq!(run(&sim, &["backtest", "--vehicle", "Belka", "--days", "731"]).code, Some(2));
}

#[test]
#[ignore = "needs the outside data that CHARGE_TEST_DATA names"]
fn a_real_log_is_replayed_through_the_gateway() {
    let data = std::env::var_os("CHARGE_TEST_DATA").unwrap();
    let sim = Sim::serve(12);
    let mut world = sim.world();
    world.cars[0].forget_drives();
    let (dawn, last) = (world.at(-1, "05:00"), NaiveDate::from_ymd_opt(2018, 12, 31).unwrap());
    let mut km_by_age = std::collections::BTreeMap::<TimeDelta, f64>::new();
    for line in
        std::fs::read_to_string(std::path::Path::new(&data).join("drives/mitsubishi_imiev.csv"))
            .unwrap()
            .lines()
            .skip(1)
    {
        let fields: Vec<_> = line.split(',').collect();
        let (age, km) =
            (last - fields[0].parse::<NaiveDate>().unwrap(), fields[2].parse().unwrap());
        if age < TimeDelta::zero() {
            continue;
        }
        // A day's rows follow each other, since overlapping ones would be taken for repeats.
        let driven = km_by_age.entry(age).or_default();
        let start = dawn - age + TimeDelta::minutes(*driven as i64);
        world.cars[0].log_drive(start, km, fields[3].parse().unwrap());
        *driven += km;
    }
    drop(world);
    let long_days = km_by_age
        .range(TimeDelta::zero()..TimeDelta::days(730))
        .filter(|(_, km)| (**km * 10.0).round() >= 500.0)
        .count();
    let summary = &run(&sim, &["backtest", "--vehicle", "Belka", "--days", "730", "--json"]).json()
        ["data"]["summary"];
    eprintln!("{summary}");
    assert_eq!(summary["days"], long_days);
    assert!(summary["mean_absolute_error_percent"].as_f64().unwrap() < 5.0);
}
