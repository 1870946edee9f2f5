//! The ways to change the world.

use charge_broker::Broker;
use charge_survey::{Authority, Sources};
use charge_types::Ids;
use gate_store::{WriteDisk, Writer};
use gateway::Commands;
use nanoclaw_host::Outbox;
use stop_signals::StopSignals;

/// The interfaces through which effects leave. Tests put simulated ones here.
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
    /// Requests to stop the process.
    pub signals: &'a dyn StopSignals,
}

impl<'a> Effects<'a> {
    pub(crate) fn broker(
        &self,
        sources: &'a Sources<'a>,
        authority: &'a Authority,
        writer: &'a Writer<'a>,
    ) -> Broker<'a> {
        Broker { sources, authority, writer, commands: self.commands, signals: self.signals }
    }
}
