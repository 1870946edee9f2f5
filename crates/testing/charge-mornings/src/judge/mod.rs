//! The judge. It is told what happens to the car and what the owner reads, and of the product it
//! knows only the settings that the owner chose.

mod alarm;
mod morning;
mod yardstick;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use charge_sim::{Car, Drive, Plug, Said};
use charge_types::{HomeZone, Timestamp};
use serde_json::Value;

use crate::habits::Habits;
use crate::score::Score;
use yardstick::Yardstick;

/// One day's driving, and what the calendar showed of it.
#[derive(Clone, Debug)]
pub(crate) struct Outing {
    /// Empty for a trip that was cancelled.
    pub(crate) drives: Vec<Drive>,
    /// The distance that its blocks show or imply.
    pub(crate) shown_km: f64,
    /// Whether Maps can find its places.
    pub(crate) is_routable: bool,
    pub(crate) booked_at: Timestamp,
    pub(crate) cancelled_at: Option<Timestamp>,
}

impl Outing {
    pub(crate) fn is_all_shown(&self) -> bool {
        self.shown_km + 1.0 >= self.drives.iter().map(Drive::km).sum()
    }

    fn kwh(&self) -> f64 {
        self.drives.iter().map(|drive| drive.kwh).sum()
    }
}

/// What happened on one evening.
#[derive(Clone, Debug, Default)]
struct Evening {
    /// The last poll that could have told the owner something.
    last_poll: Option<Timestamp>,
    /// Whether the car was plugged in at that poll.
    was_plugged_in: bool,
    notice: Option<Notice>,
    was_notice_lost: bool,
    was_raised: bool,
}

#[derive(Clone, Debug)]
struct Notice {
    at: Timestamp,
    said: BTreeSet<Said>,
    was_false: bool,
}

pub(crate) struct Judge {
    pub(crate) score: Score,
    seed: u64,
    home: HomeZone,
    habits: Habits,
    yardstick: Yardstick,
    /// The first morning after the enrollment.
    first_day: usize,
    outings: BTreeMap<usize, Outing>,
    evenings: BTreeMap<usize, Evening>,
    /// The drives of the outing or errand that began last, and the day of the last outing.
    present_drives: Vec<Drive>,
    last_morning: usize,
    /// When something last happened that no calendar could foretell.
    surprised_at: Timestamp,
    /// When the owner will next plug in on getting out of the car.
    plugs_in_at: Timestamp,
    /// When the latest outage of a provider began and ends.
    outage: Range<Timestamp>,
    /// Whether the car's limit is one that the automation raised.
    is_raised: bool,
    /// Whether anything since the enrollment obliges the automation to stop.
    has_cause_to_stop: bool,
    is_stopped: bool,
    last_look: Option<Timestamp>,
}

impl Judge {
    pub(crate) fn new(seed: u64, habits: Habits, capacity_kwh: f64, home: HomeZone) -> Self {
        let never = Timestamp::UNIX_EPOCH;
        Self {
            score: Score::default(),
            seed,
            home,
            habits,
            yardstick: Yardstick::new(capacity_kwh),
            first_day: usize::MAX,
            outings: BTreeMap::new(),
            evenings: BTreeMap::new(),
            present_drives: Vec::new(),
            last_morning: 0,
            surprised_at: never,
            plugs_in_at: never,
            outage: never..never,
            is_raised: false,
            has_cause_to_stop: false,
            is_stopped: false,
            last_look: None,
        }
    }

    /// Starts judging from a day, by the allowances and the reserve of this enrollment.
    pub(crate) fn start_judging(&mut self, first_day: usize, enrollment: &Value) {
        let setting = |name: &str| enrollment[name].as_f64().unwrap();
        self.first_day = first_day;
        self.yardstick.allowances =
            setting("cold_buffer_fraction") + setting("highway_buffer_fraction");
        self.yardstick.reserve = setting("reserve_percent");
    }

    pub(crate) fn expect(&mut self, day: usize, outing: Outing) {
        self.outings.insert(day, outing);
    }

    /// Whether the car has set out on that day's outing, or has none.
    pub(crate) fn has_left_on(&self, day: usize) -> bool {
        self.last_morning == day || self.outings.get(&day).is_none_or(|it| it.drives.is_empty())
    }

