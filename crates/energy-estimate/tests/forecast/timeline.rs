//! Unless a test says otherwise it is 20:00, and a car of 75 kWh at 0.18 kWh/km leaves at 08:00 for
//! 140 km out and back, which needs 91%.

use energy_estimate::*;

use crate::support::*;

pub(crate) fn timed(hours: f64, km: f64) -> TimedLeg {
    let departs = now() + TimeDelta::seconds((hours * 3600.0) as i64);
    TimedLeg::new(departs, Km(km), leg(km, 80.0).duration.unwrap_or_default())
}

fn the_trip() -> Tour {
    Tour { errands: vec![], days: vec![vec![timed(12.0, 140.0), timed(20.0, 140.0)]] }
}

fn car_losing(per_day: f64) -> Measurements {
    let loss = ParkedLoss::from_known(Percent(per_day)).unwrap();
    Measurements::from_known(now(), Kwh(75.0), KwhPerKm(0.18)).unwrap().with_parked_loss(loss)
}

fn at(level: f64, plug: Plug) -> Snapshot {
    Snapshot { plug, ..Snapshot::unplugged(now(), Percent(level)) }
}

fn charging(kw: f64) -> Plug {
    Plug::Charging { power: Some(Kw(kw)) }
}

fn follow(snapshot: Snapshot, tour: &Tour) -> Timeline {
    car_losing(1.0).timeline(&snapshot, tour, A_TENTH_EACH).unwrap()
}

#[test]
fn the_plug_decides_what_is_expected_and_what_is_only_a_bound() {
    let from_two = Plug::Waiting { until: Some(now() + TimeDelta::hours(6)) };
    let after_it_leaves = Plug::Waiting { until: Some(now() + TimeDelta::hours(13)) };
    for (plug, rate, expected, best) in [
        (Plug::OutOfReach, Some(2.0), Some(40), 40),
        (Plug::Unplugged, None, Some(40), 100),
        (Plug::Unplugged, Some(2.0), Some(40), 72),
        (Plug::Complete, None, Some(40), 100),
        (charging(1.25), Some(11.0), Some(58), 58),
        (Plug::Charging { power: None }, Some(2.0), Some(72), 72),
        (Plug::Charging { power: None }, None, None, 100),
        (Plug::FastCharger, Some(2.0), None, 72),
        (from_two, Some(2.0), None, 56),
        (after_it_leaves, Some(2.0), None, 40),
    ] {
        let timeline = follow(Snapshot { usual_rate: rate.map(Kw), ..at(40.0, plug) }, &the_trip());
        let departure = (timeline.expected.map(Expected::rounded_down), timeline.best.rounded());
        assert_eq!(departure, (expected, best), "{plug:?} {rate:?}");
        assert_eq!(timeline.at_best.stops, u32::from(best < 91));
        assert_eq!((timeline.as_it_stands.stops, timeline.shortfall), (1, 51));
    }
}

#[test]
fn charging_tapers_slows_in_frost_and_leaves_hidden_what_the_cold_hides() {
    let after = |hours, snapshot| {
        let tour = Tour { errands: vec![], days: vec![vec![timed(hours, 100.0)]] };
        format!("{:.1}", follow(snapshot, &tour).expected.unwrap().percent())
    };
    assert_eq!(after(0.75, at(90.0, charging(11.0))), "96.9%");
    assert_eq!(after(0.5, at(95.0, charging(150.0))), "97.5%");
    assert_eq!(after(1.0, at(96.0, charging(1.25))), "97.5%");
    let frost = |kw| Snapshot { outside: Some(Celsius(-1.0)), ..at(40.0, charging(kw)) };
    assert_eq!([after(6.0, frost(2.5)), after(6.0, frost(0.5))], ["54.0%", "40.0%"]);
    let cold = Snapshot { hidden: Percent(3.0), limit: Percent(80.0), ..at(60.0, charging(11.0)) };
    assert_eq!(after(12.0, cold), "77.0%");
    assert_eq!(follow(cold, &the_trip()).target, 94);
}

#[test]
fn charging_starts_when_the_errands_end() {
    let tour = Tour { errands: vec![timed(5.375, 50.0)], ..the_trip() };
    let timeline = follow(at(60.0, charging(2.5)), &tour);
    assert_near(timeline.errands.0, 14.4);
    assert_near(timeline.on_hand.0, 45.6);
    assert_near(timeline.expected.unwrap().percent().0, 45.6 + 18.0);
    let beyond_the_battery = Tour { errands: vec![timed(0.0, 500.0)], ..the_trip() };
    assert_eq!(follow(at(60.0, Plug::Unplugged), &beyond_the_battery).on_hand, Percent(0.0));
}

