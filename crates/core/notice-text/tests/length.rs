//! The message's bound, whatever the fleet.

#![allow(clippy::unwrap_used)]

use charge_planner::{CarNews, Line, NoticeContent, Obstacle, OffCause};
use charge_types::{Code, Day, Limit, text};

const UNPLANNED: Line = Line::Unplanned { cause: Code::MapsUnavailable, km: None };

fn render(names: impl Iterator<Item = String>, lines: &[Line]) -> String {
    let cars = names.map(|name| CarNews { name, trip: None, lines: lines.to_vec() }).collect();
    notice_text::render(&NoticeContent {
        day: Day::parse("2027-12-31").unwrap(),
        plan_hold: Some(Code::CalendarUnavailable),
        cars,
        waiting: false,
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
        Line::Unplugged { shortfall: 9 },
        Line::NoPower { shortfall: 9 },
        Line::ChargingStopped { shortfall: 9 },
        Line::TooLittle { departure: 9 },
        Line::RaiseRefused { to, baseline: limit },
        Line::RaiseUncertain { to, baseline: limit },
        Line::RaiseUnconfirmed { to, baseline: limit },
        Line::Raised { to, baseline: limit },
        Line::LimitTooLow { limit, target: to, obstacle: Obstacle::Trouble },
        Line::ScheduledLate {
            shortfall: 9,
            starts: Default::default(),
            departs: Default::default(),
        },
        Line::SecondDriver,
        Line::PlugUnknown { shortfall: 9 },
        Line::PlugInTonight { target: to },
        Line::AutomationOff { cause: OffCause::Override, baseline: limit },
        Line::ChargingStops(2),
        UNPLANNED,
        Line::StillRaised { limit: to, baseline: limit },
    ];
    let message = render(std::iter::repeat_n("👨‍👩‍👧‍👦".repeat(60), 100), &lines);
    assert!(
        text::units(&message) <= 4000 && message.matches(": 100 машин. ").count() == lines.len(),
        "{message}"
    );
}
