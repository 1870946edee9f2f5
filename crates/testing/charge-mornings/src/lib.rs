//! Judges calendar charging as an owner would: by the morning. It is never shipped.
//!
//! A *household* is one or two cars, their owner, an operator and a calendar, all drawn from a seed
//! and as untidy as real ones. Its *life* is what it will do whatever looks after its cars, and an
//! *outing* is one car's driving on one day. [`simulate_household`] lives that life four times: with
//! the real workflow on its cron, with no automation, with a limit of 100%, and with an ideal.
//!
//! The *judge* goes by what happened to the cars and by the text that the owner read. Neither it nor
//! the physics shares code or constants with the product. Its verdicts add up to a [`Score`].
//!
//! Every rate of trouble here is an assumption, and a simulator proves nothing about a real car.

// Nothing here sees outside input, and a broken rig should stop the run that uses it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod car;
mod chance;
mod ideal;
mod judge;
mod life;
mod notice;
mod physics;
mod product;
mod report;
mod score;
mod year;

pub use life::Logs;
pub use score::{Bar, Cause, Falsehood, Mornings, Score, Strategy};
pub use year::{Poll, Trial, simulate_household};
