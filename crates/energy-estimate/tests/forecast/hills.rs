//! Hills are real driving, and impossible rows are not.

use std::time::Duration;

use energy_estimate::*;

use crate::support::*;

pub(crate) fn at_80_kmh(days: i64, hours: i64, km: f64, kwh: f64) -> Drive {
    Drive {
        started_at: days_ago(days) - TimeDelta::hours(hours),
        duration: leg(km, 80.0).duration,
        outside: Some(Celsius(16.0)),
        ..drive(days, km, kwh)
    }
}

/// 25 days with the same `(km, kWh)` drives, two hours apart.
pub(crate) fn daily(rows: &[(f64, f64)]) -> Vec<Drive> {
    let day = |days| {
        let hours = (1..=6).rev().map(|step| step * 2);
        rows.iter().zip(hours).map(move |(&(km, kwh), hours)| at_80_kmh(days, hours, km, kwh))
    };
    (0..25).flat_map(day).collect()
}

/// The charge that 140 km out and back needs from 75 kWh, which is 91% at 0.18 kWh/km.
pub(crate) fn required(drives: &[Drive]) -> u32 {
    let car = Measurements::new(now(), drives, &[capacity(0, 75.0)]).unwrap();
    let trip = Trip { legs: vec![leg(140.0, 80.0); 2], outside: Some(Celsius(16.0)) };
    car.demand(&trip, A_TENTH_EACH).unwrap().required
}

/// The same, with what starting up costs added to each drive's energy at 0.18 kWh/km.
fn daily_with_start_up(rows: &[(f64, f64)]) -> Vec<Drive> {
    let add = |&(km, kwh): &(f64, f64)| (km, kwh + (priced(km) - km) * 0.18);
    daily(&rows.iter().map(add).collect::<Vec<_>>())
}

#[test]
fn a_house_on_a_hill_needs_what_one_on_the_plain_does() {
    for day in [
        &[(50.0, 9.0)][..],
        &[(25.0, 1.5), (25.0, 7.5)],
        &[(25.0, 7.5), (25.0, 1.5)],
        &[(25.0, 0.0), (25.0, 9.0)],
        &[(25.0, -3.0), (25.0, 12.0)],
        &[(5.0, -1.6), (5.0, 3.4)],
        // Errands in the valley, and a gentler road home.
        &[(10.0, -1.2), (10.0, 1.8), (10.0, 1.8), (10.0, 1.8), (10.0, 4.8)],
        &[(5.0, -1.1), (80.0, 16.4)],
    ] {
        assert_eq!(required(&daily_with_start_up(day)), 91, "{day:?}");
        assert_eq!(measure(&daily(day)).unwrap().skipped().total(), 0, "{day:?}");
    }
}

#[test]
fn a_climb_with_two_stops_still_pays_for_its_descent() {
    let day = [(24.0, 1.32), (8.0, 2.44), (8.0, 2.44), (8.0, 2.44)];
    let consumption = measure(&daily_with_start_up(&day)).unwrap().consumption().0;
    assert!((consumption / 0.18 - 1.0).abs() < 0.03, "{consumption}");
}

#[test]
fn a_descent_whose_climb_is_still_to_come_lowers_nothing() {
    let mut drives = daily_with_start_up(&[(25.0, -1.0), (25.0, 10.0)]);
    drives.push(at_80_kmh(0, 1, 25.0, -1.0));
    assert_eq!(required(&drives), 91);
}

#[test]
fn one_round_trip_counts_in_full() {
    let car = measure(&[drive(2, 50.0, 10.0), drive(2, 50.0, -2.5)]).unwrap();
    assert_near(car.consumption().0, 0.075);
}

#[test]
fn no_energy_without_a_climb_is_a_gap_in_the_log() {
    for kwh in [0.0, -2.0] {
        let drives = [daily(&[(50.0, 9.0)]), vec![at_80_kmh(0, 1, 40.0, kwh)]].concat();
        let car = measure(&drives).unwrap();
        assert_near(car.consumption().0, 0.18);
        assert_eq!(car.skipped().outliers, 1);
    }
}

#[test]
fn two_opposite_mistakes_too_large_for_any_hill_are_both_dropped() {
    let mistakes = vec![at_80_kmh(0, 9, 50.0, 90.0), at_80_kmh(0, 8, 500.0, 9.0)];
    let car = measure(&[daily(&[(50.0, 9.0)]), mistakes].concat()).unwrap();
    assert_eq!(car.skipped().outliers, 2);
}

#[test]
fn a_row_over_200_kmh_is_no_drive() {
    let with_row = |minutes: u64| {
        let duration = Some(Duration::from_secs(minutes * 60));
        [daily(&[(50.0, 9.0)]), vec![Drive { duration, ..at_80_kmh(0, 1, 200.0, 10.0) }]].concat()
    };
    for minutes in [0, 37, 59] {
        let drives = with_row(minutes);
        assert_eq!(required(&drives), 91);
        assert_eq!(measure(&drives).unwrap().skipped().too_fast, 1);
        let result = replay(&drives);
        assert_eq!(result.days, replay(&daily(&[(50.0, 9.0)])).days);
        assert_eq!(result.skipped.too_fast, 1);
    }
    assert_eq!(measure(&with_row(60)).unwrap().skipped().too_fast, 0);
}

#[test]
fn a_total_under_fifty_watt_hours_a_km_is_an_error() {
    for day in [
        &[(50.0, 2.4)][..],
        &[(50.0, 0.0)],
        &[(50.0, -1.0)],
        &[(25.0, -1.0), (25.0, 2.5)],
        &[(50.0, 2.6), (50.0, 2.6), (50.0, 1.5)],
    ] {
        assert_eq!(measure(&daily(day)).unwrap_err(), Error::ConsumptionTooLow, "{day:?}");
        assert_eq!(replay(&daily(day)).summary, None);
    }
    assert_near(measure(&daily(&[(50.0, 2.5)])).unwrap().consumption().0, 0.05);
}
