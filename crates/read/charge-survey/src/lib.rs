//! Checks authority and gathers the facts, for the poll and for `charge-status` alike. It never
//! has any effect: it writes no record, commands no car and sends no message.

mod authority;
mod calendar;
mod cars;
mod estimate;
mod preflight;
mod recovery;
mod status;
mod survey;

use charge_types::Clock;
use gate_store::{ReadDisk, Store};
use gateway::Reads;
use nanoclaw_host::Host;

pub use authority::Authority;
pub use calendar::list_window;
pub use cars::{CarReads, look};
pub use estimate::{Estimate, Question, estimate};
pub use preflight::{Preflight, PreflightFailure};
pub use recovery::recovered;
pub use status::Counts;
pub use survey::Survey;

/// The seams through which facts enter.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The private store.
    pub disk: &'a dyn ReadDisk,
    /// The host's database and plug-ins.
    pub host: &'a dyn Host,
    /// The providers.
    pub network: &'a dyn Reads,
    /// Time.
    pub clock: &'a dyn Clock,
    /// The folder that the host found a request in. Under cron there is none, and the caller's
    /// right is the store's uid.
    pub caller: Option<&'a str>,
}

impl<'a> Sources<'a> {
    /// The store, for reading.
    pub fn store(&self) -> Store<'a> {
        Store::new(self.disk)
    }
}
