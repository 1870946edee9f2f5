//! The operations that have effects: the poll, which recovers, surveys, decides, commands,
//! confirms and notifies; and the owner's manual limit. It never parses arguments or knows a
//! terminal.

mod command;
mod manual;
mod poll;
mod report;
mod request;

use charge_types::Ids;
use gate_store::WriteDisk;
use gateway::Commands;
use nanoclaw_host::Outbox;

pub use charge_planner::{Item, Kind};
pub use manual::{Manual, ManualOutcome, set_limit};
pub use poll::poll;
pub use report::{Notice, Report};
pub use request::Request;

/// The seams through which effects leave.
#[derive(Clone, Copy)]
pub struct Effects<'a> {
    /// The store's lock and writes.
    pub disk: &'a dyn WriteDisk,
    /// The POST.
    pub commands: &'a dyn Commands,
    /// The host's outbox.
    pub outbox: &'a dyn Outbox,
    /// Request ids.
    pub ids: &'a dyn Ids,
}
