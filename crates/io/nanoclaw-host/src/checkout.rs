//! A real host, read from its folders.

use std::path::{Path, PathBuf};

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

    /// Whether a path, which need not exist yet, lies in a folder that the host mounts into agents'
    /// containers. Those are parts of `data/` and `groups/`, and for the main agent the checkout.
    pub fn agents_can_read(&self, path: &Path) -> bool {
        let has_groups = |folder: &&Path| folder.join("groups").is_dir();
        let checkout = self.data_dir.parent().filter(has_groups);
        let path = without_links(path);
        let mut mounted = [&*self.data_dir, &self.plugins_dir].into_iter().chain(checkout);
        mounted.any(|folder| path.starts_with(without_links(folder)))
    }

    /// The host's active scheduled tasks that poll for charging.
    pub fn charging_tasks(&self) -> Result<Vec<Task>> {
        database::charging_tasks(&self.data_dir)
    }
}

/// The path with the links resolved in as much of it as exists.
fn without_links(path: &Path) -> PathBuf {
    let resolved =
        |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    let absolute = || std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    path.ancestors().find_map(resolved).unwrap_or_else(absolute)
}
