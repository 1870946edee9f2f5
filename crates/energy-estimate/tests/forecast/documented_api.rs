//! Programs written from the docs must keep compiling. These build every input as a plain struct,
//! match `Supply` exhaustively, and import chrono themselves beside a glob of this crate.

use std::time::Duration;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use energy_estimate::*;

fn commutes(now: DateTime<Utc>) -> Vec<Drive> {
    (1..=10)
        .map(|days| Drive {
            started_at: now - TimeDelta::days(days),
            distance: Km(60.0),
            energy: Kwh(9.0),
            duration: Some(Duration::from_secs(72 * 60)),
            outside: Some(Celsius(15.0)),
        })
        .collect()
}

#[test]
fn a_trip_is_estimated() -> Result<(), Box<dyn std::error::Error>> {
    let now: DateTime<Utc> = "2027-01-15T20:00:00Z".parse()?;
    let capacity = CapacitySample { at: now, capacity: Kwh(75.0) };
    let car = Measurements::new(now, &commutes(now), &[capacity])?;
    let trip = Trip {
        legs: vec![Leg { distance: Km(220.0), duration: Some(Duration::from_secs(2 * 3600)) }],
        outside: Some(Celsius(-5.0)),
    };
    let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
    let charge = ChargeState {
        level: Percent(40.0),
        limit: Percent(80.0),
        supply: Supply::Charging { power: Some(Kw(11.0)) },
        fallback_power: None,
    };
    let Estimate { capacity, consumption, measured_at, demand, departure, stops, .. } =
        car.estimate(&trip, allowances, &charge, now + TimeDelta::hours(10))?;
    assert_eq!((capacity, consumption), (car.capacity(), car.consumption()));
    assert_eq!((measured_at, departure, stops), (car.measured_at(), Some(Percent(80.0)), 1));

    let Demand { distance, model_factor, multiplier, energy, trip, reserve, required, .. } = demand;
    assert_eq!((distance, reserve, required), (Km(220.0), Percent(10.0), 86));
    assert_eq!(
        format!("{model_factor:.3} {multiplier:.3} {:.1} {:.1}", energy.0, trip.0),
        "1.560 1.716 56.6 75.5"
    );
    let power = match charge.supply {
        Supply::Charging { power } => power,
        Supply::Unplugged | Supply::Complete | Supply::Unknown => None,
    };
    assert_eq!(power, Some(Kw(11.0)));
    Ok(())
}

#[test]
fn a_log_is_back_tested() {
    let drives = commutes(DateTime::UNIX_EPOCH);
    let Backtest { days, summary, .. } = backtest(&drives, NaiveDate::MIN, |at| at.date_naive());
    let BacktestDay { day, distance, actual, forecast, .. } = days[0];
    assert_eq!(day.to_string(), "1969-12-27");
    assert_eq!((distance, actual, forecast), (Km(60.0), Kwh(9.0), Kwh(9.0)));
    let BacktestSummary { mean_absolute_error, bias, allowance_95, .. } = summary.unwrap();
    assert_eq!([mean_absolute_error, bias, allowance_95], [0.0; 3]);
}

#[test]
fn an_error_is_copied_and_compared() {
    fn both<T: Copy + Eq + std::error::Error + Send + Sync>(error: T) -> [T; 2] {
        [error, error]
    }
    let error = Measurements::new(DateTime::UNIX_EPOCH, &[], &[]).unwrap_err();
    assert_eq!(both(error), [Error::NoCapacity; 2]);
}
