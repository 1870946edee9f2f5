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
    /// Whether this is an upstream NanoClaw or a public fork of it. Upstream 2 keeps another
    /// database, and none of them has the table that holds the home zone.
    pub fn is_upstream(&self) -> bool {
        match database::has_zone_table(&self.data_dir) {
            Ok(has_table) => !has_table,
            Err(_) => self.data_dir.join("v2.db").exists(),
        }
    }

    /// The host's active scheduled tasks that poll for charging.
    pub fn charging_tasks(&self) -> Result<Vec<Task>> {
        database::charging_tasks(&self.data_dir)
    }
}
