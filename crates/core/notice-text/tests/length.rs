//! The message's bound, whatever the fleet.

#![allow(clippy::unwrap_used)]

use charge_planner::{
    CarNews, Leaving, Line, NoCharge, NoticeContent, Obstacle, OffCause, Promise, Reset,
    StillRaised,
};
use charge_types::{Code, Day, Limit, Vin, text};

const UNPLANNED: Line = Line::Unplanned { cause: Code::MapsUnavailable, km: None, can_retry: true };

fn render(names: impl Iterator<Item = String>, lines: &[Line]) -> String {
    let vin = Vin::parse("5YJ3E1EA7KF000001").unwrap();
    let car = |name| CarNews {
        vin: vin.clone(),
        name,
        trip: None,
        lines: lines.to_vec(),
        is_urgent: false,
    };
    let cars = names.map(car).collect();
    notice_text::render(&NoticeContent {
        day: Day::parse("2027-12-31").unwrap(),
        plan_hold: Some(Code::CalendarUnavailable),
        cars,
        waits_for: None,
    })
}

#[test]
fn the_full_form_is_kept_up_to_exactly_four_thousand_units() {
    // Each further letter lengthens the message by one unit.
    let with = |letters: usize| {
        render((0..30).map(|car| "я".repeat(1 + (letters + car) / 30)), &[UNPLANNED])
    };
    let room = 4000 - text::units(&with(0));
    assert!(
        text::units(&with(room)) == 4000
            && with(room).starts_with("Вечер 31 декабря. Зарядка на завтра, 1 января.")
    );
    assert!(with(room + 1).contains("• Не удалось рассчитать заряд: 30 машин («"));
}

#[test]
fn every_kind_for_a_hundred_cars_with_the_longest_names_fits() {
    let (limit, to) = (Limit::new(80).unwrap(), Limit::FULL);
    let lines = [
        Line::PlugIn { lacks: 9, raise: None },
        Line::PlugIn { lacks: 9, raise: Some(Promise::TooLate(to)) },
        Line::RaiseFailed { to, is_refused: true, set: Some(to) },
        Line::LimitTooLow { target: to, obstacle: Obstacle::AutomationOff },
        Line::ScheduleLate { starts: Default::default() },
        Line::NotCharging(NoCharge::NoPower),
        Line::RaiseUnconfirmed { to, baseline: limit },
        UNPLANNED,
        Line::NotOurs,
        Line::LeavesShort { with: Leaving::AtMost(9), stops: 1, is_tight: true, remedy: None },
        Line::LeavesShort { with: Leaving::AtMost(9), stops: 2, is_tight: false, remedy: None },
        Line::Raised { to, baseline: limit },
        Line::SecondDriver { is_counted: true },
        Line::TripMoved { to: Day::parse("2028-01-05").unwrap(), limit: to },
        Line::StillRaised { limit: to, baseline: limit, why: StillRaised::Away },
        Line::AutomationOff { cause: OffCause::Override, baseline: limit, reset: Reset::Later },
    ];
    let message = render(std::iter::repeat_n("👨‍👩‍👧‍👦".repeat(60), 100), &lines);
    assert!(
        text::units(&message) <= 4000 && message.matches(": 100 машин. ").count() == lines.len(),
        "{message}"
    );
}
