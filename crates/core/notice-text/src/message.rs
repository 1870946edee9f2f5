//! The whole message.

use charge_planner::NoticeContent;
use charge_types::{limits, text};

use crate::grammar::date;
use crate::paragraph::paragraph;
use crate::{sentence, summary};

/// The message, at most 4,000 UTF-16 units. A fleet too long for that is summed up by kind.
pub fn render(content: &NoticeContent) -> String {
    let (today, tomorrow) = (date(content.day), date(content.day.next()));
    let opening = format!("Вечер {today}. Зарядка на завтра, {tomorrow}.");
    let message = |cars: Vec<String>| {
        let mut paragraphs = vec![opening.clone()];
        paragraphs.extend(content.plan_hold.map(sentence::plan_hold));
        paragraphs.extend(cars);
        paragraphs.join("\n\n")
    };
    let mut text = message(content.cars.iter().map(|car| paragraph(car, content.day)).collect());
    for names in (0..=summary::MOST_NAMES).rev() {
        if text::units(&text) <= limits::NOTICE_UNITS {
            break;
        }
        text = message(summary::by_kind(&content.cars, names));
    }
    text
}
