use chrono::TimeDelta;
use energy_estimate::*;

use crate::support::*;

fn history(drives: i64, km: f64, newest: i64) -> Vec<Drive> {
    (0..drives).map(|n| drive(newest + n, km, km * 0.2)).collect()
}

#[test]
fn a_day_needs_fifty_km_and_enough_history() {
    for (history, km, kwh, days) in [
        (history(5, 20.0, 1), 50.0, 10.0, 1),
        (history(5, 20.0, 26), 50.0, 10.0, 1),
        (history(5, 20.0, 27), 50.0, 10.0, 0),
        (history(5, 20.0, 1), 49.9, 10.0, 0),
        (history(4, 40.0, 1), 50.0, 10.0, 0),
        (history(5, 19.9, 1), 50.0, 10.0, 0),
        (history(5, 20.0, 1), 50.0, 0.0, 0),
        (history(5, 20.0, 1), 50.0, f64::NAN, 0),
    ] {
        let result = replay(&[history, vec![drive(0, km, kwh)]].concat());
        assert_eq!((result.days.len(), result.summary.is_some()), (days, days > 0));
    }
}

#[test]
fn a_day_is_the_plain_sum_of_its_rows() {
    let today = vec![drive(0, 59.5, 15.5), drive(0, 0.5, -0.5)];
    let result = replay(&[history(5, 20.0, 1), today].concat());
    assert_eq!((result.days[0].distance, result.days[0].actual), (Km(60.0), Kwh(15.0)));
    let summary = result.summary.unwrap();
    assert_near(summary.mean_absolute_error, 0.2);
    assert_near(summary.bias, -0.2);
    assert_near(summary.allowance_95, 0.25);
}

#[test]
fn days_are_the_callers_and_start_at_from() {
    let day_of = |at: chrono::DateTime<chrono::Utc>| (at + TimeDelta::hours(9)).date_naive();
    let result = backtest(&history(20, 60.0, 0), now().date_naive(), day_of);
    let days: Vec<_> = result.days.iter().map(|day| day.day).collect();
    assert_eq!(days, [now().date_naive(), days_ago(-1).date_naive()]);
}

#[test]
fn the_forecast_is_the_one_that_demand_makes() {
    let history: Vec<_> = (1..20).map(|day| drive_at(day, 40.0 + day as f64 * 3.0, 8.0)).collect();
    let trip = Trip { legs: vec![leg(40.0, 120.0), leg(40.0, 70.0)], outside: Some(Celsius(-4.0)) };
    let demand = measure(&history).unwrap().demand(&trip, Allowances::default()).unwrap();
    let log = [history, vec![drive_at(0, 120.0, -4.0), drive_at(0, 70.0, -4.0)]].concat();
    assert_near(replay(&log).days[0].forecast.0, demand.energy.0);
}
