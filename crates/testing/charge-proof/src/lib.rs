//! Runs the real workflow on a simulated disk, host, clock and network, replayably from a seed,
//! and checks the nine guarantees after every step. The checker reads raw JSON and the world's
//! ground truth: it never knows the planner's logic or the record types. It is never shipped.
//!
//! [`live`] takes one generated household through its days, and [`sweep`] interrupts one
//! operation at each of its I/O points.

// Nothing here sees outside input, and a broken rig should stop the run that uses it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod checker;
mod failures;
mod household;
mod rig;
mod scenarios;
mod sweep;
mod tally;
mod trips;
mod troubles;

pub use checker::{Guarantee, Violation};
pub use household::{Failure, Faults, SPARE_CAR, live};
pub use rig::Poll;
pub use scenarios::Scenario;
pub use sweep::{Coverage, Strides, sweep};
pub use tally::{Tally, Topic};
