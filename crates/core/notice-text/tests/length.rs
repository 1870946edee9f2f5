//! The message's bound, whatever the fleet.

#![allow(clippy::unwrap_used)]

use charge_planner::{CarNews, Line, NoticeContent};
use charge_types::{Day, Limit, text};

fn render(names: impl Iterator<Item = String>, lines: &[Line]) -> String {
    let cars = names.map(|name| CarNews { name, trip: None, lines: lines.to_vec() }).collect();
    notice_text::render(&NoticeContent {
        day: Day::parse("2027-12-31").unwrap(),
        plan_held: true,
        cars,
        waiting: false,
    })
}

#[test]
fn the_full_form_is_kept_up_to_exactly_four_thousand_units() {
    // Each further letter lengthens the message by one unit.
    let with = |letters: usize| {
        render((0..38).map(|car| "я".repeat(1 + (letters + car) / 38)), &[Line::Unplanned])
    };
    let room = 4000 - text::units(&with(0));
    assert!(
        text::units(&with(room)) == 4000
            && with(room).starts_with("Вечер 31 декабря. Зарядка на завтра, 1 января.")
    );
    assert!(with(room + 1).contains("• Не удалось рассчитать заряд: 38 машин («"));
}

#[test]
fn every_kind_for_a_hundred_cars_with_the_longest_names_fits() {
    let (limit, to) = (Limit::new(80).unwrap(), Limit::FULL);
    let lines = [
        Line::Unplugged { shortfall: 9 },
        Line::NoPower { shortfall: 9 },
        Line::Stopped { shortfall: 9 },
        Line::TooLittle { departure: 9 },
        Line::RaiseRefused { to, baseline: limit },
        Line::RaiseUncertain { to, baseline: limit },
        Line::RaiseUnconfirmed { to },
        Line::Raised { to, baseline: limit },
        Line::Overridden { limit, target: to },
        Line::Held { limit, target: to },
        Line::Stops(2),
        Line::Unplanned,
        Line::StillRaised { limit: to, baseline: limit },
    ];
    let message = render(std::iter::repeat_n("👨‍👩‍👧‍👦".repeat(60), 100), &lines);
    assert!(
        text::units(&message) <= 4000 && message.matches(": 100 машин. ").count() == lines.len(),
        "{message}"
    );
}