#[test]
fn only_an_unplugged_car_loses_charge_before_it_leaves_and_only_whole_points() {
    let on_hand = |snapshot| {
        car_losing(15.0).timeline(&snapshot, &the_trip(), A_TENTH_EACH).unwrap().on_hand.0
    };
    assert_eq!(on_hand(at(95.0, Plug::Unplugged)), 88.0);
    assert_eq!(on_hand(Snapshot { at: days_ago(2), ..at(95.0, Plug::OutOfReach) }), 58.0);
    assert_eq!(on_hand(Snapshot { at: days_ago(2), ..at(19.0, Plug::Unplugged) }), 17.0);
    assert_eq!(on_hand(at(95.0, Plug::Complete)), 95.0);
}

#[test]
fn a_weekend_costs_its_driving_and_its_nights() {
    let weekend =
        Tour { errands: vec![], days: vec![vec![timed(12.0, 200.0)], vec![timed(62.5, 200.0)]] };
    let timeline = follow(Snapshot { limit: Percent(80.0), ..at(60.0, charging(7.0)) }, &weekend);
    let whole = timeline.whole_trip;
    assert_eq!((timeline.first_day.required, whole.required, whole.shortfall), (68, 128, 68));
    assert_near(whole.parked_loss.0, 2.0);
    let drawn: Vec<_> = (timeline.at_best.points())
        .map(|point| format!("{} {:.0} {:?}", point.at.format("%d %R"), point.level, point.after))
        .collect();
    assert_eq!(
        drawn,
        [
            "15 20:00 60% Parked",
            "15 22:22 80% Charging",
            "16 08:00 80% Parked",
            "16 10:30 22% Driving",
            "18 10:30 20% Parked",
            "18 10:57 10% Driving",
            "18 10:57 100% Stop",
            "18 13:00 53% Driving",
        ]
    );
    let day_trip = car_losing(50.0).timeline(&at(95.0, Plug::Complete), &the_trip(), A_TENTH_EACH);
    assert_eq!(day_trip.unwrap().whole_trip.required, 91);
}

#[test]
fn a_trip_is_tight_when_only_the_reserve_is_at_stake() {
    let verdicts = [90.64, 90.6, 80.64, 80.6].map(|level| {
        let course = follow(at(level, Plug::OutOfReach), &the_trip()).at_best;
        (course.stops, course.is_tight)
    });
    assert_eq!(verdicts, [(0, false), (1, true), (1, true), (1, false)]);
}

#[test]
fn bad_input_is_named() {
    let error = |snapshot, tour: &Tour| {
        car_losing(1.0).timeline(&snapshot, tour, A_TENTH_EACH).unwrap_err()
    };
    let sound = at(50.0, Plug::Unplugged);
    for bad in [f64::NAN, f64::INFINITY, -100.0, 1e6] {
        for (snapshot, expected) in [
            (Snapshot { level: Percent(bad), ..sound }, Error::InvalidCharge),
            (Snapshot { hidden: Percent(bad), ..sound }, Error::InvalidCharge),
            (Snapshot { limit: Percent(bad), ..sound }, Error::InvalidCharge),
            (Snapshot { plug: charging(bad), ..sound }, Error::InvalidPower),
            (Snapshot { usual_rate: Some(Kw(bad)), ..sound }, Error::InvalidPower),
            (Snapshot { outside: Some(Celsius(bad)), ..sound }, Error::InvalidTemperature),
        ] {
            assert_eq!(error(snapshot, &the_trip()), expected, "{snapshot:?}");
        }
        let mut tour = the_trip();
        tour.days.push(vec![TimedLeg::new(now(), Km(bad), std::time::Duration::MAX)]);
        assert_eq!(error(sound, &tour), Error::InvalidDistance);
        assert_eq!(ParkedLoss::from_known(Percent(bad)), Err(Error::InvalidParkedLoss));
    }
    for days in [vec![], vec![vec![], vec![timed(12.0, 9.0)]]] {
        assert_eq!(error(sound, &Tour { errands: vec![], days }), Error::NoLegs);
    }
}

#[test]
fn times_at_the_ends_of_the_calendar_do_not_overflow() {
    let (first, last) = (DateTime::<Utc>::MIN_UTC, DateTime::<Utc>::MAX_UTC);
    let endless = TimedLeg::new(first, Km(900.0), std::time::Duration::MAX);
    let tour = Tour { errands: vec![], days: vec![vec![endless], vec![timed(0.0, 900.0)]] };
    let snapshot = Snapshot { at: first, ..at(50.0, Plug::Waiting { until: Some(last) }) };
    assert_eq!(follow(snapshot, &tour).at_best.points().last().unwrap().at, last);
}
