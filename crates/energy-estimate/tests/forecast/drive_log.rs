//! Logs as loggers really write them: a row that swallowed a charging stop, a row listed many
//! times, and many short drives.

use energy_estimate::*;

use crate::hills::{at_80_kmh, daily, required};
use crate::support::*;

fn usual_month_and(rows: impl IntoIterator<Item = Drive>) -> Vec<Drive> {
    daily(&[(50.0, 9.0)]).into_iter().chain(rows).collect()
}

#[test]
fn a_row_that_swallowed_a_charging_stop_does_not_outvote_the_rest() {
    assert_eq!(required(&usual_month_and([at_80_kmh(0, 9, 600.0, 40.0)])), 87);
}

#[test]
fn four_days_with_a_trailer_are_followed() {
    let towing = (0..4).map(|days| at_80_kmh(days, 6, 200.0, 64.0));
    let consumption = measure(&usual_month_and(towing)).unwrap().consumption().0;
    // The four weigh a tenth each, at 0.32 kWh/km against the usual 0.18.
    assert_near(consumption, 0.236);
}

#[test]
fn a_drive_that_is_listed_twelve_times_counts_once() {
    let drive = at_80_kmh(0, 5, 100.0, 25.0);
    let copy = |n| Drive {
        started_at: drive.started_at + TimeDelta::minutes(n),
        distance: Km(100.0 + n as f64 * 0.5),
        ..drive
    };
    let (once, repeated) = (usual_month_and([drive]), usual_month_and((0..12).map(copy)));
    assert_eq!((required(&once), required(&repeated)), (94, 94));
    assert_eq!(
        measure(&repeated).unwrap().skipped().to_string(),
        "11 rows repeating another drive"
    );
    assert_eq!(replay(&repeated).days, replay(&once).days);
}

#[test]
fn rows_are_one_drive_only_when_they_overlap_and_agree_in_length() {
    let first = at_80_kmh(0, 5, 80.0, 16.0);
    let repeats = |first: Drive, minutes_later, km| {
        let started_at = first.started_at + TimeDelta::minutes(minutes_later);
        let second = Drive { started_at, distance: Km(km), ..first };
        measure(&[first, second]).unwrap().skipped().repeated
    };
    assert_eq!([repeats(first, 59, 80.0), repeats(first, 60, 80.0)], [1, 0]);
    assert_eq!([repeats(first, 1, 72.0), repeats(first, 1, 71.9)], [1, 0]);
    let untimed = Drive { duration: None, ..first };
    assert_eq!([repeats(untimed, 0, 80.0), repeats(untimed, 1, 80.0)], [1, 0]);
    let bare_date = Drive { started_at: days_ago(1) + TimeDelta::hours(4), ..first };
    assert_eq!(repeats(bare_date, 0, 80.0), 0);
}

#[test]
fn starting_up_costs_a_short_drive_up_to_two_kilometres() {
    for (km, priced) in [(0.0, 0.0), (5.0, 6.8), (25.0, 26.0), (50.0, 50.0), (80.0, 80.0)] {
        assert_near(car().demand(&trip(km), Allowances::default()).unwrap().energy.0, priced * 0.2);
    }
    let errands = measure(&daily(&[(5.0, 1.36)])).unwrap();
    assert_near(errands.consumption().0, 0.2);
}

/// A drive each day, after a rest of `hours` in which the charge changed by each of `changes`.
fn rests(hours: i64, changes: &[f64]) -> Vec<DriveLevels> {
    let drive = |(index, change): (i64, &f64)| {
        let started_at = days_ago(25) + TimeDelta::hours(index * (hours + 1));
        let (at_start, at_end) = (Some(Percent(60.0 + change)), Some(Percent(60.0)));
        DriveLevels { started_at, ended_at: started_at + TimeDelta::hours(1), at_start, at_end }
    };
    (0..).zip([0.0].iter().chain(changes)).map(drive).collect()
}

#[test]
fn the_parked_loss_is_the_median_of_three_rests_or_more() {
    let loss = |drives: &[DriveLevels]| ParkedLoss::measure(drives).per_day().0;
    assert_eq!(loss(&rests(12, &[-7.0, -30.0, -6.0])), 14.0);
    assert_eq!(loss(&rests(12, &[-7.0, 20.0, 20.0, -6.0, -7.0])), 14.0);
    assert_eq!(loss(&rests(12, &[-7.0, -7.0, 20.0])), 1.0);
    assert_eq!(loss(&rests(12, &[0.0; 5])), 1.0);
    let by_length = [5, 6, 72, 73].map(|hours| loss(&rests(hours, &[-6.0; 3])));
    assert_eq!(by_length, [1.0, 24.0, 2.0, 1.0]);

    let mut interrupted = rests(24, &[-9.0; 3]);
    let started_at = interrupted[0].ended_at + TimeDelta::hours(12);
    interrupted.push(DriveLevels {
        started_at,
        ended_at: started_at,
        at_start: None,
        at_end: None,
    });
    assert_eq!(loss(&interrupted), 1.0);
    assert_eq!(loss(&rests(24, &[f64::NAN, -70.0, -9.0, -9.0])), 1.0);
}

#[test]
fn each_rest_is_forecast_from_those_before_it() {
    let score = backtest_parked_loss(&rests(24, &[-4.0, -4.0, -4.0, -10.0]), days_ago(30)).unwrap();
    assert_eq!(
        (score.rests, score.mean_loss, score.mean_absolute_error, score.bias),
        (1, Percent(10.0), Percent(6.0), Percent(-6.0))
    );
    assert_eq!(backtest_parked_loss(&rests(24, &[-4.0; 9]), now()), None);
}
