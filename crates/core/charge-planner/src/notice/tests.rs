use charge_types::{Charging, Code, Schedule};
use chrono::TimeDelta;

use super::{
    Leaving, Line, NoCharge, NoticeContent, Obstacle, OffCause, Pending, Promise, Reset,
    StillRaised, WaitsFor, bedtime,
};
use crate::decision::decide;
use crate::fixture::{Change, Drive, Household, TRIP, limit};
use crate::outcome::{Outcome, PolledCar};

/// The lines once any command is confirmed, and what the notice waits for.
fn news(time: &str, drives: &[Drive], change: Change) -> (Vec<Line>, Option<WaitsFor>) {
    let mut household = Household::at(time, drives);
    change(&mut household);
    let (context, car) = household.surveyed();
    let decision = decide(&context, &car);
    let polled = PolledCar { car: &car, outcome: Outcome::if_confirmed(&car, &decision), decision };
    match NoticeContent::new(&context, &[polled]) {
        Some(mut content) => (content.cars.remove(0).lines, content.waits_for),
        None => (Vec::new(), None),
    }
}

fn raised(to: u32) -> Line {
    Line::Raised { to: limit(to), baseline: limit(80) }
}

fn stops(stops: u32, with: Leaving) -> Line {
    Line::LeavesShort { with, stops, is_tight: false, remedy: None }
}

fn unplug(household: &mut Household) {
    household.state().charging = Charging::Disconnected;
}

#[test]
fn a_short_car_is_told_what_stands_in_the_way() {
    let not_at_daily_limit = Line::LimitTooLow {
        target: limit(92),
        obstacle: Obstacle::NotAtDailyLimit { daily: limit(80) },
    };
    let cases: [(Change, Vec<Line>); 6] = [
        (|_| {}, vec![raised(92)]),
        (unplug, vec![Line::PlugIn { lacks: 32, raise: Some(Promise::WillRaise) }]),
        (
            |it| it.state().charging = Charging::NoPower,
            vec![Line::NotCharging(NoCharge::NoPower), raised(92)],
        ),
        (
            |it| it.state().charging = Charging::Flowing(Some(1.0)),
            vec![stops(1, Leaving::Expected(75)), raised(92)],
        ),
        (|it| it.state().limit = 70.0, vec![not_at_daily_limit]),
        (
            |it| (it.state().limit, it.state().charging) = (70.0, Charging::Flowing(Some(1.0))),
            vec![not_at_daily_limit, stops(1, Leaving::AtMost(76))],
        ),
    ];
    for (change, lines) in cases {
        assert_eq!(news("19:00", TRIP, change).0, lines);
    }
    let far = [("far", 1, 8, 0, 400), ("far", 1, 14, 400, 0)];
    assert_eq!(news("19:00", &far, |_| {}).0, [stops(2, Leaving::Expected(100)), raised(100)]);
}

#[test]
fn bedtime_is_ten_or_eight_hours_before_the_car_leaves_and_not_in_the_first_half_hour() {
    for (evening_hour, leaves_at, expected) in
        [(18, 8, "22:00"), (18, 6, "22:00"), (18, 5, "21:00"), (20, 3, "20:30"), (23, 8, "23:30")]
    {
        let mut household = Household::at("23:45", &[("trip", 1, leaves_at, 0, 10)]);
        household.enrollment.evening_hour = evening_hour;
        let (context, car) = household.surveyed();
        assert_eq!(
            context.time.home.local(bedtime(&context, [&car])).format("%R").to_string(),
            expected
        );
    }
}

#[test]
fn good_news_waits_for_bedtime_and_an_urgent_line_only_for_more_news() {
    assert_eq!(news("21:59", TRIP, |_| {}).1, Some(WaitsFor::Bedtime));
    assert_eq!([news("22:00", TRIP, |_| {}).1, news("19:00", TRIP, unplug).1], [None, None]);
    let errand = [("errand", 0, 23, 0, 0), TRIP[0], TRIP[1]];
    let cases: [(&[Drive], Change, Pending); 4] = [
        (&errand, unplug, Pending::Driving),
        (
            TRIP,
            |it| {
                unplug(it);
                it.state().whereabouts.reports_motion = true
            },
            Pending::Driving,
        ),
        (
            TRIP,
            |it| {
                unplug(it);
                it.observation().last_driven = Some(it.time.now)
            },
            Pending::Driving,
        ),
        (
            &errand,
            |it| {
                unplug(it);
                it.observation().location = Some(Err(Code::GatewayDenied))
            },
            Pending::Trouble,
        ),
    ];
    for (drives, change, pending) in cases {
        assert_eq!(news("21:59", drives, change).1, Some(WaitsFor::News("Belka".into(), pending)));
        assert_eq!(news("22:00", drives, change).1, None);
    }
}

#[test]
fn a_drive_that_cannot_be_planned_is_news_only_from_bedtime() {
    let unmeasured = |it: &mut Household| it.car.measurements = Some(Err(Code::CapacityUnknown));
    assert_eq!(news("21:59", TRIP, unmeasured).0, []);
    let line = Line::Unplanned { cause: Code::CapacityUnknown, km: Some(300), can_retry: true };
    assert_eq!(news("22:00", TRIP, unmeasured).0, [line]);
}

#[test]
fn after_a_trip_only_a_stop_or_a_limit_that_stays_up_is_news() {
    assert_eq!(news("19:00", &[], |it| it.raised_for_a_drive_ending_in(-24)).0, []);
    let overridden = |it: &mut Household| {
        it.raised_for_a_drive_ending_in(-3);
        it.state().limit = 100.0;
    };
    let off =
        Line::AutomationOff { cause: OffCause::Override, baseline: limit(80), reset: Reset::Later };
    assert_eq!(news("19:00", &[], overridden), (vec![off], None));
    let off_its_label = |it: &mut Household| {
        it.raised_for_a_drive_ending_in(-24);
        it.park(1);
    };
    let reminder =
        Line::StillRaised { limit: limit(92), baseline: limit(80), why: StillRaised::Away };
    assert_eq!(news("19:00", &[], off_its_label).0, [reminder]);
}

#[test]
fn a_short_car_whose_limit_is_enough_is_told_of_an_unknown_plug_or_a_missed_schedule() {
    let unknown_plug: Change = |it| {
        it.enrollment.daily_limit_percent = None;
        (it.state().limit, it.state().charging) = (100.0, Charging::Unknown);
    };
    assert_eq!(news("23:29", TRIP, unknown_plug).0, []);
    assert_eq!(news("23:30", TRIP, unknown_plug).0, [Line::NotCharging(NoCharge::PlugUnknown)]);
    let missed_schedule: Change = |it| {
        let starts = Some(it.time.now - TimeDelta::hours(1));
        it.state().charging = Charging::Scheduled(Schedule { starts, ready_by: None });
    };
    assert_eq!(news("19:00", TRIP, missed_schedule).0[0], Line::NotCharging(NoCharge::Stopped));
}
