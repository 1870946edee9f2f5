use charge_types::{Charging, Code, ListedLimit, Sleep};
use chrono::TimeDelta;

use super::{Command, Verdict, Wait, decide};
use crate::fixture::{Change, Drive, Household, TRIP, limit};

const SHORT_TRIP: &[Drive] = &[("trip", 1, 8, 0, 50), ("trip", 1, 14, 50, 0)];

fn verdict(time: &str, drives: &[Drive], change: Change) -> Verdict {
    let mut household = Household::at(time, drives);
    change(&mut household);
    let (context, car) = household.surveyed();
    decide(&context, &car).verdict
}

fn unplug(household: &mut Household) {
    household.state().charging = Charging::Disconnected;
}

fn sleep(household: &mut Household, days: i64) {
    household.state().at -= TimeDelta::days(days);
    household.observation().sleep = Ok(Sleep::Asleep);
}

#[test]
fn a_short_car_is_raised_only_as_far_as_needed() {
    let cases: [(&str, Change, u32); 5] = [
        ("19:00", |_| {}, 92),
        ("19:00", |it| it.state().usable = 57.0, 95),
        ("19:00", |it| it.state().charging = Charging::NoPower, 92),
        ("19:00", |it| sleep(it, 14), 92),
        ("23:30", unplug, 92),
    ];
    for (time, change, expected) in cases {
        let Verdict::Send(Command::Raise(to, ..)) = verdict(time, TRIP, change) else {
            panic!("no raise to {expected}");
        };
        assert_eq!(to.get(), expected);
    }
}

#[test]
fn an_idle_car_is_otherwise_left_alone() {
    let cases: [(&str, &[Drive], Change, Verdict); 10] = [
        ("17:59", TRIP, |_| {}, Verdict::NoDrive),
        ("19:00", &[], |it| it.car.observation = Err(Code::TessieUnavailable), Verdict::NoDrive),
        ("19:00", SHORT_TRIP, |_| {}, Verdict::Covered),
        (
            "19:00",
            TRIP,
            |it| (it.state().level, it.state().usable) = (92.0, 92.0),
            Verdict::Covered,
        ),
        ("23:29", TRIP, unplug, Verdict::Unplugged),
        ("19:00", TRIP, |it| sleep(it, 15), Verdict::Held(Code::StateStale)),
        ("19:00", TRIP, |it| it.state().limit = 70.0, Verdict::Held(Code::BaselineMismatch)),
        (
            "19:00",
            TRIP,
            |it| it.state().charging = Charging::Unknown,
            Verdict::Held(Code::ChargingUnknown),
        ),
        (
            "19:00",
            TRIP,
            |it| it.car.measurements = Some(Err(Code::CapacityUnknown)),
            Verdict::Held(Code::CapacityUnknown),
        ),
        ("19:00", &[("lost", 1, 8, 0, -2000)], |_| {}, Verdict::Held(Code::MapsUnavailable)),
    ];
    for (index, (time, drives, change, expected)) in cases.into_iter().enumerate() {
        assert_eq!(verdict(time, drives, change), expected, "case {index}");
    }
}

#[test]
fn a_raised_car_is_restored_once_it_is_home_with_nothing_ahead() {
    let restore = || Verdict::Send(Command::Restore);
    // The hours until its drive ends, its post, its limit, and the drives after that.
    let cases: [(i64, i32, f64, &[Drive], Verdict); 6] = [
        (0, 0, 92.0, &[], restore()),
        (0, 0, 92.0, SHORT_TRIP, restore()),
        (1, 0, 92.0, &[], Verdict::Waiting(Wait::Drives)),
        (0, 1, 92.0, &[], Verdict::Waiting(Wait::Away)),
        (0, 0, 92.0, TRIP, Verdict::Waiting(Wait::NextTrip)),
        (0, 0, 93.0, &[], Verdict::Overridden),
    ];
    for (hours, post, limit, drives, expected) in cases {
        let mut household = Household::at("19:00", drives);
        household.raised_for_a_drive_ending_in(hours);
        household.park(post);
        household.state().limit = limit;
        let (context, car) = household.surveyed();
        assert_eq!(decide(&context, &car).verdict, expected);
    }
}

#[test]
fn a_car_that_is_only_looked_at_for_another_cars_leg_is_never_held() {
    let odd_limit: Change = |it| (it.car.is_bystander, it.state().limit) = (true, 45.0);
    assert_eq!(verdict("19:00", &[], odd_limit), Verdict::NoDrive);
}

#[test]
fn a_car_is_forecast_for_unassigned_legs_only_when_it_has_some_tomorrow() {
    let household = Household::at("19:00", TRIP);
    let (context, mut car) = household.surveyed();
    car.likely = Some(car.itinerary.clone());
    assert!(decide(&context, &car).likely_forecast.is_none());
}

#[test]
fn a_failed_location_read_holds_no_car_that_is_still_on_its_trip() {
    let on_its_trip: Change = |it| {
        it.raised_for_a_drive_ending_in(5);
        it.observation().location = Some(Err(Code::GatewayDenied));
    };
    assert_eq!(verdict("12:00", &[], on_its_trip), Verdict::Waiting(Wait::Drives));
}

#[test]
fn the_inventory_shows_an_override_only_where_no_lag_explains_it() {
    // The car was raised yesterday evening. Each case has the time now, the seconds from now at
    // which the car's own state and the inventory's are dated, and whether that is an override.
    for (time, own, listed, is_override) in [
        ("00:30", -10, -9, true),
        ("00:30", -10, -10, false),
        ("01:00", 10, 0, false),
        ("01:00", 10, 1, true),
    ] {
        let mut household = Household::at(time, &[]);
        household.raised_for_a_drive_ending_in(9);
        let after = |seconds| household.time.now + TimeDelta::seconds(seconds);
        let (own, listed) = (after(own), after(listed));
        household.state().at = own;
        household.car.listed_limit = Some(ListedLimit { limit: limit(80), at: listed });
        let (context, car) = household.surveyed();
        let verdict = decide(&context, &car).verdict;
        assert_eq!(verdict == Verdict::Overridden, is_override, "{time} {own} {listed}");
    }
}

#[test]
fn an_inventory_from_the_millisecond_in_which_the_poll_began_is_new() {
    let unreadable: Change = |it| {
        it.raised_for_a_drive_ending_in(9);
        it.car.listed_limit = Some(ListedLimit { limit: limit(80), at: it.time.now });
        it.car.observation = Err(Code::TessieUnavailable);
        it.time.now += TimeDelta::microseconds(900);
    };
    assert_eq!(verdict("00:30", &[], unreadable), Verdict::Overridden);
}
