//! Decides what to do with each car, and what the owner is told. It never does I/O, reads a clock
//! or draws a random number, so `charge-status plan` can print the very value that a poll acts on.
//!
//! A *leg* is one drive in the calendar. A car's *baseline* is its daily charge limit. To *raise* is
//! to set a higher limit for tomorrow's legs, and to *restore* is to set the baseline again. A car
//! *holds* when something is unsure, and then gets no command.
//!
//! In the order of a poll:
//!
//! 1. [`Agenda`] turns calendar entries into legs, and gives each one a day and a car.
//! 2. [`Itinerary`] follows one car through its legs, to find what it will really drive.
//! 3. [`decide`] takes that, the car's [`Observation`] and its record, works out the [`Need`], and
//!    returns a [`Decision`].
//! 4. [`Outcome`] is the car once its decision has been carried out, and [`Item`] reports it.
//! 5. [`NoticeContent`] is what the evening's one message says, and whether to send it yet.

mod agenda;
mod decide;
mod facts;
#[cfg(test)]
mod fixture;
mod home_time;
mod item;
mod itinerary;
mod need;
mod notice;
mod observation;
mod outcome;
mod record_update;
mod retained;

pub use agenda::{Agenda, AgendaFault, Leg};
pub use decide::{Command, Decision, Verdict, Wait, decide};
pub use facts::{CarFacts, Context, EarlierRaise};
pub use home_time::{DaysAhead, HomeTime};
pub use item::Item;
pub use itinerary::{Itinerary, LegRoute, Pair, PlannedLeg, Roads, Start, Way};
pub use need::{Need, allowances, charge_state, demand, energy_code};
pub use notice::{CarNews, Line, NoticeContent, NoticeState, Obstacle, OffCause, TripNews};
pub use observation::Observation;
pub use outcome::{Kind, Outcome};
pub use record_update::admit_baseline;
pub use retained::Retained;
