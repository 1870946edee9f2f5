//! The two interfaces under the store: one that reads a private directory, and one that changes it.
//! Each step is a method of its own, so that a test can fail or cut the power between any two.

use charge_types::Result;

/// What to do when another writer holds the lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// Refuse with `charge_busy`.
    OrRefuse,
    /// Wait for it.
    OrWait,
}

/// Whether a rename may replace its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Refuse with `charge_record_changed` if the name exists.
    New,
    /// Replace it.
    Replace,
}

/// Reads a private directory of small files.
pub trait ReadDisk: Sync {
    /// Checks that the directory is private and still the one at its path.
    fn verify(&self) -> Result<()>;
    /// Calls `visit` with every name, until it refuses.
    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()>;
    /// A file's bytes. `None` only when the name provably does not exist.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>>;
}

/// Locks and changes that directory.
pub trait WriteDisk: Sync {
    /// Takes the writers' lock.
    fn lock(&self, lock: Lock) -> Result<()>;
    /// Gives the lock up.
    fn unlock(&self);
    /// Writes and syncs a new temporary file, and returns its name.
    fn stage(&self, bytes: &[u8]) -> Result<String>;
    /// Renames a temporary file into place.
    fn rename(&self, staged: &str, name: &str, placement: Placement) -> Result<()>;
    /// Removes a temporary file if it can. Leftovers are ignored.
    fn discard(&self, staged: &str);
    /// Makes the renames so far durable.
    fn sync(&self) -> Result<()>;
}
