//! The full wording of each line. No sentence has the car's name for its subject, since a name can
//! be of any gender.

use charge_planner::{Line, Obstacle, OffCause};
use charge_types::{Code, Day, Limit};
use chrono::{NaiveDateTime, Timelike};

use crate::grammar::{counted, date};

/// The last poll of an evening may be this early, so nothing later can be promised.
const LAST_POLL: &str = "23:30";
const BY_HAND: &str = "Проверьте заряд и лимит сами.";

/// With `is_automation_off`, the sentence does not suggest that anything will be tried again.
pub(crate) fn about_car(line: Line, needs_full_charge: bool, is_automation_off: bool) -> String {
    let goal = if needs_full_charge { "полного" } else { "нужного" };
    let missing = |shortfall| format!("до {goal} заряда не хватает {shortfall}%");
    match line {
        Line::Raised { to, baseline } => {
            format!("Лимит поднят до {to}%. После поездки верну обычный — {baseline}%.")
        }
        Line::SecondDriver => {
            "Завтрашние поездки пересекаются по времени, и я посчитал их все на эту машину. Если в одну из них поедете на другой, проверьте её заряд сами.".to_owned()
        }
        Line::RaiseUnconfirmed { to, baseline } => format!(
            "Команда поднять лимит до {to}% принята, но машина пока этого не подтвердила. Проверьте лимит в приложении Tesla. Если подтверждение придёт, после поездки верну обычный — {baseline}%; если нет, верните его сами."
        ),
        Line::RaiseRefused { to, baseline } => format!(
            "Команда поднять лимит до {to}% отклонена. Выставьте {to}% в приложении Tesla, а после поездки верните обычный лимит — {baseline}%."
        ),
        Line::RaiseUncertain { to, baseline } => format!(
            "Неизвестно, сработала ли команда поднять лимит до {to}%. Проверьте в приложении Tesla, что стоит {to}%, а после поездки верните обычный лимит — {baseline}%."
        ),
        Line::Unplugged { shortfall } => {
            format!("Машина не подключена, а {}. Поставьте машину на зарядку.", missing(shortfall))
        }
        Line::PlugInTonight { target } => format!(
            "Если подключите до {LAST_POLL}, я подниму лимит до {target}%. Если позже, выставьте его в приложении Tesla сами."
        ),
        Line::PlugUnknown { shortfall } => format!(
            "Машина не сообщает, подключена ли она, а {}. Проверьте кабель.",
            missing(shortfall)
        ),
        Line::NoPower { shortfall } => format!(
            "Кабель вставлен, но питания нет, а {}. Проверьте зарядную станцию.",
            missing(shortfall)
        ),
        Line::ChargingStopped { shortfall } => format!(
            "Зарядка остановлена, а {}. Возможно, она ждёт расписания или сигнала энергокомпании, которых я не вижу. Если нет, возобновите её в приложении Tesla.",
            missing(shortfall)
        ),
        Line::ScheduledLate { shortfall, starts, departs } => format!(
            "Зарядка по расписанию начнётся только {} в {}, выезд — в {}, а {}. Запустите её раньше в приложении Tesla.",
            date(Day(starts.date())),
            clock(starts),
            clock(departs),
            missing(shortfall)
        ),
        Line::NotResumed { shortfall } => format!(
            "После повышения лимита зарядка пока не возобновилась, а {}. Проверьте в приложении Tesla, что она идёт.",
            missing(shortfall)
        ),
        Line::TooLittle { departure } => format!(
            "По прогнозу, к выезду будет лишь около {departure}% заряда. Заложите время на подзарядку."
        ),
        Line::ChargingStops(stops) => format!(
            "Запланируйте в пути как минимум {} для зарядки.",
            counted(stops as usize, ["остановку", "остановки", "остановок"])
        ),
        Line::LimitTooLow { limit, target, obstacle } => limit_too_low(limit, target, obstacle),
        Line::Unplanned { cause, km } => {
            let distance = km.map(|km| format!(" ({km} км)")).unwrap_or_default();
            let (why, advice) = cause_and_advice(cause);
            let advice = if is_automation_off { BY_HAND } else { advice };
            format!("Не удалось рассчитать заряд на завтрашнюю поездку{distance}: {why}. {advice}")
        }
        Line::StillRaised { limit, baseline } => {
            let why = if is_automation_off { "" } else { " Вернуть его автоматически пока не получилось." };
            format!(
                "Лимит всё ещё выше обычного: {limit}% вместо {baseline}%.{why} Если запас больше не нужен, выставьте {baseline}% в приложении Tesla."
            )
        }
        Line::NeverConfirmed { to, baseline } => format!(
            "Машина так и не подтвердила команду установить лимит {to}%, и пока подтверждения нет, я не управляю лимитом. Проверьте в приложении Tesla, что стоит обычный лимит — {baseline}%, и попросите оператора включить автоматику заново."
        ),
        Line::EarlierEpochRaised { limit, baseline } => format!(
            "После прошлой поездки лимит остался поднятым: {limit}%. Автоматику с тех пор включили заново, поэтому сам я его не верну. Выставьте обычный — {baseline}% — в приложении Tesla, и она продолжит работу."
        ),
        Line::AutomationOff { cause, baseline } => {
            let what_happened = match cause {
                OffCause::Override => "Лимит изменили без меня",
                OffCause::FailedRaise => "Повышение лимита не подтверждено",
                OffCause::FailedRestore => "Возврат обычного лимита не подтверждён",
            };
            format!(
                "{what_happened}, поэтому автоматика для этой машины выключена: пока следите за лимитом сами. Чтобы вернуть автоматику, выставьте обычный лимит — {baseline}% — и попросите оператора включить её заново."
            )
        }
    }
}

