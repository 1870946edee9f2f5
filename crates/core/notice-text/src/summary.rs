//! A long fleet, summed up by kind of line.

use std::collections::BTreeMap;

use charge_planner::{CarNews, Line};

use crate::grammar::counted;
use crate::name;

/// The most names that a kind lists before it only counts.
pub(crate) const MOST_NAMES: usize = 10;

/// One paragraph for each kind, those that need the owner first, naming up to `names` cars.
pub(crate) fn by_kind(cars: &[CarNews], names: usize) -> Vec<String> {
    let mut kinds = BTreeMap::<_, (Line, Vec<&str>)>::new();
    for car in cars {
        for line in &car.lines {
            kinds.entry(wording(*line)).or_insert((*line, Vec::new())).1.push(&car.name);
        }
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_by_key(|(_, (line, _))| *line);
    let paragraph = |((news, advice), (_, cars)): (_, (_, Vec<&str>))| {
        let listed: Vec<_> = cars.iter().take(names).map(|car| name::quoted(car)).collect();
        let which = match (listed.join(", "), cars.len() - listed.len()) {
            _ if names == 0 => String::new(),
            (listed, 0) => format!(" ({listed})"),
            (listed, rest) => format!(" ({listed} и ещё {rest})"),
        };
        format!("• {news}: {}{which}. {advice}", counted(cars.len(), ["машина", "машины", "машин"]))
    };
    kinds.into_iter().map(paragraph).collect()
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
        Line::PlugInByMidnight { .. } => (
            "Лимит подниму, только если подключите до полуночи",
            "Если позже, выставьте его в приложении Tesla.",
        ),
        Line::NoPower { .. } => ("Заряда не хватает, а питания нет", "Проверьте зарядную станцию."),
        Line::ChargingStopped { .. } | Line::NotResumed { .. } => {
            ("Заряда не хватает, а зарядка не идёт", START)
        }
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
        Line::Stops(_) => {
            ("Одного заряда на поездку не хватит", "Запланируйте остановки для зарядки.")
        }
        Line::Unplanned { .. } => ("Не удалось рассчитать заряд", "Проверьте заряд и лимит сами."),
        Line::StillRaised { .. } | Line::LeftRaised { .. } => {
            ("Лимит всё ещё выше обычного", "Если запас больше не нужен, верните обычный.")
        }
        Line::AutomationOff { .. } => {
            ("Автоматика выключена", "Следите за лимитом сами, пока оператор не включит её заново.")
        }
    }
}
