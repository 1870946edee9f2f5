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
            (listed, 0) => format!(" ({listed})"),
            (_, _) if names == 0 => String::new(),
            (listed, rest) => format!(" ({listed} и ещё {rest})"),
        };
        format!("• {news}: {}{which}. {advice}", counted(cars.len(), ["машина", "машины", "машин"]))
    };
    kinds.into_iter().map(paragraph).collect()
}

fn wording(line: Line) -> (&'static str, &'static str) {
    const CHECK_LIMIT: &str = "Проверьте лимит в приложении Tesla.";
    const SET_LIMIT: &str = "Выставьте лимит в приложении Tesla.";
    match line {
        Line::Unplugged { .. } => {
            ("Заряда не хватает, а кабель не подключён", "Поставьте на зарядку.")
        }
        Line::NoPower { .. } => ("Заряда не хватает, а питания нет", "Проверьте зарядную станцию."),
        Line::Stopped { .. } => {
            ("Заряда не хватает, а зарядка остановлена", "Возобновите зарядку в приложении Tesla.")
        }
        Line::TooLittle { .. } => {
            ("По прогнозу, к выезду заряда не хватит", "Заложите время на подзарядку.")
        }
        Line::RaiseRefused { .. } => ("Команда изменить лимит отклонена", SET_LIMIT),
        Line::RaiseUncertain { .. } => {
            ("Неизвестно, сработала ли команда изменить лимит", CHECK_LIMIT)
        }
        Line::RaiseUnconfirmed { .. } => {
            ("Команда изменить лимит принята, но пока не подтверждена", CHECK_LIMIT)
        }
        Line::Raised { .. } => ("Лимит поднят", "После поездки верну обычный."),
        Line::Overridden { .. } => {
            ("Лимит изменили без меня, и для поездки он слишком низкий", SET_LIMIT)
        }
        Line::Held { .. } => ("Изменить лимит автоматически не получается", SET_LIMIT),
        Line::Stops(_) => {
            ("Одного заряда на поездку не хватит", "Запланируйте остановки для зарядки.")
        }
        Line::Unplanned => ("Не удалось рассчитать заряд", "Проверьте заряд и лимит сами."),
        Line::StillRaised { .. } => {
            ("Лимит всё ещё выше обычного", "Если запас больше не нужен, верните обычный.")
        }
    }
}
