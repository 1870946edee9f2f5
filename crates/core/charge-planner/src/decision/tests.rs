use charge_types::{Charging, Code, Sleep};
use chrono::TimeDelta;

use super::{Command, Verdict, Wait, decide};
use crate::fixture::{Change, Drive, Household, TRIP};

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
