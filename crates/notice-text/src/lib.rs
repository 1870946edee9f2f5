//! The evening's briefing as one Russian message. It says what the owner should do and promises
//! no charge. It never does I/O.

mod grammar;
mod name;
mod summary;

use charge_planner::{Briefing, CarNews, Line};
use charge_types::{limits, text};

use crate::grammar::{counted, date};

/// The message, at most 4,000 UTF-16 units. A fleet too long for that is summed up by kind.
pub fn render(briefing: &Briefing) -> String {
    let mut opening =
        format!("Вечер {}. Зарядка на завтра, {}.", date(briefing.day), date(briefing.day.next()));
    if briefing.plan_held {
        opening.push_str(
            "\n\nНе удалось спланировать завтрашние поездки. Если куда-то собираетесь, проверьте заряд и лимит сами.",
        );
    }
    let message = |paragraphs: Vec<String>| {
        paragraphs.iter().fold(opening.clone(), |text, next| text + "\n\n" + next)
    };
    let mut text = message(briefing.cars.iter().map(paragraph).collect());
    for names in (0..=summary::MOST_NAMES).rev() {
        if text::units(&text) <= limits::NOTICE_UNITS {
            break;
        }
        text = message(summary::by_kind(&briefing.cars, names));
    }
    text
}

fn paragraph(car: &CarNews) -> String {
    let heading = match car.trip.map(|trip| (trip.distance.0.ceil(), trip.required)) {
        Some((km, required @ ..=100)) => format!(": завтра {km} км, нужно {required}% заряда."),
        Some((km, _)) => format!(": завтра {km} км, одного заряда не хватит."),
        None => ":".to_owned(),
    };
    car.lines
        .iter()
        .fold(name::quoted(&car.name) + &heading, |text, line| text + "\n• " + &sentence(*line))
}

/// No sentence has the car's name for its subject, since a name can be of any gender.
fn sentence(line: Line) -> String {
    match line {
        Line::Raised { to, baseline } => {
            format!("Лимит поднят до {to}%. После поездки верну обычный — {baseline}%.")
        }
        Line::RaiseUnconfirmed { to } => {
            format!(
                "Запрос на лимит {to}% принят, но машина его пока не подтвердила. Проверьте лимит в приложении Tesla."
            )
        }
        Line::RaiseRefused { to, baseline } => format!(
            "Команда установить лимит {to}% отклонена, и повторять её я не буду. Выставьте лимит в приложении Tesla, а после поездки верните {baseline}%."
        ),
        Line::RaiseUncertain { to, baseline } => format!(
            "Неизвестно, сработала ли команда установить лимит {to}%, и повторять её я не буду. Проверьте лимит в приложении Tesla, а после поездки верните {baseline}%."
        ),
        Line::Unplugged { shortfall } => {
            format!(
                "Машина не подключена, а на поездку не хватает {shortfall}% заряда. Поставьте её на зарядку."
            )
        }
        Line::NoPower { shortfall } => format!(
            "Кабель вставлен, но питания нет, а на поездку не хватает {shortfall}% заряда. Проверьте зарядную станцию."
        ),
        Line::Stopped { shortfall } => format!(
            "Зарядка остановлена, а на поездку не хватает {shortfall}% заряда. Запустите её в приложении Tesla."
        ),
        Line::TooLittle { departure } => {
            format!(
                "По прогнозу, к выезду будет лишь около {departure}%. Заложите время на подзарядку."
            )
        }
        Line::Stops(stops) => {
            format!(
                "Запланируйте в пути как минимум {} для зарядки.",
                counted(stops as usize, ["остановку", "остановки", "остановок"])
            )
        }
        Line::Overridden { limit, target } => format!(
            "Лимит меняли вручную, поэтому я его не трогаю. Сейчас стоит {limit}%; для поездки выставьте {target}% в приложении Tesla."
        ),
        Line::Held { limit, target } => format!(
            "Изменить лимит автоматически не получается. Сейчас стоит {limit}%; для поездки выставьте {target}% в приложении Tesla."
        ),
        Line::Unplanned => {
            "Не удалось рассчитать заряд на завтрашнюю поездку. Проверьте заряд и лимит сами."
                .to_owned()
        }
        Line::StillRaised { limit, baseline } => format!(
            "Лимит всё ещё выше обычного: {limit}% вместо {baseline}%. Если запас больше не нужен, верните {baseline}% в приложении Tesla."
        ),
    }
}
