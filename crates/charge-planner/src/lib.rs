//! Facts and records in; out comes a decision for each car, its reason, and what the owner is
//! told. It never does I/O, reads a clock or draws a random number, so `charge-status plan` can
//! print the very value that a poll acts on.

mod agenda;
mod briefing;
mod decide;
mod facts;
mod item;
mod itinerary;
mod moment;
mod need;
mod observe;
mod outcome;
mod retained;

pub use agenda::{Agenda, Due, Leg};
pub use briefing::{Briefing, CarNews, Line, TripNews};
pub use decide::{Command, Decision, Verdict, Wait, decide};
pub use facts::{CarFacts, Context, Sighting};
pub use item::Item;
pub use itinerary::{Fate, Itinerary, Pair, Roads, Stage};
pub use moment::Moment;
pub use need::{Need, allowances, charge_state, energy_code};
pub use observe::admit_baseline;
pub use outcome::{Kind, Outcome};
pub use retained::Retained;
