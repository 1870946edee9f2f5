//! Facts and records in; out comes a decision for each car, its reason, and what the owner is
//! told. It never does I/O, reads a clock or draws a random number, so `charge-status plan` can
//! print the very value that a poll acts on.

mod agenda;
mod decide;
mod facts;
mod home_time;
mod item;
mod itinerary;
mod need;
mod notice;
mod observe;
mod outcome;
mod retained;

pub use agenda::{Agenda, Due, Leg};
pub use decide::{Command, Decision, Verdict, Wait, decide};
pub use facts::{CarFacts, Context, Observation};
pub use home_time::HomeTime;
pub use item::Item;
pub use itinerary::{Itinerary, LegRoute, Pair, PlannedLeg, Roads};
pub use need::{Need, allowances, charge_state, energy_code};
pub use notice::{CarNews, Line, NoticeContent, TripNews};
pub use observe::admit_baseline;
pub use outcome::{Kind, Outcome};
pub use retained::Retained;
