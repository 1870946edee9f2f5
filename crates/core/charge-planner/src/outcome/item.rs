//! One car in a poll's result, with the field names of its JSON.

use std::fmt;

use charge_types::{Charging, Code, Limit};
use energy_estimate::Expected;
use gate_records::Action;
use serde::{Deserialize, Serialize};

use super::{Outcome, PolledCar};
use crate::decision::Verdict;
use crate::facts::{Context, DaysAhead};
use crate::forecast::Forecast;

/// An item's `kind` in a poll's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Nothing needed doing.
    Unchanged,
    /// A raise was confirmed.
    Raised,
    /// A command was accepted and does not show yet.
    Unconfirmed,
    /// It lacks charge for tomorrow, and is unplugged.
    Unplugged,
    /// Raised earlier, not yet due for restoring.
    Waiting,
    /// A restore was confirmed.
    Restored,
    /// The poll ran out of time.
    Deferred,
    /// Something is unsure.
    Held,
    /// The owner has taken over.
    OwnerOverride,
}

impl Kind {
    fn of(polled: &PolledCar<'_>) -> Self {
        // A hold on the car's next step matters more than a command that has just been confirmed.
        match (polled.hold(), polled.confirmed().last(), &polled.decision.verdict) {
            (Some(Code::Deferred), ..) => Self::Deferred,
            (Some(Code::Unconfirmed), ..) => Self::Unconfirmed,
            (Some(Code::OwnerOverride), ..) => Self::OwnerOverride,
            (Some(_), ..) => Self::Held,
            (_, Some(Action::Raise), _) => Self::Raised,
            (_, Some(Action::Restore), _) => Self::Restored,
            (_, _, Verdict::Unplugged) => Self::Unplugged,
            (_, _, Verdict::Waiting(_)) => Self::Waiting,
            _ => Self::Unchanged,
        }
    }
}

/// One car. A field is `None` where it is unknown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// What happened.
    pub kind: Kind,
    /// Its alias.
    pub vehicle: String,
    /// The latest limit that it showed.
    pub limit: Option<Limit>,
    /// The fewest charging stops on the round trip, from the best departure charge.
    pub stops: Option<u32>,
    /// The charge that tomorrow takes, which may pass 100.
    pub required_percent: Option<u32>,
    /// What is missing from that.
    pub shortfall_percent: Option<u32>,
    /// The charge that it takes to get home again, which may pass 100.
    pub round_trip_percent: Option<u32>,
    /// The charge that it will leave with if nothing changes, rounded down.
    pub expected_departure_percent: Option<u32>,
    /// Why it holds, or the read that failed.
    pub code: Option<Code>,
}

impl Item {
    /// One car's outcome.
    pub fn new(context: &Context<'_>, polled: &PolledCar<'_>) -> Self {
        let has_no_drive =
            context.is_planning() && !polled.car.fullest_itinerary().has_legs(DaysAhead::TOMORROW);
        let zero_if_no_drive = has_no_drive.then_some(0);
        let mut item = Self {
            kind: Kind::of(polled),
            vehicle: polled.car.facts.vehicle.alias.clone(),
            limit: polled.shown_limit(),
            stops: zero_if_no_drive,
            required_percent: None,
            shortfall_percent: zero_if_no_drive,
            round_trip_percent: None,
            expected_departure_percent: None,
            code: polled.hold().or_else(|| failed_read(polled)),
        };
        if let Some(forecast) = polled.forecast() {
            // A full car that has only just been raised has not shown its real power yet.
            let surveyed = polled.car.facts.observation.as_ref();
            let was_full = surveyed.is_ok_and(|it| it.state.charging == Charging::Complete);
            let forecast = match polled.likely_limit() {
                Some(limit) if was_full && polled.sent() == Some(Action::Raise) => {
                    forecast.after_command(limit, Charging::Stopped)
                }
                _ => forecast,
            };
            item.add_figures(&forecast, forecast.best_case().at_best.stops);
        } else if let Some(forecast) = polled.likely_forecast() {
            // Nobody will raise it for these legs, so its best is at the limit that it has.
            item.add_figures(&forecast, forecast.timeline.at_best.stops);
        }
        item
    }

    fn add_figures(&mut self, Forecast { timeline, covers_round_trip, .. }: &Forecast, stops: u32) {
        self.required_percent = Some(timeline.first_day.required);
        self.shortfall_percent = Some(timeline.shortfall);
        self.round_trip_percent = covers_round_trip.then_some(timeline.whole_trip.required);
        self.expected_departure_percent = timeline.expected.map(Expected::rounded_down);
        // Tomorrow's stops are needed whatever follows, but none tomorrow proves nothing.
        self.stops = (*covers_round_trip || stops > 0).then_some(stops);
    }

    /// Whether tomorrow was planned, and has no drive for it.
    pub fn has_no_drive(&self) -> bool {
        self.required_percent.is_none() && self.shortfall_percent == Some(0)
    }

    /// What the round trip takes, if that is not the same as tomorrow.
    pub fn longer_round_trip(&self) -> Option<u32> {
        self.round_trip_percent.filter(|whole| Some(*whole) != self.required_percent)
    }

    /// Whether it is held, or its owner has taken over.
    pub fn needs_operator(&self) -> bool {
        self.is_held() || self.kind == Kind::OwnerOverride
    }

    /// Whether something is unsure, so that it got no command.
    pub fn is_held(&self) -> bool {
        matches!(self.kind, Kind::Held | Kind::Unconfirmed | Kind::Deferred)
    }
}

/// A read that failed without holding the car, since no command rested on it.
fn failed_read(polled: &PolledCar<'_>) -> Option<Code> {
    if polled.outcome != Outcome::Recorded {
        return None;
    }
    match (&polled.car.facts.observation, &polled.decision.likely_forecast) {
        (Err(code), _) | (_, Some(Err(code))) => Some(*code),
        (Ok(observation), _) => observation.sleep.err(),
    }
}

/// What happened and the figures behind it, without the car's name.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            Kind::Unchanged => "unchanged",
            Kind::Raised => "raised",
            Kind::Unconfirmed => "unconfirmed",
            Kind::Unplugged => "unplugged",
            Kind::Waiting => "waiting",
            Kind::Restored => "restored",
            Kind::Deferred => "deferred",
            Kind::Held => "held",
            Kind::OwnerOverride => "owner override",
        })?;
        if let Some(limit) = self.limit {
            write!(f, ", limit {limit}%")?;
        }
        if let Some((required, shortfall)) = self.required_percent.zip(self.shortfall_percent) {
            write!(f, ", tomorrow takes {required}%, {shortfall}% short")?;
        }
        if let Some(whole) = self.longer_round_trip() {
            write!(f, ", the round trip takes {whole}%")?;
        }
        match self.stops {
            Some(stops @ 1..) => write!(f, ", charging stops: {stops}"),
            _ => Ok(()),
        }
    }
}
