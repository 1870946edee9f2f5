//! Writing records durably, on the condition that nothing else has.

use charge_types::{Code, Result, limits};
use gate_records::Record;

use crate::{Placement, Store, Stored};

/// The store, locked. When a write returns `Ok`, the record survives a power cut.
///
/// Each write takes a `fence`, which runs when the new bytes are ready and only the rename is
/// left. What records a fact that is already true passes [`Writer::UNFENCED`].
pub struct Writer<'a>(pub(crate) Store<'a>);

impl<'a> Writer<'a> {
    /// No fence: for a receipt, a no-send witness or a notice's result.
    pub const UNFENCED: &'static dyn Fn() -> Result<()> = &|| Ok(());

    /// The store, for reading.
    pub fn store(&self) -> Store<'a> {
        self.0
    }

    /// Writes a record whose name must not exist yet.
    pub fn create<T: Record>(
        &self,
        record: T,
        fence: &dyn Fn() -> Result<()>,
    ) -> Result<Stored<T>> {
        self.stage(record)?.publish(Placement::New, fence)
    }

    /// Replaces a record, if its file is unchanged. An equal record is not rewritten.
    pub fn replace<T: Record + PartialEq>(
        &self,
        stored: &mut Stored<T>,
        record: T,
        fence: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        if record != stored.record {
            self.stage(record)?.replace(stored, fence)?;
        }
        Ok(())
    }

    /// Puts a record's bytes on the disk now, so that storing it later needs no more room.
    pub fn stage<T: Record>(&self, record: T) -> Result<Staged<'_, T>> {
        let bytes = Self::fitting(&record)?;
        let file = Temporary { store: self.0, name: Some(self.0.disk.stage(&bytes)?) };
        Ok(Staged { file, stored: Stored { record, bytes } })
    }

    /// A record's bytes, unless there are too many to store.
    pub fn fitting(record: &impl Record) -> Result<Vec<u8>> {
        Some(record.to_bytes())
            .filter(|bytes| bytes.len() <= limits::LEAF_BYTES)
            .ok_or(Code::RecordTooLarge.into())
    }
}

/// A record that lacks only its rename. Dropping it removes its file.
pub struct Staged<'a, T> {
    file: Temporary<'a>,
    stored: Stored<T>,
}

impl<T: Record> Staged<'_, T> {
    /// Replaces a record, if its file is unchanged.
    pub fn replace(self, stored: &mut Stored<T>, fence: &dyn Fn() -> Result<()>) -> Result<()> {
        let store = self.file.store;
        *stored =
            self.publish(Placement::Replace, &|| fence().and_then(|()| store.confirm(stored)))?;
        Ok(())
    }

    fn publish(
        mut self,
        placement: Placement,
        allow: &dyn Fn() -> Result<()>,
    ) -> Result<Stored<T>> {
        let disk = self.file.store.disk;
        allow()?;
        disk.rename(self.file.name.as_deref().unwrap_or_default(), &self.stored.name(), placement)?;
        self.file.name = None;
        disk.sync().map(|()| self.stored)
    }
}

struct Temporary<'a> {
    store: Store<'a>,
    /// `None` once it is renamed.
    name: Option<String>,
}

impl Drop for Temporary<'_> {
    fn drop(&mut self) {
        self.name.iter().for_each(|name| self.store.disk.discard(name));
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.0.disk.unlock();
    }
}
