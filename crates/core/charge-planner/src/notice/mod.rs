//! What the owner is told this evening, and whether it is time to tell it.
//!
//! There is one notice an evening, so it goes when it is worth most: at once if the owner has to
//! act, and otherwise at bedtime, with the latest facts. `rules.rs` is the table of its lines, and
//! their words are in `notice-text`.

mod content;
mod limit_lines;
mod line;
mod rules;
mod situation;
#[cfg(test)]
mod tests;
mod timing;
mod trip_lines;

pub use content::{CarNews, Charge, NoticeContent, NoticeState, TripNews, WholeTripNews};
pub use line::{Leaving, Line, NoCharge, Obstacle, OffCause, Promise, Remedy, Reset, StillRaised};
pub use timing::{Pending, WaitsFor, bedtime};
