//! The full wording of each line. No sentence has the car's name for its subject, since a name can
//! be of any gender.

use charge_planner::{
    CarNews, HomeTime, Line, NoCharge, Obstacle, OffCause, Promise, Reset, StillRaised,
};
use charge_types::{Code, Day, Limit};
use chrono::{NaiveDateTime, NaiveTime, Timelike};

use crate::grammar::date;

const BY_HAND: &str = "Проверьте заряд и лимит сами";
const TURNS_OFF: &str = "Ручная смена лимита выключит автоматику.";

/// Writes one car's sentences, and remembers the figures that they have given.
pub(crate) struct Writer<'a> {
    pub(crate) car: &'a CarNews,
    today: Day,
    told: Vec<u32>,
    /// The limit that a sentence has named last, which a later one may call "this limit".
    pub(crate) told_limit: Option<u32>,
    /// The charge at departure, once a sentence has given it.
    pub(crate) told_charge: Option<u32>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(car: &'a CarNews, today: Day) -> Self {
        Self { car, today, told: Vec::new(), told_limit: None, told_charge: None }
    }

    fn has_told(&self, percent: u32) -> bool {
        self.told.contains(&percent)
    }

    pub(crate) fn percent(&mut self, percent: u32) -> String {
        self.told.push(percent);
        format!("{percent}%")
    }

    pub(crate) fn limit(&mut self, limit: Limit) -> String {
        self.told_limit = Some(limit.get());
        self.percent(limit.get())
    }

    /// A time tonight or tomorrow, or any later one with its date.
    pub(crate) fn time(&self, at: NaiveDateTime) -> String {
        let (time, day) = (format!("в {}", clock(at.time())), Day(at.date()));
        if day > self.today.next() { format!("{} {time}", date(day)) } else { time }
    }

    /// The daily limit, with its figure unless that stands in the paragraph already.
    fn usual(&mut self, baseline: Limit) -> String {
        if self.has_told(baseline.get()) {
            "обычный лимит".to_owned()
        } else {
            format!("обычный лимит {}", self.percent(baseline.get()))
        }
    }

    pub(crate) fn line(&mut self, line: Line) -> String {
        match line {
            Line::PlugIn { lacks, raise } => self.plug_in(lacks, raise),
            Line::RaiseFailed { to, is_refused, set } => self.raise_failed(to, is_refused, set),
            Line::LimitTooLow { target, obstacle } => self.limit_too_low(target, obstacle),
            Line::ScheduleLate { starts } => format!(
                "Запустите зарядку раньше: по расписанию она начнётся только {}.",
                self.time(starts)
            ),
            Line::ScheduleAimsLater { ready_by } => format!(
                "Запустите зарядку раньше: по расписанию она закончится только {}.",
                self.time(ready_by)
            ),
            Line::NotCharging(how) => not_charging(how),
            Line::RaiseUnconfirmed { to, baseline } => format!(
                "Проверьте в приложении Tesla, что лимит поднят до {}: машина этого пока не подтвердила. Если подтвердит, после поездки верну {}.",
                self.limit(to),
                self.usual(baseline)
            ),
            Line::Unplanned { cause, km, can_retry } => {
                let distance = km.map(|km| format!(" ({km} км)")).unwrap_or_default();
                let advice = if can_retry { gentlest_advice(cause) } else { BY_HAND };
                format!("{advice}. Не удалось рассчитать завтрашнюю поездку{distance}: {}.", why(cause))
            }
            Line::NotOurs => "Позаботьтесь о заряде сами: завтрашняя поездка начинается там, где стоит эта машина, но за ней не закреплена, и её лимит я не меняю.".to_owned(),
            Line::LeavesShort { with, stops, is_tight, remedy } => {
                self.leaves_short(with, stops, is_tight, remedy)
            }
            Line::Raised { to, baseline } => {
                let is_required = self.car.trip.is_some_and(|trip| trip.required == to.get());
                let to = match (self.has_told(to.get()), is_required) {
                    (true, true) => " до нужного".to_owned(),
                    (true, false) => String::new(),
                    (false, _) => format!(" до {}", self.limit(to)),
                };
                format!("Лимит поднят{to}. После поездки верну {}.", self.usual(baseline).replace(" лимит ", " — "))
            }
            Line::SecondDriver { is_counted: false } => "Поездки пересекаются по времени, и на эту машину я посчитал ту, что длиннее. Проверьте заряд другой машины.".to_owned(),
            Line::SecondDriver { .. } => "Поездки пересекаются по времени, и я посчитал их все на эту машину. Если поедете и на другой, проверьте её заряд.".to_owned(),
            Line::TripMoved { to, limit } => {
                let limit = if self.has_told(limit.get()) { "поднятым".to_owned() } else { self.limit(limit) };
                format!("Поездка перенесена на {}, и до тех пор лимит останется {limit}.", date(to))
            }
            Line::StillRaised { limit, baseline, why } => self.still_raised(limit, baseline, why),
            Line::NeverConfirmed { baseline } => format!(
                "Машина так и не подтвердила мою команду, и автоматика ждёт. Когда запас станет не нужен, проверьте, что стоит {}, и попросите оператора включить её заново.",
                self.usual(baseline)
            ),
            Line::EarlierEpochRaised { limit, baseline } => format!(
                "Когда запас станет не нужен, верните {}: автоматика ждёт этого. С прошлой поездки остался {}, и после нового включения сам я его не сниму.",
                self.usual(baseline),
                self.limit(limit)
            ),
            Line::AutomationOff { cause, baseline, reset } => self.automation_off(cause, baseline, reset),
        }
    }

    fn plug_in(&mut self, lacks: u32, raise: Option<Promise>) -> String {
        let required =
            self.car.trip.map_or(0, |trip| trip.whole.map_or(trip.required, |it| it.required));
        let goal = if required > 100 { "до полной батареи " } else { "" };
        let ask = format!("Поставьте машину на зарядку: {goal}не хватает {lacks}%.");
        match raise {
            None => ask,
            Some(Promise::WillRaise) => format!("{ask} Лимит подниму сам, не меняйте его."),
            Some(Promise::IfPluggedInTonight) => {
                format!("{ask} Если успеете до {}, лимит подниму сам, не меняйте его.", last_poll())
            }
            Some(Promise::TooLate(target)) => format!(
                "{ask} Выставьте лимит {}: сегодня я уже не успею. {TURNS_OFF}",
                self.limit(target)
            ),
            Some(Promise::NoSignal(target)) => format!(
                "{ask} Она не на связи; если так и будет, выставьте лимит {} на её экране. {TURNS_OFF}",
                self.limit(target)
            ),
        }
    }

    fn raise_failed(&mut self, to: Limit, is_refused: bool, set: Option<Limit>) -> String {
        match (set, is_refused) {
            (Some(set), true) => format!(
                "Выставьте лимит {} в приложении Tesla: моя команда отклонена.",
                self.limit(set)
            ),
            (Some(set), false) => format!(
                "Выставьте лимит {} в приложении Tesla, если он ниже: неизвестно, сработала ли моя команда.",
                self.limit(set)
            ),
            (None, true) => format!("Моя команда поднять лимит до {} отклонена.", self.limit(to)),
            (None, false) => {
                format!("На мою команду поднять лимит до {} не пришёл ответ.", self.limit(to))
            }
        }
    }

    fn limit_too_low(&mut self, target: Limit, obstacle: Obstacle) -> String {
        let set = format!("лимит {} в приложении Tesla", self.limit(target));
        match obstacle {
            Obstacle::AutomationOff => format!("Выставьте {set}: нынешнего не хватит."),
            Obstacle::NotAtDailyLimit { daily } => format!(
                "Выставьте {set}: сам я его не меняю, пока не стоит {}. Верните его после поездки, и автоматика заработает.",
                self.usual(daily)
            ),
            Obstacle::AwaitingConfirmation => format!(
                "Выставьте {set}: машина не подтвердила прошлую команду, и новых я не отправляю. {TURNS_OFF}"
            ),
            Obstacle::PlugUnknown { can_retry: true } => format!(
                "Проверьте кабель: машина не сообщает, подключена ли она. Если и потом лимит не поднимется, выставьте {set}. {TURNS_OFF}"
            ),
            Obstacle::PlugUnknown { .. } => format!(
                "Проверьте кабель и выставьте {set}: машина не сообщает, подключена ли она. {TURNS_OFF}"
            ),
            Obstacle::Trouble { can_retry: true } => format!(
                "Перед сном выставьте {set}, если он ниже: у меня пока не получается, но я пробую дальше. {TURNS_OFF}"
            ),
            Obstacle::Trouble { .. } => {
                format!("Выставьте {set}: у меня не получилось. {TURNS_OFF}")
            }
        }
    }

    fn still_raised(&mut self, limit: Limit, baseline: Limit, why: StillRaised) -> String {
        let figure = if self.has_told(limit.get()) {
            String::new()
        } else {
            format!(": {}", self.limit(limit))
        };
        let news = format!("Лимит всё ещё выше обычного{figure}.");
        match why {
            StillRaised::AutomationOff => news,
            StillRaised::Away => format!(
                "{news} Верну {}, когда увижу машину дома. Если она уже дома, скажите оператору.",
                self.usual(baseline)
            ),
            StillRaised::Trouble => format!(
                "{news} Вернуть {} у меня не получается: скажите об этом оператору.",
                self.usual(baseline)
            ),
        }
    }

    fn automation_off(&mut self, cause: OffCause, baseline: Limit, reset: Reset) -> String {
        let is_cause_told =
            self.car.lines.iter().any(|line| matches!(line, Line::RaiseFailed { .. }));
        let cause = match cause {
            OffCause::Override => ": лимит изменили без меня",
            OffCause::FailedRaise if is_cause_told => "",
            OffCause::FailedRaise => ": повышение лимита не подтвердилось",
            OffCause::FailedRestore => ": возврат лимита не подтвердился",
        };
        let usual = self.usual(baseline);
        let way_back = match reset {
            Reset::Done => format!("Сейчас стоит {usual}; попросите оператора включить её."),
            Reset::Now => format!("Выставьте {usual} и попросите оператора включить её."),
            Reset::Later => {
                format!(
                    "Когда запас станет не нужен, верните {usual} и попросите оператора включить её."
                )
            }
        };
        format!("Автоматика выключена{cause}. {way_back}")
    }
}

