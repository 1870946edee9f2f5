//! The NanoClaw host as seen from outside: our config, its home zone and main group, its
//! installed contracts and its message outbox. It never knows about vehicles, and never writes
//! to the host's database.

mod config;
mod contracts;
mod database;
mod files;
mod outbox;

use std::path::PathBuf;
use std::time::Duration;

use charge_types::{Clock, Hex32, HomeZone, Refusal, Result};

pub use config::Config;
pub use database::{Schedule, Task};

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

/// The seam for reading the host. Every call reads afresh.
pub trait Host {
    /// The home zone and the main group.
    fn registry(&self) -> Result<Registry>;
    /// A refusal for each contract or script that is not properly installed.
    fn contract_faults(&self) -> Vec<Refusal>;
}

/// The seam for messages to the owner.
pub trait Outbox {
    /// Queues the text once, and says whether the host reported within `wait` that its send
    /// resolved. False does not mean unsent.
    fn send(
        &self,
        to: &MainGroup,
        id: &Hex32,
        text: &str,
        wait: Duration,
        clock: &dyn Clock,
    ) -> bool;
}

/// A real host's folders.
#[derive(Clone, Debug)]
pub struct Checkout {
    /// The host's `DATA_DIR`.
    pub data_dir: PathBuf,
    /// The folder that holds `nanoclaw-host/` and `nanoclaw-tesla/`.
    pub plugins_dir: PathBuf,
}

impl Host for Checkout {
    fn registry(&self) -> Result<Registry> {
        database::registry(&self.data_dir)
    }

    fn contract_faults(&self) -> Vec<Refusal> {
        contracts::faults(&self.plugins_dir)
    }
}

impl Checkout {
    /// The host's active scheduled tasks that poll for charging.
    pub fn charging_tasks(&self) -> Result<Vec<Task>> {
        database::charging_tasks(&self.data_dir)
    }
}
