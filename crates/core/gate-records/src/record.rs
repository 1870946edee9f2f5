//! What every kind of record has in common.

use charge_types::{Code, Result};
use strict_json::{Document, Fault, Object};

/// A record that lives in one file of the store.
pub trait Record: Sized {
    /// What every file name of this kind starts with.
    const PREFIX: &str;

    /// Reads the bytes found under a file name, which must be the record's own.
    fn parse(name: &str, bytes: &[u8]) -> Result<Self>;

    /// The file name.
    fn name(&self) -> String;

    /// The bytes to store.
    fn to_bytes(&self) -> Vec<u8>;
}

/// How one kind of record is refused.
pub(crate) struct Format {
    pub(crate) version: u32,
    pub(crate) unsupported: Code,
    pub(crate) invalid: Code,
}

impl Format {
    /// Judges the version first, so that a newer or older record is never called malformed.
    pub(crate) fn parse<T: Record>(
        &self,
        name: &str,
        bytes: &[u8],
        read: impl FnOnce(&Object<'_>) -> Result<T, Fault>,
    ) -> Result<T> {
        let refuse = |code: Code| move |fault| code.at(format_args!("{name}: {fault}"));
        let document = Document::parse(bytes).map_err(refuse(self.invalid))?;
        let object = document.root().object().map_err(refuse(self.invalid))?;
        let version = object.get("schema_version").map_err(refuse(self.invalid))?;
        version.whole(self.version..=self.version).map_err(refuse(self.unsupported))?;
        let record = object.exactly(read).map_err(refuse(self.invalid))?;
        if record.name() != name {
            return Err(self
                .invalid
                .at(format_args!("{name}: the name is not the digest of its fields")));
        }
        Ok(record)
    }
}
