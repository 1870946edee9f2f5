//! The sentences about a trip: its figures, and the stops that it takes.

use charge_planner::{Charge, Leaving, Remedy, TripNews};
use charge_types::Limit;

use crate::grammar::{counted, date};
use crate::sentence::{Writer, last_poll};

const FULL: u32 = 100;

impl Writer<'_> {
    /// When the car leaves, what it needs and what it will have.
    pub(crate) fn trip(&mut self, trip: TripNews) -> String {
        let km = whole_km(trip.distance.0);
        let mut text = match trip.departs {
            Some(departs) => format!("Выезд {}, {km} км", self.time(departs)),
            None => format!("Завтра {km} км, время выезда неизвестно"),
        };
        text += &format!(": {}", self.need(trip.required));
        let (Charge::Expected(charge) | Charge::OnHand(charge)) = trip.charge;
        let needed = trip.whole.map_or(trip.required, |whole| whole.required);
        match trip.charge {
            _ if self.told_charge == Some(charge) => {}
            Charge::Expected(_) if charge == trip.required => {
                text += ", по прогнозу столько и будет"
            }
            Charge::Expected(FULL) => text += ", по прогнозу батарея будет полной",
            Charge::Expected(_) => text += &format!(", по прогнозу будет {}", self.percent(charge)),
            Charge::OnHand(_) if charge >= needed => text += ", заряда уже хватает",
            Charge::OnHand(_) if charge == trip.required => text += ", столько и есть",
            Charge::OnHand(_) => text += &format!(", без зарядки будет {}", self.percent(charge)),
        }
        if let Some(whole) = trip.whole {
            let span = match whole.ends {
                Some(day) => format!("Вся поездка, до {},", date(day)),
                None => "С обратной дорогой".to_owned(),
            };
            text += &format!(". {span} — {} км", whole_km(whole.distance.0));
            if trip.required <= FULL && whole.required > trip.required {
                text += &format!(": {}", self.need(whole.required));
            }
        }
        if trip.is_way_back_unknown {
            text += ". Обратную дорогу рассчитать не удалось";
        }
        text + "."
    }

    fn need(&mut self, required: u32) -> String {
        if required > FULL {
            "одного заряда мало".to_owned()
        } else if self.told_charge == Some(required) {
            "на это заряда хватит".to_owned()
        } else if self.told_limit == Some(required) {
            "нужен заряд до этого лимита".to_owned()
        } else {
            format!("нужно {}", self.percent(required))
        }
    }

    pub(crate) fn leaves_short(
        &mut self,
        with: Leaving,
        stops: u32,
        is_tight: bool,
        remedy: Option<Remedy>,
    ) -> String {
        let is_several_days = self.car.trip.is_some_and(|trip| trip.whole.is_some());
        let unless = if is_several_days {
            ", если не зарядитесь на месте"
        } else {
            ""
        };
        let verdict = if is_tight {
            format!("Заряда хватит впритык, без запаса{unless}")
        } else {
            let stops = counted(stops as usize, ["остановку", "остановки", "остановок"]);
            format!("Запланируйте {stops} для зарядки{unless}")
        };
        let leaving = self.leaving(with);
        let remedy = remedy.map(|remedy| format!(" {}", self.remedy(remedy, is_tight)));
        format!("{verdict}{leaving}.{}", remedy.unwrap_or_default())
    }

    fn leaving(&mut self, with: Leaving) -> String {
        let (Leaving::Expected(charge)
        | Leaving::AtMost(charge)
        | Leaving::AtMostAtRate { percent: charge, .. }) = with;
        let is_the_limit = self.told_limit == Some(charge);
        self.told_charge = Some(charge);
        match with {
            _ if charge >= FULL => ", даже при выезде с полной батареей".to_owned(),
            _ if is_the_limit => ", даже при заряде до этого лимита".to_owned(),
            Leaving::Expected(_) => format!(": к выезду будет около {}", self.percent(charge)),
            Leaving::AtMost(_) => format!(": к выезду будет не больше {}", self.percent(charge)),
            Leaving::AtMostAtRate { rate, from, from_now, .. } => {
                let kw = ((rate.0 * 10.0).round() / 10.0).to_string().replace('.', ",");
                let condition =
                    if from.is_some() { "по расписанию, даже" } else { "даже" };
                let most = self.percent(charge);
                let from_now =
                    from_now.map(|most| format!(", а если начать сейчас — {}", self.percent(most)));
                format!(
                    ": {condition} при {kw} кВт к выезду будет не больше {most}{}",
                    from_now.unwrap_or_default()
                )
            }
        }
    }

    fn remedy(&mut self, remedy: Remedy, is_tight: bool) -> String {
        let would = |saves_all| match (is_tight, saves_all) {
            (true, _) => "даст запас",
            (false, true) => "избавит от этого",
            (false, false) => "сократит число остановок",
        };
        match remedy {
            Remedy::HigherLimit { saves_all, turns_off: true } => format!(
                "Лимит повыше {}, но я поднимаю его только под завтрашний путь, а ручная смена выключит автоматику.",
                would(saves_all)
            ),
            Remedy::HigherLimit { saves_all, .. } => format!("Лимит повыше {}.", would(saves_all)),
            Remedy::ChargeHere { limit, saves_all, needs_raise } => {
                let up_to = match limit {
                    Limit::FULL => "до полной батареи".to_owned(),
                    _ if self.told_limit == Some(limit.get()) => "до этого лимита".to_owned(),
                    _ => format!("до лимита {}", self.limit(limit)),
                };
                let promise =
                    format!(": если кабель будет вставлен до {}, лимит подниму сам", last_poll());
                format!(
                    "Ночь на зарядке {up_to} {}{}.",
                    would(saves_all),
                    if needs_raise { &promise } else { "" }
                )
            }
        }
    }
}

fn whole_km(km: f64) -> f64 {
    km.round().max(1.0)
}
