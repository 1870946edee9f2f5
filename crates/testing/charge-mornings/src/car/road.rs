//! A car on a leg. When it runs low, it stops at a Supercharger for enough to finish the day.

use charge_sim::{LoggedDrive, Spot};
use charge_types::Timestamp;
use chrono::TimeDelta;

use super::{Cable, Car, Departure, Fact, Future};
use crate::life::{Leg, Part, Supercharger};

/// Its owner stops at this charge, and takes on enough to end the day with twice that.
const LOW: f64 = 8.0;
/// Beyond this a Supercharger is too slow to wait for.
const HIGH: f64 = 90.0;
const SUPERCHARGER_KW: f64 = 95.0;
const BUSY_SUPERCHARGER_LIMIT: u32 = 80;

#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The share of the leg that is behind it.
    done: f64,
    /// The time, the charge and the share at which the present row of its drive log began.
    row: (Timestamp, f64, f64),
    /// While it is at a Supercharger: the charge that it waits for, and the limit that it came with.
    stop: Option<(f64, u32)>,
}

impl Car<'_> {
    pub(crate) fn is_moving(&self) -> bool {
        self.progress.is_some_and(|progress| progress.stop.is_none())
    }

    /// The power of the Supercharger that it is at.
    pub(crate) fn supercharger_kw(&self) -> Option<f64> {
        self.progress?.stop.map(|_| SUPERCHARGER_KW)
    }

    pub(super) fn set_out(&mut self) {
        match self.own.legs[self.next_leg].part {
            Part::Outing(day) => {
                let (level, limit, cable) = (self.level, self.limit, self.cable);
                let (usable, disturbed_at) = (self.usable(), self.disturbed_at);
                self.facts.push(Fact::Departed(Departure {
                    day,
                    level,
                    usable,
                    limit,
                    cable,
                    disturbed_at,
                }));
                self.promised = None;
            }
            Part::Errand => self.disturbed_at = Some(self.now),
            Part::Later => {}
        }
        self.end_charge(self.now, false);
        (self.cable, self.charger, self.plugs_in_at) = (Cable::Out, None, None);
        self.progress = Some(Progress { done: 0.0, row: (self.now, self.level, 0.0), stop: None });
    }

    /// Goes on until `end`, or until it stops or starts.
    pub(super) fn travel(&mut self, progress: Progress, end: Timestamp) {
        let leg = &self.own.legs[self.next_leg];
        self.progress = match progress.stop {
            Some(stop) => Some(self.supercharge(leg, progress, stop, end)),
            None => self.drive(leg, progress, end),
        };
        self.busy_at = self.now;
    }

    /// Spends the `seconds` that something takes, or as many as there are until `end`. It returns
    /// the share of it that got done.
    fn spend(&mut self, seconds: f64, end: Timestamp) -> f64 {
        let left = (end - self.now).as_seconds_f64();
        if seconds > left {
            self.now = end;
            return left / seconds;
        }
        self.now += TimeDelta::seconds(seconds as i64);
        1.0
    }

    fn drive(&mut self, leg: &Leg, mut progress: Progress, end: Timestamp) -> Option<Progress> {
        let (points, rest) = (self.own.battery.points(leg.kwh), 1.0 - progress.done);
        let may_stop = self.future != Future::WithoutCharging && points > 0.0;
        let must_stop = may_stop && self.level - points * rest < LOW;
        let ahead = if must_stop { ((self.level - LOW) / points).max(0.0) } else { rest };
        let share = self.spend(ahead * (leg.end - leg.start).as_seconds_f64(), end);
        progress.done += ahead * share;
        self.level = (self.level - points * ahead * share).clamp(0.0, 100.0);
        self.at = Spot { km: leg.from.km + (leg.to.km - leg.from.km) * progress.done, ..leg.to };
        if share < 1.0 {
            return Some(progress);
        }
        self.log_row(leg, progress);
        if must_stop {
            progress.stop = Some(self.begin_stop(leg, points * (1.0 - progress.done)));
            return Some(progress);
        }
        (self.at, self.charger, self.next_leg) = (leg.to, leg.charger, self.next_leg + 1);
        self.parked_at = self.now;
        let habit = leg.plugs_in_after.filter(|_| self.future == Future::Whole);
        self.plugs_in_at = habit.map(|after| self.now + after);
        None
    }

    fn log_row(&mut self, leg: &Leg, progress: Progress) {
        let (start, level, from) = progress.row;
        let share = progress.done - from;
        if share > 0.0 {
            self.facts.push(Fact::Drove(LoggedDrive {
                start,
                end: self.now,
                km: leg.km() * share,
                kwh: leg.kwh * share,
                outside: self.life.weather.celsius(start + (self.now - start) / 2),
                ends_at_home: self.at.is_home(),
                levels: Some([level, self.level].map(|level| level.round() as u32)),
            }));
        }
    }

    fn begin_stop(&mut self, leg: &Leg, rest_of_leg: f64) -> (f64, u32) {
        let later =
            self.own.legs[self.next_leg + 1..].iter().take_while(|it| it.part == Part::Later);
        let later = self.own.battery.points(later.map(|leg| leg.kwh.max(0.0)).sum());
        let stop = ((rest_of_leg + later + 2.0 * LOW).min(HIGH), self.limit);
        self.charging_since = Some((self.now, self.level));
        if leg.supercharger != Supercharger::LeavesTheLimit {
            self.move_slider(self.limit.min(BUSY_SUPERCHARGER_LIMIT));
        }
        stop
    }

    fn supercharge(
        &mut self,
        leg: &Leg,
        progress: Progress,
        (goal, limit): (f64, u32),
        end: Timestamp,
    ) -> Progress {
        let seconds = self.own.battery.kwh(goal - self.level) / SUPERCHARGER_KW * 3600.0;
        let share = self.spend(seconds, end);
        self.level += (goal - self.level) * share;
        if share < 1.0 {
            return progress;
        }
        self.end_charge(self.now, true);
        if leg.supercharger == Supercharger::LowersItMeanwhile && limit > BUSY_SUPERCHARGER_LIMIT {
            self.move_slider(limit);
        }
        Progress { row: (self.now, self.level, progress.done), stop: None, ..progress }
    }
}
