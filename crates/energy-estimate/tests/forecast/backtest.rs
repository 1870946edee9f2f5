use energy_estimate::*;

use crate::support::*;

fn history(drives: i64, km: f64, newest: i64) -> Vec<Drive> {
    (0..drives).map(|n| drive(newest + n, km, priced(km) * 0.2)).collect()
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
    let today = vec![drive(0, 57.52, 15.5), drive(0, 0.5, -0.5)];
    let result = replay(&[history(5, 20.0, 1), today].concat());
    // With what the short one costs to start, they count as 60 km.
    assert_eq!((result.days[0].distance, result.days[0].actual), (Km(58.02), Kwh(15.0)));
    let summary = result.summary.unwrap();
    assert_near(summary.mean_absolute_error, 0.2);
    assert_near(summary.bias, -0.2);
    assert_near(summary.allowance_95, 0.25);
}

#[test]
fn days_are_the_callers_and_start_at_from() {
    let day_of = |at: DateTime<Utc>| (at + TimeDelta::hours(9)).date_naive();
    let result = backtest(&history(20, 60.0, 0), now().date_naive(), day_of);
    let days: Vec<_> = result.days.iter().map(|day| day.day).collect();
    assert_eq!(days, [now().date_naive(), days_ago(-1).date_naive()]);
}

#[test]
fn the_forecast_and_the_plan_are_those_that_demand_makes() {
    let history: Vec<_> = (1..20).map(|day| drive_at(day, 40.0 + day as f64 * 3.0, 8.0)).collect();
    let trip = Trip { legs: vec![leg(50.0, 120.0), leg(50.0, 70.0)], outside: Some(Celsius(-4.0)) };
    let car = measure(&history).unwrap();
    let energy = |allowances| car.demand(&trip, allowances).unwrap().energy.0;
    let log = [history, vec![dated(drive_at(0, 120.0, -4.0)), drive_at(0, 70.0, -4.0)]].concat();
    let day = replay_plan(&log, A_TENTH_EACH).days.pop().unwrap();
    assert_near(day.forecast.0, energy(Allowances::default()));
    assert_near(day.planned.0, energy(A_TENTH_EACH));
}

#[test]
fn the_plan_is_judged_with_its_margin() {
    // 60 km usually take 12 kWh, so the plan is 14.4.
    for (kwh, short_days, mean_margin, allowance_95) in
        [(9.0, 0.0, 0.6, 0.0), (14.4, 0.0, 0.0, 0.2), (18.0, 1.0, -0.2, 0.5)]
    {
        let log = [history(5, 20.0, 1), vec![drive(0, 60.0, kwh)]].concat();
        let result = replay_plan(&log, A_TENTH_EACH);
        let summary = result.summary.unwrap();
        assert_near(result.days[0].planned.0, 14.4);
        assert_eq!((summary.days, summary.short_days), (1, short_days));
        assert_near(summary.mean_margin, mean_margin);
        assert_near(summary.allowance_95, allowance_95);
    }
}

#[test]
fn a_bad_allowance_is_named() {
    let allowances = Allowances { cold: f64::NAN, ..A_TENTH_EACH };
    let result = backtest_plan(&[], NaiveDate::MIN, |at| at.date_naive(), allowances);
    assert_eq!(result, Err(Error::InvalidAllowance));
}
