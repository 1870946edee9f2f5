//! Reading records.

use std::ops::Deref;

use charge_types::{Code, Result};
use gate_records::Record;

use crate::ReadDisk;

/// The name of the file that holds the policy and its enrollment.
pub const POLICY_FILE: &str = "policy.json";
/// How the name of each replaced policy starts. The UTC time of its replacement follows.
pub const KEPT_POLICY_PREFIX: &str = "policy-before-";

/// A record with the exact bytes that it was read from or written as.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored<T> {
    pub(crate) record: T,
    pub(crate) bytes: Vec<u8>,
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
    pub(crate) disk: &'a dyn ReadDisk,
}

impl<'a> Store<'a> {
    /// The store on a disk.
    pub fn new(disk: &'a dyn ReadDisk) -> Self {
        Self { disk }
    }

    /// Checks that the directory is private and still the one at its path.
    pub fn verify(self) -> Result<()> {
        self.disk.verify()
    }

    /// The bytes of `policy.json`.
    pub fn policy(self) -> Result<Vec<u8>> {
        self.disk
            .read(POLICY_FILE)?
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
}
