use charge_types::{Charging, Code};

use super::{Line, NoticeContent, Obstacle, OffCause};
use crate::fixture::{Change, Drive, Household, TRIP, limit};
use crate::{Outcome, decide};

/// The lines once any command is confirmed, and whether the notice waits.
fn news(time: &str, drives: &[Drive], change: Change) -> (Vec<Line>, bool) {
    let mut household = Household::at(time, drives);
    change(&mut household);
    let (context, car) = household.surveyed();
    let outcome = Outcome::expected(car, &decide(&context, car));
    match NoticeContent::new(&context, [(car, &outcome)]) {
        Some(mut content) => (content.cars.remove(0).lines, content.waiting),
        None => (Vec::new(), false),
    }
}

fn raised(to: u32) -> Line {
    Line::Raised { to: limit(to), baseline: limit(80) }
}

#[test]
fn a_short_car_is_told_what_stands_in_the_way() {
    let cases: [(Change, Vec<Line>); 5] = [
        (|_| {}, vec![raised(92)]),
        (
            |it| it.state().charging = Charging::Disconnected,
            vec![Line::Unplugged { shortfall: 32 }],
        ),
        (
            |it| it.state().charging = Charging::NoPower,
            vec![raised(92), Line::NoPower { shortfall: 32 }],
        ),
        (
            |it| it.state().charging = Charging::Flowing(Some(1.0)),
            vec![raised(92), Line::TooLittle { departure: 75 }],
        ),
        (
            |it| it.state().limit = 70.0,
            vec![Line::LimitTooLow {
                limit: limit(70),
                target: limit(92),
                obstacle: Obstacle::NotAtDailyLimit { daily: limit(80) },
            }],
        ),
    ];
    for (change, lines) in cases {
        assert_eq!(news("19:00", TRIP, change), (lines, false));
    }
    let slow_and_barred = |it: &mut Household| {
        (it.state().limit, it.state().charging) = (70.0, Charging::Flowing(Some(1.0)));
    };
    assert_eq!(news("19:00", TRIP, slow_and_barred).0[1], Line::TooLittle { departure: 75 });
    let far = [("far", 1, 8, 0, 400), ("far", 1, 14, 400, 0)];
    assert_eq!(news("19:00", &far, |_| {}).0, [raised(100), Line::ChargingStops(2)]);
}

#[test]
fn the_notice_waits_until_ten_while_more_news_may_come() {
    let errand = [("errand", 0, 23, 0, 0), TRIP[0], TRIP[1]];
    let cases: [(&[Drive], Change); 3] = [
        (&errand, |_| {}),
        (TRIP, |it| it.state().charging = Charging::Unknown),
        (TRIP, |it| it.observation().location = Some(Err(Code::TessieUnavailable))),
    ];
    for (drives, change) in cases {
        assert!(news("21:59", drives, change).1 && !news("22:00", drives, change).1);
    }
}

#[test]
fn a_drive_that_cannot_be_planned_is_news_only_from_ten() {
    let unmeasured = |it: &mut Household| it.car.measurements = Err(Code::CapacityUnknown);
    assert_eq!(news("21:59", TRIP, unmeasured).0, []);
    let line = Line::Unplanned { cause: Code::CapacityUnknown, km: Some(300) };
    assert_eq!(news("22:00", TRIP, unmeasured).0, [line]);
}

#[test]
fn after_a_trip_only_a_stop_or_a_limit_that_stays_up_is_news() {
    assert_eq!(news("19:00", &[], |it| it.raised_for_a_drive_ending_in(-24)).0, []);
    let overridden = |it: &mut Household| {
        it.raised_for_a_drive_ending_in(-3);
        it.state().limit = 100.0;
    };
    let off = Line::AutomationOff { cause: OffCause::Override, baseline: limit(80) };
    assert_eq!(news("19:00", &[], overridden).0, [off]);
    let off_its_label = |it: &mut Household| {
        it.raised_for_a_drive_ending_in(-24);
        it.park(1);
    };
    let reminder = Line::StillRaised { limit: limit(92), baseline: limit(80) };
    assert_eq!(news("19:00", &[], off_its_label).0, [reminder]);
}

#[test]
fn a_short_car_whose_limit_is_enough_is_told_of_an_unknown_plug_or_a_missed_schedule() {
    let unknown_plug: Change = |it| {
        it.enrollment.daily_limit_percent = None;
        (it.state().limit, it.state().charging) = (100.0, Charging::Unknown);
    };
    assert_eq!(news("23:29", TRIP, unknown_plug).0, []);
    assert_eq!(news("23:30", TRIP, unknown_plug).0, [Line::PlugUnknown { shortfall: 32 }]);
    let missed_schedule: Change = |it| {
        let an_hour_ago = it.time.now - chrono::TimeDelta::hours(1);
        it.state().charging = Charging::Scheduled(Some(an_hour_ago));
    };
    assert_eq!(news("19:00", TRIP, missed_schedule).0[1], Line::ChargingStopped { shortfall: 32 });
}
