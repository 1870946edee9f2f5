//! Reading records, and writing them durably on the condition that nothing else has.

use std::ops::Deref;

use charge_types::{Code, Result, limits};
use gate_records::Record;

use crate::{Disk, Lock, Placement};

/// A record with the exact bytes that it was read from or written as.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored<T> {
    record: T,
    bytes: Vec<u8>,
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.record
    }
}

/// The store, read-only.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub(crate) disk: &'a dyn Disk,
}

impl<'a> Store<'a> {
    /// The store on a disk.
    pub fn new(disk: &'a dyn Disk) -> Self {
        Self { disk }
    }

    /// Checks the directory, and reads `policy.json`.
    pub fn policy(self) -> Result<Vec<u8>> {
        self.disk.verify().and_then(|()| self.unverified_policy())
    }

    /// Reads `policy.json` for a diagnosis, which goes on past a fault of the directory.
    pub fn unverified_policy(self) -> Result<Vec<u8>> {
        self.disk
            .read("policy.json")?
            .ok_or_else(|| Code::PolicyInvalid.at("policy.json: does not exist"))
    }

    /// The record under a name, if that name exists.
    pub fn load<T: Record>(self, name: &str) -> Result<Option<Stored<T>>> {
        let parse = |bytes: Vec<u8>| Ok(Stored { record: T::parse(name, &bytes)?, bytes });
        self.disk.read(name)?.map(parse).transpose()
    }

    /// Refuses unless the file still has the bytes that were read.
    pub fn confirm<T: Record>(self, stored: &Stored<T>) -> Result<()> {
        let name = stored.name();
        match self.disk.read(&name)? {
            Some(bytes) if bytes == stored.bytes => Ok(()),
            _ => Err(Code::RecordChanged.at(name)),
        }
    }

    /// Takes the lock, which lasts as long as the writer.
    pub fn lock(self, lock: Lock) -> Result<Writer<'a>> {
        self.disk.lock(lock)?;
        Ok(Writer(self))
    }
}

/// The store, locked. When a write returns `Ok`, the record survives a power cut.
///
/// Each write takes a `fence`, which runs when the new bytes are ready and only the rename is
/// left. What records a fact that is already true passes [`Writer::UNFENCED`].
pub struct Writer<'a>(Store<'a>);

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
        self.write(record, Placement::New, fence)
    }

    /// Replaces a record, if its file is unchanged. An equal record is not rewritten.
    pub fn replace<T: Record + PartialEq>(
        &self,
        stored: &mut Stored<T>,
        record: T,
        fence: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        if record != stored.record {
            *stored = self.write(record, Placement::Replace, &|| {
                fence().and_then(|()| self.0.confirm(stored))
            })?;
        }
        Ok(())
    }

    fn write<T: Record>(
        &self,
        record: T,
        placement: Placement,
        allow: &dyn Fn() -> Result<()>,
    ) -> Result<Stored<T>> {
        let (disk, bytes) = (self.0.disk, record.to_bytes());
        if bytes.len() > limits::LEAF_BYTES {
            return Err(Code::RecordTooLarge.into());
        }
        let staged = disk.stage(&bytes)?;
        allow()
            .and_then(|()| disk.rename(&staged, &record.name(), placement))
            .inspect_err(|_| disk.discard(&staged))?;
        disk.sync()?;
        Ok(Stored { record, bytes })
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.0.disk.unlock();
    }
}
