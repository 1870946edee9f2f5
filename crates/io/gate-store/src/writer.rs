//! Writing records durably, on the condition that nothing else has.

use charge_types::{Code, Result, limits};
use gate_records::Record;

use crate::{Lock, Placement, Store, Stored, WriteDisk};

/// The store, locked. When a write returns `Ok`, the record survives a power cut.
///
/// Each write takes a `fence`: a check that the caller still has the right to write. It runs when
/// the new bytes are ready and only the rename is left. A write that merely records what has
/// already happened passes [`Writer::UNFENCED`].
pub struct Writer<'a> {
    store: Store<'a>,
    disk: &'a dyn WriteDisk,
}

impl<'a> Writer<'a> {
    /// No fence: for Tessie's answer, a command that was never sent, or a notice's result.
    pub const UNFENCED: &'static dyn Fn() -> Result<()> = &|| Ok(());

    /// Takes the store's lock, which lasts as long as the writer.
    pub fn lock(store: Store<'a>, disk: &'a dyn WriteDisk, lock: Lock) -> Result<Self> {
        disk.lock(lock)?;
        Ok(Self { store, disk })
    }

    /// The store, for reading.
    pub fn store(&self) -> Store<'a> {
        self.store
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
        let bytes = Self::bytes_within_limit(&record)?;
        let file = Temporary { writer: self, name: self.disk.stage(&bytes)?, is_renamed: false };
        Ok(Staged { file, stored: Stored { record, bytes } })
    }

    /// A record's bytes, unless there are too many to store.
    pub fn bytes_within_limit(record: &impl Record) -> Result<Vec<u8>> {
        let bytes = record.to_bytes();
        if bytes.len() > limits::FILE_BYTES { Err(Code::RecordTooLarge.into()) } else { Ok(bytes) }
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
        let store = self.file.writer.store;
        *stored =
            self.publish(Placement::Replace, &|| fence().and_then(|()| store.confirm(stored)))?;
        Ok(())
    }

    fn publish(
        mut self,
        placement: Placement,
        allow: &dyn Fn() -> Result<()>,
    ) -> Result<Stored<T>> {
        let disk = self.file.writer.disk;
        allow()?;
        disk.rename(&self.file.name, &self.stored.name(), placement)?;
        self.file.is_renamed = true;
        disk.sync()?;
        Ok(self.stored)
    }
}

struct Temporary<'a> {
    writer: &'a Writer<'a>,
    name: String,
    is_renamed: bool,
}

impl Drop for Temporary<'_> {
    fn drop(&mut self) {
        if !self.is_renamed {
            self.writer.disk.discard(&self.name);
        }
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.disk.unlock();
    }
}
