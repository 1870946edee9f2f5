//! A directory in memory that knows what a power cut would leave of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use charge_types::{Code, Result};
use gate_store::Placement;
use serde_json::Value;

/// How a charge record's name starts.
pub const STATE: &str = "charge-state-";
/// How a notice record's name starts.
pub const NOTICE: &str = "charge-notice-";

/// Whether a name is of either kind.
pub fn is_gate(name: &str) -> bool {
    name.starts_with(STATE) || name.starts_with(NOTICE)
}

/// A file's bytes, and their JSON or null.
pub struct StoredFile {
    /// As written.
    pub bytes: Vec<u8>,
    /// As parsed.
    pub json: Value,
}

/// The files under their names.
#[derive(Clone, Default)]
pub struct View(pub BTreeMap<String, Arc<StoredFile>>);

impl View {
    /// A file's JSON, or null.
    pub fn json(&self, name: &str) -> &Value {
        self.0.get(name).map_or(&Value::Null, |file| &file.json)
    }

    /// One car's charge records, of every epoch.
    pub fn records<'a>(&'a self, vin: &str) -> impl Iterator<Item = &'a Value> {
        let from_first = self.0.range(STATE.to_owned()..);
        let records = from_first.take_while(|(name, _)| name.starts_with(STATE));
        records.map(|(_, file)| &file.json).filter(move |record| record["vin"] == vin)
    }

    /// One car's charge record of one epoch, or null.
    pub fn record(&self, vin: &str, epoch: &str) -> &Value {
        self.records(vin).find(|record| record["enrollment_id"] == epoch).unwrap_or(&Value::Null)
    }
}

/// What a read finds in a damaged file's place, until it is repaired.
#[derive(Clone)]
pub enum Damage {
    /// An error.
    Unreadable,
    /// Other bytes.
    Bytes(Vec<u8>),
}

/// The store.
#[derive(Clone, Default)]
pub struct MemoryDisk {
    /// What a running process sees.
    pub volatile: View,
    /// What is sure to survive a power cut.
    pub durable: View,
    /// The files that do not read as they were written.
    pub damaged: BTreeMap<String, Damage>,
    /// Whether nothing more can be written.
    pub is_full: bool,
    unsynced: Vec<(String, Arc<StoredFile>)>,
    staged: BTreeMap<String, Arc<StoredFile>>,
    temporaries: u64,
}

impl MemoryDisk {
    /// Every name in the directory.
    pub fn names(&self) -> Vec<String> {
        let strays = self.damaged.keys().filter(|name| !self.volatile.0.contains_key(*name));
        self.volatile.0.keys().chain(strays).chain(self.staged.keys()).cloned().collect()
    }

    pub(super) fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self.damaged.get(name) {
            Some(Damage::Unreadable) => Err(Code::StoreUnavailable.at(name)),
            Some(Damage::Bytes(bytes)) => Ok(Some(bytes.clone())),
            None => Ok(self.volatile.0.get(name).map(|file| file.bytes.clone())),
        }
    }

    pub(super) fn stage(&mut self, bytes: &[u8]) -> Result<String> {
        if self.is_full {
            return Err(Code::StoreUnavailable.at("no storage space"));
        }
        self.temporaries += 1;
        let name = format!(".charge-{}.tmp", self.temporaries);
        let json = serde_json::from_slice(bytes).unwrap_or_default();
        self.staged.insert(name.clone(), Arc::new(StoredFile { bytes: bytes.to_vec(), json }));
        Ok(name)
    }

    /// The file that a rename would put in place, unless the rename would fail.
    pub(super) fn placeable(
        &self,
        staged: &str,
        name: &str,
        how: Placement,
    ) -> Result<Arc<StoredFile>> {
        let exists = self.volatile.0.contains_key(name) || self.damaged.contains_key(name);
        if how == Placement::New && exists {
            return Err(Code::RecordChanged.at(name));
        }
        self.staged.get(staged).cloned().ok_or_else(|| Code::StoreUnsafe.at(staged))
    }

    pub(super) fn rename(&mut self, staged: &str, name: &str) {
        let file = self.staged.remove(staged).expect("a placeable file");
        self.volatile.0.insert(name.to_owned(), file.clone());
        self.unsynced.push((name.to_owned(), file));
    }

    pub(super) fn discard(&mut self, staged: &str) {
        self.staged.remove(staged);
    }

    pub(super) fn sync(&mut self) {
        self.durable.0.extend(self.unsynced.drain(..));
    }

    /// Keeps the unsynced renames whose bits are set in `kept`, oldest first, and drops the rest.
    pub fn cut_power(&mut self, kept: u32) {
        let renames = self.unsynced.drain(..).zip(0..);
        let survivors = renames.filter(|(_, nth)| kept.rotate_right(*nth) & 1 == 1);
        self.durable.0.extend(survivors.map(|(rename, _)| rename));
        self.volatile = self.durable.clone();
    }

    pub(super) fn temporary_files(&self) -> usize {
        self.staged.len()
    }

    /// Removes the files that a run has no more use for. Nothing in the product does that.
    pub fn forget(&mut self, is_unused: impl Fn(&str) -> bool) {
        self.volatile.0.retain(|name, _| !is_unused(name));
        self.durable.0.retain(|name, _| !is_unused(name));
    }

    /// How many renames a power cut could undo.
    pub fn unsynced_renames(&self) -> usize {
        self.unsynced.len()
    }
}

#[cfg(test)]
mod tests {
    use super::MemoryDisk;

    #[test]
    fn a_power_cut_keeps_what_was_synced_and_any_choice_of_the_rest() {
        for (kept, expected) in [(0, "a"), (1, "ab"), (2, "ac"), (3, "abc")] {
            let mut disk = MemoryDisk::default();
            for name in ["a", "b", "c"] {
                let staged = disk.stage(b"1").unwrap();
                disk.rename(&staged, name);
                if name == "a" {
                    disk.sync();
                }
            }
            assert_eq!(disk.names().concat(), "abc");
            disk.cut_power(kept);
            assert_eq!(disk.names().concat(), expected);
        }
    }
}
