//! The whole message.

use charge_planner::{CarNews, Line, NoticeContent, Obstacle};
use charge_types::{Code, limits, text};

use crate::grammar::date;
use crate::{name, sentence, summary};

/// The message, at most 4,000 UTF-16 units. A fleet too long for that is summed up by kind.
pub fn render(content: &NoticeContent) -> String {
    let (today, tomorrow) = (date(content.day), date(content.day.next()));
    let opening = format!("Вечер {today}. Зарядка на завтра, {tomorrow}.");
    let message = |cars: Vec<String>| {
        let mut paragraphs = vec![opening.clone()];
        paragraphs.extend(content.plan_hold.map(sentence::plan_hold));
        paragraphs.extend(cars);
        paragraphs.extend(closing(content));
        paragraphs.join("\n\n")
    };
    let mut text = message(content.cars.iter().map(paragraph).collect());
    for names in (0..=summary::MOST_NAMES).rev() {
        if text::units(&text) <= limits::NOTICE_UNITS {
            break;
        }
        text = message(summary::by_kind(&content.cars, names));
    }
    text
}

fn paragraph(car: &CarNews) -> String {
    let mut text = name::quoted(&car.name) + ":";
    let needs_full_charge = car.trip.is_some_and(|trip| trip.required > 100);
    if let Some(trip) = car.trip {
        let (km, required) = (trip.distance.0.ceil(), trip.required);
        text += &if needs_full_charge {
            format!(" завтра {km} км, одного заряда не хватит.")
        } else {
            format!(" завтра {km} км, с запасом нужно {required}% заряда.")
        };
    }
    for line in &car.lines {
        text += "\n• ";
        text += &sentence::about_car(*line, needs_full_charge, is_off(car));
    }
    text
}

fn is_off(car: &CarNews) -> bool {
    car.lines.iter().any(|line| matches!(line, Line::AutomationOff { .. }))
}

/// Says that the automation carries on, for the cars whose own lines do not say what it does.
fn closing(content: &NoticeContent) -> Option<String> {
    // If the only cars that the notice names are off, there may be no other car to speak of.
    let are_all_off = !content.cars.is_empty() && content.cars.iter().all(is_off);
    let is_held = content.plan_hold.is_some() && !are_all_off;
    let mut sentences = Vec::new();
    if is_held || content.cars.iter().any(|car| !car.lines.iter().any(says_what_automation_does)) {
        sentences.push(if content.cars.iter().any(is_off) {
            "Для остальных машин автоматика продолжает работать."
        } else {
            "Автоматика продолжает работать."
        });
    }
    let mut automated_lines =
        content.cars.iter().filter(|car| !is_off(car)).flat_map(|car| &car.lines);
    if is_held || automated_lines.any(invites_a_manual_limit) {
        sentences.push(
            "Если измените лимит вручную, автоматика выключится, пока оператор не включит её заново.",
        );
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn says_what_automation_does(line: &Line) -> bool {
    matches!(
        line,
        Line::Raised { .. }
            | Line::RaiseUnconfirmed { .. }
            | Line::NeverConfirmed { .. }
            | Line::EarlierEpochRaised { .. }
            | Line::AutomationOff { .. }
            | Line::LimitTooLow {
                obstacle: Obstacle::NotAtDailyLimit { .. } | Obstacle::AwaitingConfirmation,
                ..
            }
    )
}

/// Whether the line's advice, if followed, becomes an override.
fn invites_a_manual_limit(line: &Line) -> bool {
    match line {
        Line::LimitTooLow { obstacle, .. } => !matches!(obstacle, Obstacle::NotAtDailyLimit { .. }),
        Line::Unplanned { cause, .. } => *cause != Code::StateStale,
        Line::StillRaised { .. } | Line::PlugInTonight { .. } => true,
        _ => false,
    }
}
