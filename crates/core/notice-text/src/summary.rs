//! A long fleet, summed up by kind of line.

use charge_planner::{CarNews, Line, Promise};

use crate::grammar::counted;
use crate::name;

/// The most names that a kind lists before it only counts.
pub(crate) const MOST_NAMES: usize = 10;

/// One paragraph for each kind of line, naming up to `names` cars. The urgent cars come first, and
/// so do their kinds.
pub(crate) fn by_kind(cars: &[CarNews], names: usize) -> Vec<String> {
    let mut groups = Vec::<(Wording, Vec<&str>)>::new();
    for car in cars {
        for wording in car.lines.iter().map(|line| wording(*line)) {
            match groups.iter_mut().find(|(known, _)| *known == wording) {
                Some((_, cars)) => cars.push(&car.name),
                None => groups.push((wording, vec![&car.name])),
            }
        }
    }
    let paragraph = |((news, advice), cars): (Wording, Vec<&str>)| {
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
type Wording = (&'static str, &'static str);

fn wording(line: Line) -> Wording {
    const CHECK_LIMIT: &str = "Проверьте лимит в приложении Tesla.";
    const UNPLUGGED: &str = "Заряда не хватает, а кабель не подключён";
    match line {
        Line::PlugIn { raise: Some(Promise::TooLate(_) | Promise::NoSignal(_)), .. } => {
            (UNPLUGGED, "Поставьте на зарядку и поднимите лимит сами.")
        }
        Line::PlugIn { .. } => (UNPLUGGED, "Поставьте на зарядку."),
        Line::RaiseFailed { .. } => ("Команда поднять лимит не прошла", CHECK_LIMIT),
        Line::LimitTooLow { .. } => {
            ("Для поездки лимит мал, а поднять его я не могу", "Поднимите его в приложении Tesla.")
        }
        Line::ScheduleLate { .. } | Line::ScheduleAimsLater { .. } => {
            ("Зарядка по расписанию не успеет к выезду", "Запустите её раньше.")
        }
        Line::NotCharging(_) => {
            ("Заряда не хватает, а зарядка не идёт", "Проверьте её, если она не ждёт расписания.")
        }
        Line::RaiseUnconfirmed { .. } | Line::NeverConfirmed { .. } => {
            ("Команда изменить лимит принята, но не подтверждена", CHECK_LIMIT)
        }
        Line::Unplanned { .. } => ("Не удалось рассчитать заряд", "Проверьте заряд и лимит сами."),
        Line::NotOurs => (
            "Заряда мало для поездки, которая за машиной не закреплена",
            "Позаботьтесь о нём сами.",
        ),
        Line::LeavesShort { is_tight: true, .. } => ("Заряда хватит впритык", "Запаса не будет."),
        Line::LeavesShort { .. } => {
            ("Заряда на поездку не хватит", "Запланируйте остановки для зарядки.")
        }
        Line::Raised { .. } => ("Лимит поднят", "После поездки верну обычный."),
        Line::SecondDriver { .. } => {
            ("Поездки пересекаются по времени", "Если поедете на другой, проверьте её заряд.")
        }
        Line::TripMoved { .. } => ("Поездка перенесена", "Лимит останется поднятым до неё."),
        Line::StillRaised { .. } | Line::EarlierEpochRaised { .. } => {
            ("Лимит всё ещё выше обычного", "Если запас больше не нужен, скажите оператору.")
        }
        Line::AutomationOff { .. } => {
            ("Автоматика выключена", "Следите за лимитом сами, пока оператор не включит её заново.")
        }
    }
}
