use energy_estimate::*;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::support::*;
use crate::timeline::timed;

/// A trip for a car that uses one point for 5 km, before the margin.
#[derive(Clone, Debug)]
struct Case {
    snapshot: Snapshot,
    hours_to_departure: u32,
    /// Each day's hours of rest before it, and its legs in points.
    days: Vec<(u32, Vec<u32>)>,
    reserve: u32,
    loss_per_day: u32,
}

impl Case {
    fn follow(&self) -> Timeline {
        let (mut hours, mut days) = (f64::from(self.hours_to_departure), Vec::new());
        for (index, (rest, legs)) in self.days.iter().enumerate() {
            hours += if index == 0 { 0.0 } else { f64::from(*rest) };
            let mut leg = |points: &u32| {
                let leg = timed(hours, f64::from(points * 5));
                hours += f64::from(points * 5) / 80.0;
                leg
            };
            days.push(legs.iter().map(&mut leg).collect());
        }
        let loss = ParkedLoss::from_known(Percent(self.loss_per_day.into())).unwrap();
        let allowances = Allowances { reserve: Percent(self.reserve.into()), ..Default::default() };
        let tour = Tour { errands: vec![], days };
        car().with_parked_loss(loss).timeline(&self.snapshot, &tour, allowances).unwrap()
    }

    /// The fewest stops, found by trying a stop and no stop before every point of driving.
    fn fewest_stops_by_search(&self, start: f64) -> u32 {
        let reserve = f64::from(self.reserve);
        // For each number of stops, the most charge that the car can have by now.
        let mut most: Vec<Option<f64>> = vec![Some(start)];
        for (index, (rest, legs)) in self.days.iter().enumerate() {
            for level in most.iter_mut().flatten().filter(|_| index > 0) {
                for _minute in 0..rest * 60 {
                    let per_day = if *level > 20.0 { f64::from(self.loss_per_day) } else { 1.0 };
                    *level = (*level - per_day / 1440.0).max(0.0);
                }
            }
            for _point in 0..legs.iter().sum() {
                let mut next = vec![None; most.len() + 2];
                for (stops, level) in most.iter().enumerate() {
                    // A stop may be made anywhere within this point, so it need not waste any.
                    for more in 0..=2 {
                        let Some(level) = level else { continue };
                        let left = (level - 1.0 + (100.0 - reserve) * more as f64).min(100.0);
                        let slot: &mut Option<f64> = &mut next[stops + more];
                        if left >= reserve - 1e-6 && slot.is_none_or(|best| best < left) {
                            *slot = Some(left);
                        }
                    }
                }
                next.truncate(40);
                most = next;
            }
        }
        most.iter().position(Option::is_some).unwrap() as u32
    }
}

fn cases() -> impl Strategy<Value = Case> {
    let plug = prop_oneof![
        Just(Plug::OutOfReach),
        Just(Plug::Unplugged),
        Just(Plug::Complete),
        Just(Plug::FastCharger),
        option::of(0.3..22.0).prop_map(|kw| Plug::Charging { power: kw.map(Kw) }),
        option::of(-3..20_i64)
            .prop_map(|hours| Plug::Waiting { until: hours.map(|h| now() + TimeDelta::hours(h)) }),
    ];
    let battery = (6..=100_u32, 0..6_u32, 50..=100_u32, 0..100_i64);
    let snapshot = (battery, plug, option::of(0.3..11.0), -10.0..20.0).prop_map(
        |((level, hidden, limit, age), plug, rate, celsius)| Snapshot {
            at: now() - TimeDelta::hours(age),
            level: Percent(level.into()),
            hidden: Percent(hidden.into()),
            limit: Percent(limit.into()),
            plug,
            usual_rate: rate.map(Kw),
            outside: Some(Celsius(celsius)),
        },
    );
    let days = vec((8..60_u32, vec(10..70_u32, 1..3)), 1..4);
    (snapshot, 0..16_u32, days, 0..=40_u32, 1..25_u32).prop_map(
        |(snapshot, hours_to_departure, days, reserve, loss_per_day)| Case {
            snapshot,
            hours_to_departure,
            days,
            reserve,
            loss_per_day,
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn more_charge_power_or_charging_time_never_adds_a_stop(case in cases(), more in 1..30_u32) {
        let changed = |change: &dyn Fn(&mut Case)| {
            let mut case = case.clone();
            change(&mut case);
            case.follow()
        };
        let (before, factor) = (case.follow(), 1.0 + f64::from(more) / 10.0);
        let mut better = vec![
            changed(&|it| it.snapshot.level.0 = (it.snapshot.level.0 + f64::from(more)).min(100.0)),
            changed(&|it| it.snapshot.limit.0 = (it.snapshot.limit.0 + f64::from(more)).min(100.0)),
            changed(&|it| {
                it.snapshot.usual_rate = it.snapshot.usual_rate.map(|kw| kw * factor);
                if let Plug::Charging { power: Some(kw) } = &mut it.snapshot.plug {
                    *kw = *kw * factor;
                }
            }),
        ];
        // For an unplugged car, more time is no charging time.
        if !matches!(case.snapshot.plug, Plug::OutOfReach | Plug::Unplugged) {
            better.push(changed(&|it| it.hours_to_departure += more));
        }
        for after in better {
            prop_assert!(after.at_best.stops <= before.at_best.stops);
            prop_assert!(after.as_it_stands.stops <= before.as_it_stands.stops);
        }
    }

    #[test]
    fn the_bound_is_never_below_the_expected_charge(case in cases()) {
        let timeline = case.follow();
        let least = timeline.expected.map_or(timeline.on_hand, Expected::percent);
        prop_assert!(timeline.on_hand <= least && least <= timeline.best.bound());
    }

    #[test]
    fn a_search_over_every_place_to_stop_finds_the_same_fewest(case in cases()) {
        let timeline = case.follow();
        let start = timeline.best.bound().0;
        // The search loses charge a minute at a time, which can put it a little off.
        let [most, least] = [start - 0.1, start + 0.1].map(|start| case.fewest_stops_by_search(start));
        prop_assert!((least..=most).contains(&timeline.at_best.stops), "{least}..={most}");
    }

    #[test]
    fn the_required_charge_is_the_least_that_needs_no_stop(case in cases()) {
        let required = case.follow().whole_trip.required;
        let stops = |level: u32| {
            let plug = Plug::Complete;
            let snapshot = Snapshot { plug, ..Snapshot::unplugged(now(), Percent(level.into())) };
            Case { snapshot, ..case.clone() }.follow().as_it_stands.stops
        };
        prop_assert!(required > 100 || stops(required) == 0);
        prop_assert!(stops((required - 1).min(100)) > 0);
    }

    #[test]
    fn the_points_run_forward_within_the_battery(case in cases()) {
        let course = case.follow().at_best;
        let points: Vec<_> = course.points().collect();
        prop_assert!(points.is_sorted_by_key(|point| point.at));
        prop_assert!(points.iter().all(|point| (0.0..=100.0 + 1e-6).contains(&point.level.0)));
        let stops = points.iter().filter(|point| point.after == Activity::Stop).count();
        prop_assert_eq!(stops, course.stops as usize);
    }
}