    pub(crate) fn driven(&mut self, drives: &[Drive], day: usize) {
        self.present_drives = drives.to_vec();
        self.yardstick.add(day, drives);
    }

    pub(crate) fn will_plug_in(&mut self, at: Timestamp) {
        self.plugs_in_at = at;
    }

    pub(crate) fn surprise(&mut self, at: Timestamp) {
        self.surprised_at = self.surprised_at.max(at);
    }

    pub(crate) fn providers_are_down(&mut self, from: Timestamp, until: Timestamp) {
        self.outage = from..until;
    }

    pub(crate) fn limit_was_changed(&mut self, at: Timestamp) {
        (self.has_cause_to_stop, self.is_raised) = (true, false);
        self.surprise(at);
    }

    pub(crate) fn command_failed(&mut self, at: Timestamp) {
        self.has_cause_to_stop = true;
        self.surprise(at);
    }

    pub(crate) fn polled(&mut self, day: usize, car: &Car, at: Timestamp, has_outbox: bool) {
        if has_outbox {
            let evening = self.evenings.entry(day).or_default();
            (evening.last_poll, evening.was_plugged_in) = (Some(at), car.plug != Plug::Out);
        }
    }

    pub(crate) fn notice_was_lost(&mut self, day: usize) {
        self.evenings.entry(day).or_default().was_notice_lost = true;
    }

    /// The automation has changed the car's limit.
    pub(crate) fn commanded(&mut self, day: usize, is_raise: bool) {
        self.is_raised = is_raise;
        let evening = self.evenings.entry(day).or_default();
        if is_raise && !std::mem::replace(&mut evening.was_raised, true) {
            self.score.raises += 1;
            self.score.needless_raises += u32::from(!self.needs_more_than_daily_limit(day + 1));
        }
    }

    /// Whether the daily limit is too little for a day's real driving.
    fn needs_more_than_daily_limit(&self, day: usize) -> bool {
        let need = self.outings.get(&day).map(|outing| self.yardstick.need(outing.kwh()));
        need > Some(self.habits.daily_limit.into())
    }

    /// Says whether this stop is a new one.
    pub(crate) fn automation_stops(&mut self, at: Timestamp) -> bool {
        if std::mem::replace(&mut self.is_stopped, true) {
            return false;
        }
        self.score.stops += 1;
        if !self.has_cause_to_stop {
            self.score.needless_stops += 1;
            self.record_finding(at, format_args!("a needless stop"));
        }
        true
    }

    pub(crate) fn automation_runs(&mut self) {
        self.is_stopped = false;
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    pub(crate) fn resumed(&mut self, at: Timestamp) {
        (self.is_stopped, self.has_cause_to_stop) = (false, false);
        self.surprise(at);
    }

    /// Counts the time since the last look.
    pub(crate) fn time_passes(&mut self, day: usize, car: &Car, now: Timestamp) {
        let days = (now - self.last_look.replace(now).unwrap_or(now)).as_seconds_f64() / 86_400.0;
        self.score.days += days;
        let may_need_it = |day: usize| self.prudent_need(day, now) > self.habits.daily_limit.into();
        let is_trip_in_sight =
            (self.last_morning != day && may_need_it(day)) || may_need_it(day + 1);
        let is_back = car.at.is_home() && self.present_drives.iter().all(|drive| drive.end < now);
        if self.is_stopped {
            self.score.days_stopped += days;
        } else if self.is_raised && is_back && !is_trip_in_sight {
            self.score.days_left_raised += days;
        }
    }

    /// The most that a careful owner could want for a day, going by the calendar as it stands.
    fn prudent_need(&self, day: usize, now: Timestamp) -> f64 {
        let is_booked =
            |it: &&Outing| it.booked_at <= now && it.cancelled_at.is_none_or(|at| at > now);
        let outing = self.outings.get(&day).filter(is_booked).filter(|it| it.shown_km > 0.0);
        outing.map_or(0.0, |outing| self.yardstick.most(day, outing.shown_km, outing.kwh()))
    }

    fn record_finding(&mut self, at: Timestamp, what: fmt::Arguments<'_>) {
        let time = self.home.local(at).format("%F %R");
        self.score.findings.push(format!("seed {}, {time}: {what}", self.seed));
    }
}
