//! Everything that a decision rests on, as the providers and the store gave it.

mod agenda;
mod car;
mod home_time;
mod observation;
mod retained;

pub use agenda::{Agenda, AgendaFault, Assignment, Leg};
pub use car::{CarFacts, Context, EarlierRaise};
pub use home_time::{DaysAhead, HomeTime};
pub use observation::Observation;
pub use retained::Retained;
