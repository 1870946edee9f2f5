//! Judges calendar charging as an owner would: by the morning. It is never shipped.
//!
//! A *household* is one car, its owner, an operator and a calendar, all generated from a seed and
//! as untidy as real ones. [`simulate_household`] takes it through a year with the real workflow on its cron. An
//! *outing* is one day's driving. The *judge* knows only what happened to the car and what the owner
//! read, and shares no code with the planner. Its verdicts add up to a [`Score`].
//!
//! Every rate of trouble here is an assumption, and a simulator proves nothing about a real car.

// Nothing here sees outside input, and a broken rig should stop the run that uses it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod blocks;
mod chance;
mod driving;
mod habits;
mod judge;
mod machine;
mod operator;
mod outings;
mod owner;
mod score;
mod troubles;
mod year;

pub use driving::Logs;
pub use score::{Alarm, Excuse, Score, Verdict};
pub use year::{Poll, Trial, simulate_household};
