use std::time::Duration;

use energy_estimate::*;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::support::*;

fn histories() -> impl Strategy<Value = Vec<Drive>> {
    let conditions = (option::of(10.0..140.0), option::of(-30.0..40.0));
    let row = (1..12_i64, 20.0..300.0, 0.1..0.35, conditions).prop_map(
        |(days, km, rate, (kmh, celsius))| Drive {
            duration: kmh.and_then(|kmh| leg(km, kmh).duration),
            outside: celsius.map(Celsius),
            ..dated(drive(days, km, km * rate))
        },
    );
    vec(row, 5..40)
}

/// Mostly `usual`, and sometimes any bit pattern at all.
fn wild(usual: std::ops::Range<f64>) -> impl Strategy<Value = f64> {
    prop_oneof![4 => usual, 1 => proptest::num::f64::ANY]
}

fn wild_drive() -> impl Strategy<Value = Drive> {
    (-2..35_i64, wild(0.0..200.0), wild(0.0..40.0), wild(0.0..9000.0), wild(-30.0..40.0)).prop_map(
        |(days, km, kwh, seconds, celsius)| Drive {
            duration: Duration::try_from_secs_f64(seconds).ok(),
            outside: Some(Celsius(celsius)),
            ..drive(days, km, kwh)
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_one_row_moves_twenty_that_agree_by_at_most_a_tenth(
        rate in 0.1..0.4_f64,
        rows in vec((0..30_i64, 2.0..300.0), 20),
        row in wild_drive(),
        times_as_long in 1.0..30.0,
    ) {
        let agreeing = |&(days, km): &(i64, f64)| dated(drive(days, km, priced(km) * rate));
        let mut drives: Vec<_> = rows.iter().map(agreeing).collect();
        let (distance, energy) = (row.distance * times_as_long, row.energy * times_as_long);
        drives.push(Drive { distance, energy, duration: None, ..row });
        let change = measure(&drives).unwrap().consumption().0 / rate - 1.0;
        prop_assert!(change.abs() <= 0.1 + 1e-9, "{}", change);
    }

    #[test]
    fn more_distance_never_needs_less(
        history in histories(),
        (km, kmh) in (0.0..2000.0, 10.0..140.0),
        (extra_km, extra_kmh) in (0.0..500.0, 10.0..140.0),
        (cold, reserve, start) in (0.0..0.5, 0.0..50.0, -20.0..100.0),
    ) {
        let car = measure(&history).unwrap();
        let allowances = Allowances { cold, highway: 0.0, reserve: Percent(reserve) };
        let demand = |legs| car.demand(&Trip { legs, outside: Some(Celsius(0.0)) }, allowances);
        let short = demand(vec![leg(km, kmh)]).unwrap();
        prop_assert!(short.multiplier >= 1.0 + cold);
        for legs in [vec![leg(km + extra_km, kmh)], vec![leg(km, kmh), leg(extra_km, extra_kmh)]] {
            let long = demand(legs).unwrap();
            prop_assert!(long.required >= short.required);
            prop_assert!(long.stops(Percent(start)) >= short.stops(Percent(start)));
        }
    }

    #[test]
    fn a_hill_between_the_halves_of_each_day_changes_the_forecast_by_under_three_percent(
        (km, rate) in (5.0..60.0, 0.12..0.3),
        // The energy moved, as a share of one half's: beyond 1 the descent's is negative.
        hill in -1.5..1.5_f64,
        days in vec((0.9..1.1, 0.9..1.1, 0.8..1.2), 10..30),
        outside in option::of(0.0..25.0),
    ) {
        let forecast = |hill: f64| {
            let mut drives = Vec::new();
            for (ago, &(out, back, steepness)) in (0..).zip(&days) {
                // 20 kWh lift a two-tonne car by 3,600 m, which no daily drive climbs.
                let moved = f64::clamp(km * rate * hill * steepness, -20.0, 20.0);
                for (hours, kwh) in [(12, km * rate * out - moved), (2, km * rate * back + moved)] {
                    let started_at = days_ago(ago) - TimeDelta::hours(hours);
                    let outside = outside.map(Celsius);
                    drives.push(Drive { started_at, outside, ..drive(ago, km, kwh) });
                }
            }
            measure(&drives).unwrap().demand(&trip(280.0), A_TENTH_EACH).unwrap().energy.0
        };
        let change = forecast(hill) / forecast(0.0) - 1.0;
        prop_assert!(change.abs() < 0.03, "{}", change);
    }

    #[test]
    fn the_advised_allowance_is_the_least_that_covers_95_percent_of_days(
        history in histories(),
        later in vec((50.0..140.0, -20.0..25.0, 10.0..40.0), 20..60),
    ) {
        let mut log = history;
        log.extend((0..).zip(later).map(|(days, (kmh, celsius, kwh))| Drive {
            duration: leg(100.0, kmh).duration,
            outside: Some(Celsius(celsius)),
            ..drive(-days, 100.0, kwh)
        }));
        let advised = replay(&log).summary.unwrap().allowance_95;
        let short_days = |sum: f64| {
            let halves = Allowances { cold: sum / 2.0, highway: sum / 2.0, ..A_TENTH_EACH };
            replay_plan(&log, halves).summary.unwrap().short_days
        };
        prop_assert!(short_days(advised) <= 0.05);
        prop_assert!(advised < 0.001 || short_days(advised - 0.001) > 0.05);
    }

    #[test]
    fn the_order_of_the_history_does_not_matter(
        (history, shuffled) in histories().prop_flat_map(|h| (Just(h.clone()), Just(h).prop_shuffle())),
    ) {
        let trip = Trip { legs: vec![leg(300.0, 105.0)], outside: Some(Celsius(-5.0)) };
        let demand = |drives| measure(drives).unwrap().demand(&trip, Allowances::default());
        prop_assert_eq!(demand(&history), demand(&shuffled));
        prop_assert_eq!(replay(&history), replay(&shuffled));
    }

    #[test]
    fn a_days_own_energy_never_reaches_its_forecast(
        history in histories(),
        today in vec((30.0..140.0, 0.1..500.0, 0.1..500.0), 2..6),
    ) {
        let (mut one, mut other) = (history.clone(), history);
        for (kmh, one_kwh, other_kwh) in today {
            one.push(Drive { energy: Kwh(one_kwh), ..dated(drive_at(0, kmh, 3.0)) });
            other.push(Drive { energy: Kwh(other_kwh), ..dated(drive_at(0, kmh, 3.0)) });
        }
        let last = |drives| replay(drives).days.pop().map(|day| (day.day, day.forecast));
        prop_assert_eq!(last(&one).map(|(day, _)| day), Some(now().date_naive()));
        prop_assert_eq!(last(&one), last(&other));
    }

    #[test]
    fn no_input_gives_a_result_that_is_not_finite(
        history in vec(wild_drive(), 0..80),
        route in wild_drive(),
        (cold, reserve) in (wild(0.0..1.0), wild(0.0..99.0)),
        (level, kw) in (wild(0.0..100.0), wild(0.0..250.0)),
    ) {
        let legs = vec![Leg { distance: route.distance, duration: route.duration }];
        let trip = Trip { legs, outside: route.outside };
        let allowances = Allowances { cold, highway: 0.0, reserve: Percent(reserve) };
        let charge = ChargeState {
            level: Percent(level),
            limit: Percent(80.0),
            supply: Supply::Charging { power: Some(Kw(kw)) },
            fallback_power: None,
        };
        let estimate = measure(&history).and_then(|car| car.estimate(&trip, allowances, &charge, days_ago(-1)));
        let printed = format!("{estimate:?} {:?}", replay(&history));
        prop_assert!(!printed.contains("NaN") && !printed.contains("inf"), "{}", printed);
    }
}
