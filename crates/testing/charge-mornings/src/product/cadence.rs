//! Which of cron's polls are run. Most of a year's would only repeat the one before.

use charge_types::Timestamp;
use charge_workflow::Report;
use chrono::TimeDelta;

use super::Product;
use crate::car::{Cable, Car};
use crate::year::Tick;

/// Outside the evening a poll can only restore, confirm or see an override, so these hours stand for
/// them all, beside each quarter of an hour at a Supercharger.
const DAYTIME_POLLS: [u32; 5] = [0, 6, 12, 15, 17];
/// A car that has only just parked is taken to be still on the move.
const TIME_TO_SETTLE: TimeDelta = TimeDelta::minutes(15);

/// What a poll's decision may turn on, apart from the time and the charge.
#[derive(PartialEq)]
pub(super) struct Circumstances {
    calendar_changes: usize,
    /// Each car's cable and limit. A car with driving left or just behind it has the time too, and
    /// so is never the same twice.
    cars: Vec<(Cable, u32, Option<Timestamp>)>,
}

/// Whether no car was held or put off.
pub(super) fn is_calm(report: &Report) -> bool {
    report.items.iter().all(|item| item.code.is_none())
}

impl Product<'_> {
    pub(super) fn is_poll_due(&self, tick: Tick, car: &Car<'_>) -> bool {
        let is_due = if tick.is_from(self.judge.yardstick.evening_hour) {
            // The morning after the last evening is not lived, so that evening is left out.
            tick.day + 1 < self.life.end_day
        } else {
            DAYTIME_POLLS.iter().any(|hour| tick.is_at(*hour)) || car.supercharger_kw().is_some()
        };
        is_due && !self.troubles.is_host_down(tick.now)
    }

    /// While nothing changes, an evening needs only its first poll, those at 21:00 and 22:00, and its
    /// last two.
    pub(super) fn may_skip_poll(&self, tick: Tick, cars: &[Car<'_>]) -> bool {
        let evening_hour = self.judge.yardstick.evening_hour;
        let is_needed =
            [evening_hour, 21, 22].iter().any(|hour| tick.is_at(*hour)) || tick.quarters_left <= 2;
        !self.runs_every_poll
            && tick.is_from(evening_hour)
            && !is_needed
            && !self.troubles.are_any(tick.now)
            && self.settled.as_ref().is_some_and(|it| *it == self.circumstances(tick, cars))
    }

    pub(super) fn circumstances(&self, tick: Tick, cars: &[Car<'_>]) -> Circumstances {
        let of_car = |car: &Car<'_>| {
            let is_settled =
                car.is_parked_for_the_night() && tick.now - car.parked_at >= TIME_TO_SETTLE;
            (car.cable, car.limit, (!is_settled).then_some(tick.now))
        };
        Circumstances {
            calendar_changes: self.life.calendar.partition_point(|(at, _)| *at <= tick.now),
            cars: cars.iter().map(of_car).collect(),
        }
    }
}
