//! A real host, read from its folders.

use std::path::PathBuf;

use charge_types::{Refusal, Result};

use crate::{Host, Registry, Task, contracts, database};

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