pub(crate) fn last_poll() -> String {
    clock(HomeTime::LAST_POLL)
}

fn clock(time: NaiveTime) -> String {
    format!("{:02}:{:02}", time.hour(), time.minute())
}

fn not_charging(how: NoCharge) -> String {
    const SCHEDULE: &str = "Возможно, её откладывает расписание машины, станции или энергокомпании, которого я не вижу.";
    match how {
        NoCharge::NoPower => {
            format!("Проверьте зарядку: кабель вставлен, но питания нет. {SCHEDULE}")
        }
        NoCharge::Stopped => format!("Проверьте зарядку: она остановлена. {SCHEDULE}"),
        NoCharge::NotResumed => {
            format!("Проверьте зарядку: она не возобновилась, хотя лимит не достигнут. {SCHEDULE}")
        }
        NoCharge::PlugUnknown => {
            "Проверьте кабель: машина не сообщает, подключена ли она.".to_owned()
        }
    }
}

/// The paragraph about a plan that is held as a whole.
pub(crate) fn plan_hold(cause: Code) -> String {
    format!(
        "Если завтра куда-то едете, проверьте заряд сами. Не удалось спланировать поездки: {}. {TURNS_OFF}",
        why(cause)
    )
}

/// What the owner can do about a drive that could not be planned, while another poll is to come.
fn gentlest_advice(cause: Code) -> &'static str {
    match cause {
        Code::StateStale => "Откройте приложение Tesla: машина проснётся, и я попробую снова",
        Code::RouteUnknown | Code::RouteMismatch => {
            "Уточните адрес в календаре или проверьте заряд сами"
        }
        _ => BY_HAND,
    }
}

/// Why something could not be planned.
fn why(cause: Code) -> &'static str {
    match cause {
        Code::StateStale => "данные о машине устарели",
        Code::RouteUnknown => "карты не нашли маршрут",
        Code::RouteMismatch => "карты, похоже, нашли не то место",
        Code::CapacityUnknown => "нет свежих данных о ёмкости батареи",
        Code::ConsumptionUnknown => "за последний месяц слишком мало данных о расходе",
        Code::CalendarUnavailable => "календарь не отвечает",
        Code::MapsUnavailable => "карты не отвечают",
        Code::TessieUnavailable => "Tessie не передаёт данные о машине",
        Code::ClockWrong => "часы на сервере идут неверно",
        Code::GatewayUnreachable | Code::GatewayDenied | Code::ProviderTimeout | Code::Deferred => {
            "нет связи с нужными сервисами"
        }
        Code::DriveBlockInvalid | Code::DriveBlocksConflict | Code::TooManyLegs => {
            "в записях о поездках в календаре есть ошибка"
        }
        Code::MappingConflict | Code::DriverUnmapped | Code::VehicleNotAdmitted => {
            "непонятно, на какой машине вы поедете"
        }
        _ => "полученные данные не годятся для расчёта",
    }
}
