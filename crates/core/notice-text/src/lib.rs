//! The evening's briefing as one Russian message. It says what the owner should do and promises
//! no charge. It never does I/O.

mod grammar;
mod name;
mod summary;

use charge_planner::{CarNews, Line, NoticeContent};
use charge_types::{limits, text};

use crate::grammar::{counted, date};

/// The message, at most 4,000 UTF-16 units. A fleet too long for that is summed up by kind.
pub fn render(content: &NoticeContent) -> String {
    let mut opening =
        format!("Вечер {}. Зарядка на завтра, {}.", date(content.day), date(content.day.next()));
    if content.plan_held {
        opening.push_str(
            "\n\nНе удалось спланировать завтрашние поездки. Если куда-то собираетесь, проверьте заряд и лимит сами.",
        );
    }
    let mut lines = content.cars.iter().flat_map(|car| &car.lines);
    let closing = match content.plan_held || lines.any(invites_a_manual_limit) {
        true => {
            "\n\nЕсли измените лимит вручную, я перестану им управлять, пока автоматику не включат заново."
        }
        false => "",
    };
    let message = |paragraphs: Vec<String>| {
        paragraphs.iter().fold(opening.clone(), |text, next| text + "\n\n" + next) + closing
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
    let (heading, goal) = match car.trip.map(|trip| (trip.distance.0.ceil(), trip.required)) {
        Some((km, required @ ..=100)) => {
            (format!(": завтра {km} км, с запасом нужно {required}% заряда."), "нужного")
        }
        Some((km, _)) => (format!(": завтра {km} км, одного заряда не хватит."), "полного"),
        None => (":".to_owned(), "нужного"),
    };
    car.lines.iter().fold(name::quoted(&car.name) + &heading, |text, line| {
        text + "\n• " + &sentence(*line, goal)
    })
}

/// Whether the line's advice, if followed, becomes an override of a car that is still automated.
fn invites_a_manual_limit(line: &Line) -> bool {
    matches!(line, Line::Held { .. } | Line::Unplanned | Line::StillRaised { .. })
}

/// No sentence has the car's name for its subject, since a name can be of any gender.
fn sentence(line: Line, goal: &str) -> String {
    let missing = |shortfall| format!("до {goal} заряда не хватает {shortfall}%");
    let set = |limit, target| {
        format!(
            "Сейчас стоит {limit}%: выставьте {target}% в приложении Tesla, а после поездки верните обычный лимит."
        )
    };
    let stopped = "Повторять её я не буду, и автоматика для этой машины остановлена.";
    match line {
        Line::Raised { to, baseline } => {
            format!("Лимит поднят до {to}%. После поездки верну обычный — {baseline}%.")
        }
        Line::RaiseUnconfirmed { to } => format!(
            "Команда установить лимит {to}% принята, но машина пока не подтвердила изменение. Проверьте лимит в приложении Tesla."
        ),
        Line::RaiseRefused { to, baseline } => format!(
            "Команда установить лимит {to}% отклонена. {stopped} Выставьте {to}% в приложении Tesla, а после поездки верните {baseline}%."
        ),
        Line::RaiseUncertain { to, baseline } => format!(
            "Неизвестно, сработала ли команда установить лимит {to}%. {stopped} Проверьте лимит в приложении Tesla, а после поездки верните {baseline}%."
        ),
        Line::Unplugged { shortfall } => {
            format!("Машина не подключена, а {}. Поставьте машину на зарядку.", missing(shortfall))
        }
        Line::NoPower { shortfall } => format!(
            "Кабель вставлен, но питания нет, а {}. Проверьте зарядную станцию.",
            missing(shortfall)
        ),
        Line::Stopped { shortfall } => format!(
            "Зарядка остановлена, а {}. Возобновите зарядку в приложении Tesla.",
            missing(shortfall)
        ),
        Line::TooLittle { departure } => {
            format!(
                "По прогнозу, к выезду будет лишь около {departure}% заряда. Заложите время на подзарядку."
            )
        }
        Line::Stops(stops) => {
            format!(
                "Запланируйте в пути как минимум {} для зарядки.",
                counted(stops as usize, ["остановку", "остановки", "остановок"])
            )
        }
        Line::Overridden { limit, target } => {
            format!("Лимит изменили без меня, поэтому я его не трогаю. {}", set(limit, target))
        }
        Line::Held { limit, target } => {
            format!("Изменить лимит автоматически не получается. {}", set(limit, target))
        }
        Line::Unplanned => {
            "Не удалось рассчитать заряд на завтрашнюю поездку. Проверьте заряд и лимит сами."
                .to_owned()
        }
        Line::StillRaised { limit, baseline } => format!(
            "Лимит всё ещё выше обычного: {limit}% вместо {baseline}%. Если запас больше не нужен, верните {baseline}% в приложении Tesla."
        ),
    }
}
