//! A car that stands: its cable, its schedule, what it gains and what it loses.

use charge_sim::{LoggedCharge, Plug};
use charge_types::Timestamp;
use chrono::{TimeDelta, Timelike};

use super::{Cable, Car, Fact, Future};
use crate::life::{Part, Schedule, Whim};
use crate::physics::Charger;

/// No charger offers less.
const LEAST_AMPS: f64 = 6.0;

/// What an owner does about a notice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Deeds {
    /// Plugs it in, where there is a charger, and sees that it starts.
    pub(crate) plugs_in: bool,
    /// Starts the charging of a car that is plugged in.
    pub(crate) starts_charging: bool,
    /// Sets this limit, if the car's is lower.
    pub(crate) sets_limit: Option<u32>,
}

impl Car<'_> {
    /// Its owner does these things at that time or, if the car is out then, once it is back.
    pub(crate) fn promise(&mut self, at: Timestamp, deeds: Deeds) {
        self.promised = Some((at, deeds));
    }

    /// Whether it has done its driving for the day, as far as its owner knows.
    pub(crate) fn is_parked_for_the_night(&self) -> bool {
        let is_between_legs = self.coming_leg().is_some_and(|leg| leg.part == Part::Later);
        self.progress.is_none() && !is_between_legs
    }

    /// The power that its cable offers.
    fn supply_kw(&self) -> f64 {
        match (self.cable, self.charger) {
            _ if self.future == Future::WithoutCharging => 0.0,
            (Cable::Live, Some(charger)) => charger.kw(),
            (Cable::Throttled(_), Some(charger)) => Charger { amps: LEAST_AMPS, ..charger }.kw(),
            _ => 0.0,
        }
    }

    /// The power that it draws while it charges.
    pub(crate) fn drawn_kw(&self) -> f64 {
        self.own.battery.charging(self.supply_kw(), self.level, self.celsius()).0
    }

    /// Stands until `end`, or until something is due.
    pub(super) fn stand(&mut self, end: Timestamp) {
        self.do_what_is_due();
        let due = [
            self.plugs_in_at,
            self.power_returns_at(),
            self.promised.map(|(at, _)| at),
            self.coming_leg().map(|leg| leg.start),
        ];
        let end = due.into_iter().flatten().filter(|at| *at > self.now).fold(end, Ord::min);
        let (battery, limit) = (&self.own.battery, f64::from(self.limit));
        let (hours, kw) = ((end - self.now).as_seconds_f64() / 3600.0, self.supply_kw());
        if kw > 0.0 && self.level < limit {
            let (since, _) = *self.charging_since.get_or_insert((self.now, self.level));
            let pace = battery.charging(kw, self.level, self.celsius()).1;
            let needed = TimeDelta::seconds(
                ((limit - self.level) / pace).min(24.0).mul_add(3600.0, 1.0) as i64,
            );
            self.level = (self.level + pace * hours).min(limit);
            if self.level >= limit {
                self.end_charge(end.min(self.now + needed).max(since), false);
            }
            self.busy_at = end;
        } else {
            self.end_charge(self.now, false);
            if battery.is_sentry_on(self.level, self.at.is_home()) {
                self.busy_at = end;
            }
            let least = if kw > 0.0 { limit } else { 0.0 };
            self.level = battery.after_rest(self.level, hours / 24.0, self.at.is_home()).max(least);
        }
        self.now = end;
    }

    fn power_returns_at(&self) -> Option<Timestamp> {
        match self.cable {
            Cable::Throttled(until) => Some(until),
            Cable::Dead { until, .. } => until,
            Cable::Out | Cable::Live => None,
        }
    }

    pub(super) fn end_charge(&mut self, end: Timestamp, is_fast: bool) {
        if let Some((start, level)) = self.charging_since.take() {
            let kwh = self.own.battery.kwh(self.level - level);
            self.facts.push(Fact::Charged(LoggedCharge { start, end, at: self.at, kwh, is_fast }));
        }
    }

    fn do_what_is_due(&mut self) {
        let now = self.now;
        if self.future != Future::Whole
            && self.coming_leg().is_some_and(|it| it.part == Part::Errand)
        {
            // An errand is a leg there and a leg back.
            self.next_leg += 2;
        }
        if self.plugs_in_at.take_if(|at| *at <= now).is_some() && self.cable == Cable::Out {
            self.connect(self.cable_on_schedule());
        }
        if self.power_returns_at().is_some_and(|at| at <= now) {
            self.connect(Cable::Live);
        }
        let is_back = self.is_parked_for_the_night();
        if let Some((_, deeds)) = self.promised.take_if(|(at, _)| *at <= now && is_back) {
            if deeds.plugs_in || (deeds.starts_charging && self.cable != Cable::Out) {
                self.connect(Cable::Live);
            }
            self.move_slider(self.limit.max(deeds.sets_limit.unwrap_or(0)));
            // Opening the app wakes the car.
            self.busy_at = now;
        }
    }

    fn connect(&mut self, cable: Cable) {
        if self.charger.is_some() {
            (self.cable, self.busy_at) = (cable, self.now);
        }
    }

    /// What a cable that is plugged in now will give.
    fn cable_on_schedule(&self) -> Cable {
        let hour_now = self.life.home.local(self.now).hour();
        let waits = |hour, shown, is_hidden_schedule| {
            let until = self.next_time(hour);
            let has_begun =
                hour_now < 6 && until - self.now > TimeDelta::hours(6) || hour == hour_now;
            if has_begun {
                Cable::Live
            } else {
                Cable::Dead { shown, until: Some(until), is_hidden_schedule }
            }
        };
        match self.life.habits.schedule {
            _ if !self.at.is_home() => Cable::Live,
            Schedule::Reported(hour) => waits(hour, Plug::Scheduled, false),
            Schedule::Hidden(hour, shown) => waits(hour, shown, true),
            Schedule::Shared if (17..21).contains(&hour_now) => {
                Cable::Throttled(self.next_time(21) + TimeDelta::minutes(30))
            }
            Schedule::Shared | Schedule::None => Cable::Live,
        }
    }

    /// When the home's clocks next show this hour.
    fn next_time(&self, hour: u32) -> Timestamp {
        let (home, today) = (self.life.home, self.life.home.day(self.now));
        let at = home.start(today, hour);
        if at > self.now { at } else { home.start(today.next(), hour) }
    }

    pub(super) fn meet_whims(&mut self) {
        while let Some(&(at, whim)) = self.own.whims.get(self.next_whim)
            && at <= self.now
            && self.future == Future::Whole
        {
            self.next_whim += 1;
            match whim {
                Whim::Slider(limit) => self.move_slider(limit),
                Whim::SliderBack => self.move_slider(self.usual_limit),
                Whim::SupplyCut(_) if self.cable == Cable::Out => continue,
                Whim::SupplyCut(shown) => {
                    let until = (shown == Plug::Scheduled).then(|| self.next_time(10));
                    self.connect(Cable::Dead { shown, until, is_hidden_schedule: false });
                }
            }
            self.disturbed_at = Some(self.now);
        }
    }
}
