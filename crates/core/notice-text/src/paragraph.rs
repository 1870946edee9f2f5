//! One car's paragraph: what to do, then its trip, then what has been done.

use charge_planner::{CarNews, Line};
use charge_types::Day;

use crate::name;
use crate::sentence::Writer;

pub(crate) fn paragraph(car: &CarNews, today: Day) -> String {
    let mut writer = Writer::new(car, today);
    let (to_do, done) = car.lines.split_at(car.lines.partition_point(asks_for_something));
    let mut bullets: Vec<_> = to_do.iter().map(|line| writer.line(*line)).collect();
    bullets.extend(car.trip.map(|trip| writer.trip(trip)));
    bullets.extend(done.iter().map(|line| writer.line(*line)));
    format!("{}:\n• {}", name::quoted(&car.name), bullets.join("\n• "))
}

/// Whether the line asks for something tonight or tomorrow. The planner lists those first.
fn asks_for_something(line: &Line) -> bool {
    !matches!(
        line,
        Line::Raised { .. }
            | Line::SecondDriver { .. }
            | Line::TripMoved { .. }
            | Line::StillRaised { .. }
            | Line::NeverConfirmed { .. }
            | Line::EarlierEpochRaised { .. }
            | Line::AutomationOff { .. }
    )
}
