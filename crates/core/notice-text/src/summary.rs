//! A long fleet, summed up by kind of line.

use std::collections::BTreeMap;

use charge_planner::{CarNews, Line};

use crate::grammar::counted;
use crate::name;

/// The most names that a kind lists before it only counts.
pub(crate) const MOST_NAMES: usize = 10;

/// The cars whose lines have the same short form, and one of those lines.
struct Group<'a> {
    line: Line,
    cars: Vec<&'a str>,
}

/// One paragraph for each kind of line, naming up to `names` cars.
pub(crate) fn by_kind(cars: &[CarNews], names: usize) -> Vec<String> {
    let mut groups = BTreeMap::<_, Group<'_>>::new();
    for car in cars {
        for line in &car.lines {
            let group =
                groups.entry(wording(*line)).or_insert(Group { line: *line, cars: Vec::new() });
            group.cars.push(&car.name);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| group.line);
    let paragraph = |Group { line, cars }| {
        let (news, advice) = wording(line);
        let listed: Vec<_> = cars.iter().take(names).map(|car| name::quoted(car)).collect();
        let which = match (listed.join(", "), cars.len() - listed.len()) {
            _ if names == 0 => String::new(),
            (listed, 0) => format!(" ({listed})"),
            (listed, rest) => format!(" ({listed} и ещё {rest})"),
        };
        format!("• {news}: {}{which}. {advice}", counted(cars.len(), ["машина", "машины", "машин"]))
    };
    groups.into_iter().map(paragraph).collect()
}

/// What happened, and what to do.
fn wording(line: Line) -> (&'static str, &'static str) {
    const CHECK_LIMIT: &str = "Проверьте лимит в приложении Tesla.";
    const SET_LIMIT: &str = "Выставьте лимит в приложении Tesla.";
    const START: &str = "Запустите зарядку в приложении Tesla.";
    match line {
        Line::Unplugged { .. } => {
            ("Заряда не хватает, а кабель не подключён", "Поставьте на зарядку.")
        }
        Line::PlugInTonight { .. } => (
            "Лимит подниму, только если подключите до 23:30",
            "Если позже, выставьте его в приложении Tesla.",
        ),
        Line::NoPower { .. } => ("Заряда не хватает, а питания нет", "Проверьте зарядную станцию."),
        Line::PlugUnknown { .. } => {
            ("Заряда не хватает, а подключение неизвестно", "Проверьте кабель.")
        }
        Line::ChargingStopped { .. } | Line::NotResumed { .. } => (
            "Заряда не хватает, а зарядка не идёт",
            "Если она не ждёт расписания или сигнала энергокомпании, запустите её в приложении Tesla.",
        ),
        Line::ScheduledLate { .. } => ("Зарядка по расписанию начнётся слишком поздно", START),
        Line::TooLittle { .. } => {
            ("По прогнозу, к выезду заряда не хватит", "Заложите время на подзарядку.")
        }
        Line::RaiseRefused { .. } => ("Команда поднять лимит отклонена", SET_LIMIT),
        Line::RaiseUncertain { .. } => {
            ("Неизвестно, сработала ли команда поднять лимит", CHECK_LIMIT)
        }
        Line::RaiseUnconfirmed { .. } | Line::NeverConfirmed { .. } => {
            ("Команда изменить лимит принята, но не подтверждена", CHECK_LIMIT)
        }
        Line::Raised { .. } => ("Лимит поднят", "После поездки верну обычный."),
        Line::SecondDriver => (
            "Одновременные поездки посчитаны на одну машину",
            "Если поедете на другой, проверьте её заряд.",
        ),
        Line::LimitTooLow { .. } => ("Для поездки лимит мал, а поднять его я не могу", SET_LIMIT),
        Line::ChargingStops(_) => {
            ("Одного заряда на поездку не хватит", "Запланируйте остановки для зарядки.")
        }
        Line::Unplanned { .. } => ("Не удалось рассчитать заряд", "Проверьте заряд и лимит сами."),
        Line::StillRaised { .. } | Line::EarlierEpochRaised { .. } => {
            ("Лимит всё ещё выше обычного", "Если запас больше не нужен, верните обычный.")
        }
        Line::AutomationOff { .. } => {
            ("Автоматика выключена", "Следите за лимитом сами, пока оператор не включит её заново.")
        }
    }
}
