//! Bad rows in the car's own log.

use chrono::TimeDelta;

use super::{Evening, the_trip};

/// What the trip needs when a drive is also listed that many times, a minute apart.
fn required_with(km: f64, kwh: f64, times: i64) -> u32 {
    let sim = the_trip();
    let start = sim.world().at(0, "06:00");
    for minutes in 0..times {
        sim.car(|car| car.log_drive(start + TimeDelta::minutes(minutes), km, kwh));
    }
    sim.only_item().required_percent.unwrap()
}

#[test]
fn a_row_that_swallowed_a_charging_stop_cannot_outvote_the_history() {
    assert_eq!([required_with(0.0, 0.0, 0), required_with(600.0, 40.0, 1)], [91, 87]);
}

#[test]
fn a_drive_that_is_listed_twelve_times_counts_once() {
    assert_eq!([required_with(100.0, 25.0, 1), required_with(100.0, 25.0, 12)], [94; 2]);
}
