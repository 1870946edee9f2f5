//! One car in a poll's result, with the field names of its JSON.

use std::fmt;

use charge_types::{Code, Limit};
use serde::{Deserialize, Serialize};

use crate::{CarFacts, Context, DaysAhead, Kind, Outcome};

/// One car. A field is `None` where it is unknown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// What happened.
    pub kind: Kind,
    /// Its alias.
    pub vehicle: String,
    /// The latest limit that it showed.
    pub limit: Option<Limit>,
    /// The fewest charging stops tomorrow.
    pub stops: Option<u32>,
    /// The charge that tomorrow takes, which may pass 100.
    pub required_percent: Option<u32>,
    /// What is missing from that.
    pub shortfall_percent: Option<u32>,
    /// Why it holds, or the read that failed.
    pub code: Option<Code>,
}

impl Item {
    /// One car's outcome.
    pub fn new(context: &Context<'_>, car: &CarFacts, outcome: &Outcome) -> Self {
        let is_planned = context.time.evening && context.plan_hold.is_none();
        let zero_if_no_drive =
            (is_planned && !car.itinerary.has_legs(DaysAhead::TOMORROW)).then_some(0);
        Self {
            kind: outcome.kind,
            vehicle: car.vehicle.alias.clone(),
            limit: outcome.limit,
            stops: outcome.need.map(|need| need.stops).or(zero_if_no_drive),
            required_percent: outcome.need.map(|need| need.tomorrow.required),
            shortfall_percent: outcome.need.map(|need| need.shortfall).or(zero_if_no_drive),
            code: outcome.code,
        }
    }

    /// Whether tomorrow was planned, and has no drive for it.
    pub fn has_no_drive(&self) -> bool {
        self.required_percent.is_none() && self.shortfall_percent == Some(0)
    }

    /// Whether it needs the operator.
    pub fn is_held(&self) -> bool {
        matches!(self.kind, Kind::Held | Kind::Unconfirmed)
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
        match self.stops {
            Some(stops @ 1..) => write!(f, ", charging stops: {stops}"),
            _ => Ok(()),
        }
    }
}
