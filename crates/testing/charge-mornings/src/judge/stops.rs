//! Whether the automation stops only for a cause, and lowers again what it has raised.

use charge_types::Timestamp;
use chrono::TimeDelta;

use super::Judge;
use crate::car::Car;
use crate::life::Outing;
use crate::year::{QUARTER, Tick};

/// A cache that lags can keep a changed limit from a poll for a while.
const TIME_TO_SHOW: TimeDelta = TimeDelta::hours(1);

#[derive(Default)]
pub(super) struct Automation {
    is_stopped: bool,
    /// When somebody else last changed the limit, or a command failed, unless that has passed.
    cause_at: Option<Timestamp>,
}

impl Judge<'_> {
    pub(crate) fn is_stopped(&self) -> bool {
        self.automation.is_stopped
    }

    pub(super) fn has_cause_to_stop(&self) -> bool {
        self.automation.cause_at.is_some()
    }

    /// Somebody else has changed the default car's limit, or a command has failed.
    pub(crate) fn cause_to_stop(&mut self, now: Timestamp) {
        self.automation.cause_at = Some(now);
    }

    /// A poll has found nothing wrong with the default car.
    pub(crate) fn automation_runs(&mut self, now: Timestamp) {
        self.automation.is_stopped = false;
        self.automation.cause_at.take_if(|at| now - *at > TIME_TO_SHOW);
    }

    pub(crate) fn automation_stops(&mut self, now: Timestamp) {
        self.automation.is_stopped = true;
        self.score.stops += 1;
        if !self.has_cause_to_stop() {
            self.score.needless_stops += 1;
            self.record_finding(now, format_args!("a needless stop"));
        }
    }

    pub(crate) fn resumed(&mut self) {
        self.automation = Automation::default();
    }

    /// Counts a quarter of an hour of the default car's.
    pub(crate) fn time_passes(&mut self, tick: Tick, car: &Car<'_>) {
        let (days, daily) = (QUARTER.as_seconds_f64() / 86_400.0, self.life.habits.daily_limit);
        if self.is_stopped() {
            self.score.days_stopped += days;
        } else if car.limit > daily && car.at.is_home() && !self.has_cause_to_stop() {
            let calls_for_it = |outing: &Outing| {
                let need = self.yardstick.prudent(car.own, outing.legs.iter(), tick.now).need();
                outing.cancelled_at.unwrap_or(outing.start()) >= tick.now && need > daily.into()
            };
            if !car.own.outings.range(tick.day..=tick.day + 1).any(|(_, it)| calls_for_it(it)) {
                self.score.days_left_raised += days;
            }
        }
    }
}