fn clock(time: NaiveDateTime) -> String {
    format!("{:02}:{:02}", time.hour(), time.minute())
}

fn limit_too_low(limit: Limit, target: Limit, obstacle: Obstacle) -> String {
    let set = format!("Сейчас стоит {limit}%: выставьте {target}% в приложении Tesla");
    let otherwise = format!(
        "Если перед сном лимит всё ещё будет {limit}%, выставьте {target}% в приложении Tesla."
    );
    match obstacle {
        Obstacle::AutomationOff => format!("Для поездки лимита не хватает. {set}."),
        Obstacle::NotAtDailyLimit { daily } => format!(
            "Сейчас стоит {limit}%, а не обычные {daily}%, поэтому я лимит не меняю. Верните {daily}% до {LAST_POLL}, и я подниму его сам. Или выставьте {target}% в приложении Tesla: автоматика продолжит работу, когда снова будет {daily}%."
        ),
        Obstacle::AwaitingConfirmation => format!(
            "Машина не подтвердила прошлую команду, и пока подтверждения нет, новых я не отправляю. Сейчас стоит, судя по всему, {limit}%: выставьте {target}% в приложении Tesla."
        ),
        Obstacle::PlugUnknown => format!(
            "Машина не сообщает, подключена ли она, поэтому лимит пока не поднят. Проверьте кабель. {otherwise}"
        ),
        Obstacle::Trouble => {
            format!("Поднять лимит пока не получается; буду пробовать до полуночи. {otherwise}")
        }
    }
}

/// The paragraph about a plan that is held as a whole.
pub(crate) fn plan_hold(cause: Code) -> String {
    let (why, _) = cause_and_advice(cause);
    format!(
        "Не удалось спланировать завтрашние поездки: {why}. Буду пробовать до полуночи. Если куда-то собираетесь, проверьте заряд и лимит сами."
    )
}

/// Why something could not be planned, and the gentlest thing that the owner can do about it.
fn cause_and_advice(cause: Code) -> (&'static str, &'static str) {
    const ADDRESS: &str = "Уточните адрес встречи в календаре или проверьте заряд и лимит сами.";
    match cause {
        Code::StateStale => (
            "данные о машине устарели",
            "Откройте приложение Tesla: машина проснётся, и я попробую снова. Если уже почти полночь, проверьте заряд сами.",
        ),
        Code::RouteUnknown => ("карты не нашли маршрут", ADDRESS),
        Code::RouteMismatch => ("карты, похоже, нашли не то место", ADDRESS),
        Code::CapacityUnknown => ("нет свежих данных о ёмкости батареи", BY_HAND),
        Code::ConsumptionUnknown => ("за последний месяц слишком мало данных о расходе", BY_HAND),
        Code::CalendarUnavailable => ("календарь не отвечает", BY_HAND),
        Code::MapsUnavailable => ("карты не отвечают", BY_HAND),
        Code::TessieUnavailable => ("Tessie не передаёт данные о машине", BY_HAND),
        Code::GatewayUnreachable | Code::GatewayDenied | Code::ProviderTimeout | Code::Deferred => {
            ("нет связи с нужными сервисами", BY_HAND)
        }
        Code::DriveBlockInvalid | Code::DriveBlocksConflict | Code::TooManyLegs => {
            ("в записях о поездках в календаре есть ошибка", BY_HAND)
        }
        Code::MappingConflict | Code::DriverUnmapped | Code::VehicleNotAdmitted => {
            ("непонятно, на какой машине вы поедете", BY_HAND)
        }
        _ => ("полученные данные не годятся для расчёта", BY_HAND),
    }
}
