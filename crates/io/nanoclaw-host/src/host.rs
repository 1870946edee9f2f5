//! What we read from the host.

use charge_types::{HomeZone, Refusal, Result};

/// The registered Telegram main group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MainGroup {
    /// Its chat, as `tg:` and an id.
    pub jid: String,
    /// Its folder under `ipc/`: one safe path component.
    pub folder: String,
}

/// What the host's database says, from one snapshot.
#[derive(Clone, Debug)]
pub struct Registry {
    /// The home zone, never the one that follows the owner's travel.
    pub home: Result<HomeZone>,
    /// The main group.
    pub main: Result<MainGroup>,
}

/// Reads the host. Every call reads afresh.
pub trait Host {
    /// The home zone and the main group.
    fn registry(&self) -> Result<Registry>;
    /// A refusal for each contract or script that is not properly installed.
    fn contract_faults(&self) -> Vec<Refusal>;
}
