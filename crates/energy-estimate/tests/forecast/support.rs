//! Builders for a car that uses 0.2 kWh/km from 100 kWh, so that 5 km is one point.

use std::time::Duration;

use energy_estimate::*;
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

pub(crate) const A_TENTH_EACH: Allowances =
    Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };

pub(crate) fn now() -> DateTime<Utc> {
    "2027-01-15T20:00:00Z".parse().unwrap()
}

pub(crate) fn days_ago(days: i64) -> DateTime<Utc> {
    now() - TimeDelta::days(days)
}

pub(crate) fn drive(days: i64, km: f64, kwh: f64) -> Drive {
    let started_at = days_ago(days);
    Drive { started_at, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None }
}

pub(crate) fn leg(km: f64, kmh: f64) -> Leg {
    Leg { distance: Km(km), duration: Duration::try_from_secs_f64(km * 3600.0 / kmh).ok() }
}

pub(crate) fn drive_at(days: i64, kmh: f64, celsius: f64) -> Drive {
    let duration = leg(50.0, kmh).duration;
    Drive { duration, outside: Some(Celsius(celsius)), ..drive(days, 50.0, 10.0) }
}

pub(crate) fn trip(km: f64) -> Trip {
    Trip { legs: vec![Leg { distance: Km(km), duration: None }], outside: None }
}

pub(crate) fn capacity(days: i64, kwh: f64) -> CapacitySample {
    CapacitySample { at: days_ago(days), capacity: Kwh(kwh) }
}

pub(crate) fn measure(drives: &[Drive]) -> Result<Measurements, Error> {
    Measurements::new(now(), drives, &[capacity(0, 100.0)])
}

pub(crate) fn car() -> Measurements {
    measure(&[drive(1, 50.0, 10.0)]).unwrap()
}

pub(crate) fn replay(drives: &[Drive]) -> Backtest {
    backtest(drives, NaiveDate::MIN, |at| at.date_naive())
}

pub(crate) fn replay_plan(drives: &[Drive], allowances: Allowances) -> Backtest {
    backtest_plan(drives, NaiveDate::MIN, |at| at.date_naive(), allowances).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}

/// The kilometres that a drive counts as, with what starting up costs.
pub(crate) fn priced(km: f64) -> f64 {
    km + (2.0 - km / 25.0).max(0.0)
}

/// The same drive as a log of bare dates would have it, so that it can share its day with others.
pub(crate) fn dated(drive: Drive) -> Drive {
    let midnight = drive.started_at.date_naive().and_time(chrono::NaiveTime::MIN);
    Drive { started_at: midnight.and_utc(), ..drive }
}

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}
