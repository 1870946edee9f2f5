//! Accuracy on real cars' logs, which are read from the folder in `CHARGE_TEST_DATA`.

use std::fs::File;
use std::path::Path;

use energy_estimate::*;

use crate::support::*;

const TESLA: &str = "tesla_cybertruck.csv";
const ROAD_TRIP: &str = "tesla_roadtrip.csv";

fn read_log(name: &str) -> Vec<Drive> {
    read_whole(name).drives
}

fn read_whole(name: &str) -> crate::log::Log {
    let folder = std::env::var_os("CHARGE_TEST_DATA")
        .expect("set CHARGE_TEST_DATA to the folder that holds drives/*.csv");
    crate::log::read(File::open(Path::new(&folder).join("drives").join(name)).unwrap()).unwrap()
}

fn check_log(name: &str, days: usize, most_error: f64) {
    let result = replay_plan(&read_log(name), A_TENTH_EACH);
    let summary = result.summary.unwrap();
    let long: Vec<_> = result.days.into_iter().filter(|day| day.distance >= Km(200.0)).collect();
    println!("{name}: {summary:.4?}\n  from 200 km: {:.4?}", BacktestSummary::of(&long).unwrap());
    assert_eq!(summary.days, days);
    assert!(summary.mean_absolute_error <= most_error);
}

#[test]
#[ignore = "needs the drive logs in CHARGE_TEST_DATA"]
fn e_golf() {
    check_log("vw_egolf.csv", 697, 0.062);
}

#[test]
#[ignore = "needs the drive logs in CHARGE_TEST_DATA"]
fn i_miev() {
    check_log("mitsubishi_imiev.csv", 466, 0.047);
}

#[test]
#[ignore = "needs the drive logs in CHARGE_TEST_DATA"]
fn tesla() {
    check_log(TESLA, 177, 0.083);
}

/// A day of the Tesla's log, which has one row a day, beside the plan made the evening before.
struct PlannedDay {
    actual: Kwh,
    plan: Demand,
}

/// Plans each scored day from the rows before it, with the latest of their temperatures.
fn plan_the_evening_before() -> Vec<PlannedDay> {
    let log = read_log(TESLA);
    let plan = |day: &BacktestDay| {
        let (history, rest) =
            log.split_at(log.partition_point(|row| row.started_at.date_naive() < day.day));
        let (today, evening) = (rest[0], rest[0].started_at - TimeDelta::seconds(1));
        assert_eq!(today.distance, day.distance);
        // The capacity plays no part in a trip's energy.
        let capacity = CapacitySample { at: evening, capacity: Kwh(120.0) };
        let trip = Trip {
            legs: vec![Leg { distance: today.distance, duration: today.duration }],
            outside: history.last().unwrap().outside,
        };
        let car = Measurements::new(evening, history, &[capacity]).unwrap();
        PlannedDay { actual: day.actual, plan: car.demand(&trip, A_TENTH_EACH).unwrap() }
    };
    replay(&log).days.iter().map(plan).collect()
}

/// Prints and returns the share of days that were short, and their mean margin.
fn judge(label: &str, days: &[PlannedDay]) -> (f64, f64) {
    let count = days.len() as f64;
    let mean = |value: fn(&PlannedDay) -> f64| days.iter().map(value).sum::<f64>() / count;
    let short = days.iter().filter(|day| day.actual > day.plan.energy).count();
    let over_actual = mean(|day| day.plan.energy.0 / day.actual.0 - 1.0);
    let error = mean(|day| {
        let forecast = day.plan.energy.0 / day.plan.multiplier * day.plan.model_factor;
        (forecast / day.actual.0 - 1.0).abs()
    });
    let over_usual = mean(|day| day.plan.multiplier - 1.0);
    println!(
        "{label}: error {error:.4}; {short} of {count} short; planned {over_actual:.4} over the actual energy, \
         and {over_usual:.4} over distance × consumption"
    );
    (short as f64 / count, over_actual)
}

#[test]
#[ignore = "needs the drive logs in CHARGE_TEST_DATA"]
fn a_teslas_long_days_are_seldom_short() {
    let mut days = plan_the_evening_before();
    judge("all days", &days);
    days.retain(|day| day.plan.distance >= Km(200.0));
    let (short, mean_margin) = judge("from 200 km", &days);
    assert_eq!(days.len(), 58);
    assert!(short <= 0.055 && mean_margin <= 0.22);
}

#[test]
#[ignore = "needs the drive logs in CHARGE_TEST_DATA"]
fn a_teslas_fast_or_cold_days_keep_a_margin() {
    let mut days = plan_the_evening_before();
    days.retain(|day| day.plan.is_hard);
    judge("hard days", &days);
    let short = days.iter().filter(|day| day.actual > day.plan.energy).count();
    // Had speed and cold used up the allowances, the margin would be the larger of 1.2 and the factor.
    let short_with_none_kept = days.iter().filter(|PlannedDay { actual, plan }| {
        *actual > plan.energy * (plan.model_factor.max(1.2) / plan.multiplier)
    });
    let short_with_none_kept = short_with_none_kept.count();
    println!("hard days, keeping none of the allowances: {short_with_none_kept} short");
    assert_eq!((days.len(), short, short_with_none_kept), (24, 2, 6));
}

/// Plans each long day of the road trip at midnight, from the rows before it that are shorter than
/// `longest`. It is given the day's own legs, and no temperature, since it was summer.
fn plan_the_road_trip(longest: Km) -> Vec<PlannedDay> {
    let log = read_log(ROAD_TRIP);
    let plan = |day: &BacktestDay| {
        let midnight = day.day.and_time(chrono::NaiveTime::MIN).and_utc();
        let history: Vec<_> = log.iter().filter(|row| row.distance < longest).copied().collect();
        let capacity = CapacitySample { at: midnight, capacity: Kwh(60.0) };
        let car = Measurements::new(midnight, &history, &[capacity]).ok()?;
        let rows = log.iter().filter(|row| row.started_at.date_naive() == day.day);
        let legs = rows.map(|row| Leg { distance: row.distance, duration: row.duration });
        let trip = Trip { legs: legs.collect(), outside: None };
        Some(PlannedDay { actual: day.actual, plan: car.demand(&trip, A_TENTH_EACH).unwrap() })
    };
    replay(&log).days.iter().filter(|day| day.distance >= Km(200.0)).filter_map(plan).collect()
}

#[test]
#[ignore = "needs the drive logs in CHARGE_TEST_DATA"]
fn short_drives_alone_price_a_road_trips_long_days_about_as_all_drives_do() {
    let whole = read_whole(ROAD_TRIP);
    let result = replay_plan(&whole.drives, A_TENTH_EACH);
    let long: Vec<_> =
        result.days.iter().filter(|day| day.distance >= Km(200.0)).copied().collect();
    println!(
        "{ROAD_TRIP}: {:.4?}\n  from 200 km: {:.4?}",
        result.summary,
        BacktestSummary::of(&long)
    );
    println!("  skipped {}", result.skipped);
    println!("  {:.2?}", backtest_parked_loss(&whole.levels, DateTime::UNIX_EPOCH));
    let (_, from_all) = judge("from all drives", &plan_the_road_trip(Km(f64::INFINITY)));
    let (_, from_short) = judge("from drives under 30 km", &plan_the_road_trip(Km(30.0)));
    assert!((from_short - from_all).abs() <= 0.08);
}
