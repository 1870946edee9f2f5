//! A car as it really is, and its owner's hands on it. A copy can be run ahead to see what would be.

mod parked;
mod road;

use charge_sim::{LoggedCharge, LoggedDrive, Plug, Spot};
use charge_types::Timestamp;
use chrono::TimeDelta;

use crate::life::{CarLife, Leg, Life, Part};
use crate::physics::Charger;
pub(crate) use parked::Deeds;
use road::Progress;

/// Short enough to follow the taper and the night's cold.
const LONGEST_STEP: TimeDelta = TimeDelta::minutes(15);
const FALLS_ASLEEP_AFTER: TimeDelta = TimeDelta::minutes(30);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cable {
    Out,
    /// It has all the power that the charger can give.
    Live,
    /// It has the least current until then.
    Throttled(Timestamp),
    /// It has no power, until a time or for good, and the car shows `shown`.
    Dead {
        shown: Plug,
        until: Option<Timestamp>,
        is_hidden_schedule: bool,
    },
}

/// A car as it begins an outing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Departure {
    pub(crate) day: usize,
    /// The displayed charge.
    pub(crate) level: f64,
    /// That, less what the cold hides.
    pub(crate) usable: f64,
    pub(crate) limit: u32,
    pub(crate) cable: Cable,
    /// When a whim or an errand last changed its prospects.
    pub(crate) disturbed_at: Option<Timestamp>,
}

/// Something that has happened to a car.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fact {
    Departed(Departure),
    Drove(LoggedDrive),
    Charged(LoggedCharge),
    /// The owner or a Supercharger changed its limit.
    LimitChanged,
}

/// Which of the things to come a car lives through.
#[derive(Clone, Copy, PartialEq)]
enum Future {
    Whole,
    /// No whim, no new errand, and no cable that nobody asked for.
    AsThingsStand,
    /// The same, and it gains no charge at all.
    WithoutCharging,
}

#[derive(Clone)]
pub(crate) struct Car<'a> {
    life: &'a Life,
    pub(crate) own: &'a CarLife,
    pub(crate) now: Timestamp,
    pub(crate) level: f64,
    pub(crate) limit: u32,
    /// The limit that its owner goes back to.
    usual_limit: u32,
    pub(crate) at: Spot,
    pub(crate) cable: Cable,
    /// The charger where it stands.
    pub(crate) charger: Option<Charger>,
    /// When it last ended a leg.
    pub(crate) parked_at: Timestamp,
    /// When it last did anything.
    pub(crate) busy_at: Timestamp,
    /// Its charge and its thermometer when it was last awake.
    pub(crate) last_report: (f64, f64),
    /// When its owner will plug it in unasked.
    pub(crate) plugs_in_at: Option<Timestamp>,
    /// What its owner is going to do about a notice, and when.
    promised: Option<(Timestamp, Deeds)>,
    disturbed_at: Option<Timestamp>,
    /// How far it has got, if it is on `next_leg`.
    progress: Option<Progress>,
    /// When and at what level the present charge began.
    charging_since: Option<(Timestamp, f64)>,
    next_leg: usize,
    next_whim: usize,
    future: Future,
    /// It begins no outing after this day.
    last_day: usize,
    /// What has happened since these were last taken.
    pub(crate) facts: Vec<Fact>,
}

impl<'a> Car<'a> {
    pub(crate) fn new(life: &'a Life, own: &'a CarLife, usual_limit: u32) -> Self {
        let (now, level) = (life.hour_of(0, 0), f64::from(usual_limit));
        Self {
            life,
            own,
            now,
            level,
            limit: usual_limit,
            usual_limit,
            at: Spot::default(),
            cable: Cable::Live,
            charger: Some(life.habits.charger),
            parked_at: now,
            busy_at: now,
            last_report: (level, life.weather.celsius(now)),
            plugs_in_at: None,
            promised: None,
            disturbed_at: None,
            progress: None,
            charging_since: None,
            next_leg: 0,
            next_whim: 0,
            future: Future::Whole,
            last_day: usize::MAX,
            facts: Vec::new(),
        }
    }

    pub(crate) fn advance(&mut self, to: Timestamp) {
        while self.now < to {
            let end = to.min(self.now + LONGEST_STEP);
            let was_awake = self.now < self.busy_at + FALLS_ASLEEP_AFTER;
            self.meet_whims();
            if self.progress.is_none() && self.coming_leg().is_some_and(|it| it.start <= self.now) {
                self.set_out();
            }
            match self.progress {
                Some(progress) => self.travel(progress, end),
                None => self.stand(end),
            }
            if was_awake || self.busy_at == self.now {
                self.last_report = (self.level, self.celsius());
            }
        }
    }

    /// The leg that it is on or will start next, if it will make it.
    fn coming_leg(&self) -> Option<&'a Leg> {
        let is_too_late = |leg: &Leg| matches!(leg.part, Part::Outing(day) if day > self.last_day);
        self.own.legs.get(self.next_leg).filter(|leg| !is_too_late(leg))
    }

    pub(crate) fn celsius(&self) -> f64 {
        self.life.weather.celsius(self.now)
    }

    fn usable(&self) -> f64 {
        (self.level - self.own.battery.hidden(self.celsius())).max(0.0)
    }

    /// Changes its limit, as a command or the owner's app does. That wakes it.
    pub(crate) fn set_limit(&mut self, limit: u32) {
        (self.limit, self.busy_at) = (limit, self.now);
    }

    /// The same, by anybody but the automation.
    pub(crate) fn move_slider(&mut self, limit: u32) {
        if self.limit != limit {
            self.set_limit(limit);
            self.facts.push(Fact::LimitChanged);
        }
    }

    /// A copy to which nothing unforeseen happens.
    pub(crate) fn as_things_stand(&self) -> Self {
        Self { future: Future::AsThingsStand, plugs_in_at: None, promised: None, ..self.clone() }
    }

    /// The same, and it gains no charge at all.
    pub(crate) fn without_charging(&self) -> Self {
        Self { future: Future::WithoutCharging, ..self.as_things_stand() }
    }

    /// The usable charge that it has at `start`, once `today`'s driving is done.
    pub(crate) fn leaves_with(mut self, today: usize, start: Timestamp) -> f64 {
        self.last_day = today;
        self.advance(start);
        self.usable()
    }
}
