//! The saved places that a car goes to.

use std::collections::BTreeMap;

use charge_types::{Code, Location, Timestamp, Vin};
use chrono::TimeDelta;
use gateway::{Answers, Batch, Ticket};
use tessie_client::History;

/// How often each saved place was seen.
pub(crate) type Visits = BTreeMap<String, usize>;

/// The reads that show which saved places a car goes to.
pub(crate) struct PlaceTickets(Ticket<Location>, Ticket<History>);

impl PlaceTickets {
    pub(crate) fn ask(batch: &mut Batch, vin: &Vin, now: Timestamp) -> Self {
        Self(
            batch.ask(tessie_client::location(vin)),
            batch.ask(tessie_client::drives(vin, now - TimeDelta::days(30), now)),
        )
    }

    /// Where it is, and where its recent drives ended if Tessie says so.
    pub(crate) fn take(self, answers: &Answers) -> (Result<Location, Code>, Visits) {
        (
            answers.take(self.0),
            answers.take(self.1).map(|history| history.saved_places).unwrap_or_default(),
        )
    }
}
