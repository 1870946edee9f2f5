//! One car as the notice sees it.

use charge_types::{Charging, Limit};
use energy_estimate::Snapshot;
use gate_records::{Action, ChargeRecord, Phase};

use crate::facts::Context;
use crate::forecast::Forecast;
use crate::outcome::PolledCar;

/// A car after this poll, with what several lines need to know about it.
pub(super) struct Situation<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) polled: &'a PolledCar<'a>,
    /// Its own trip, with the limit and the charging that the poll leaves it with.
    pub(super) forecast: Option<Forecast>,
    pub(super) is_bedtime: bool,
}

impl<'a> Situation<'a> {
    pub(super) fn new(
        context: &'a Context<'a>,
        polled: &'a PolledCar<'a>,
        is_bedtime: bool,
    ) -> Self {
        Self { context, polled, forecast: polled.forecast(), is_bedtime }
    }

    pub(super) fn record(&self) -> Option<&'a ChargeRecord> {
        self.polled.record()
    }

    pub(super) fn is_automation_off(&self) -> bool {
        self.record().is_some_and(ChargeRecord::is_automation_off)
    }

    pub(super) fn charging(&self) -> Option<Charging> {
        Some(self.polled.state()?.charging)
    }

    /// Whether another poll is sure to come this evening.
    pub(super) fn can_retry(&self) -> bool {
        !self.context.time.is_ending()
    }

    /// Its record, if a raise was made or tried this evening and nothing has come after it.
    pub(super) fn tonights_raise(&self) -> Option<&'a ChargeRecord> {
        self.record().filter(|record| record.day() == self.context.time.today).filter(|record| {
            match record.phase() {
                Phase::Active(_) => true,
                Phase::Held(_, attempt) => attempt.action == Action::Raise,
                Phase::Idle | Phase::OwnerOverride { .. } => false,
            }
        })
    }

    /// The limit that tomorrow needs, if the car lacks it and could make use of it.
    pub(super) fn missing_limit(&self) -> Option<Limit> {
        let forecast = self.forecast.as_ref().filter(|forecast| forecast.can_charge())?;
        forecast.raise_above(self.polled.likely_limit()?)
    }

    /// Its forecast, if it is short and charging could help: it can charge, and is below its limit
    /// or its target.
    pub(super) fn short_with_room(&self) -> Option<&Forecast> {
        self.forecast.as_ref().filter(|forecast| {
            let is_short = forecast.timeline.whole_trip.shortfall > 0;
            is_short && forecast.can_charge() && has_room(forecast, forecast.with_enough_limit())
        })
    }

    /// Whether it is short and says that it has finished, though its limit leaves room.
    pub(super) fn has_not_resumed(&self) -> bool {
        self.charging() == Some(Charging::Complete)
            && self.short_with_room().is_some_and(|forecast| {
                // A car may finish a point early.
                forecast.snapshot.level.0 + 1.0 < forecast.snapshot.limit.0
            })
    }
}

fn has_room(forecast: &Forecast, Snapshot { limit, hidden, .. }: Snapshot) -> bool {
    forecast.timeline.on_hand.0 < limit.0 - hidden.0
}
