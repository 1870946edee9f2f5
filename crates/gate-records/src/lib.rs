//! The charge, notice and journal records: their bytes, their file names and their legal changes.
//! A value of one of these types always satisfies its contract. It never knows about files.

mod charge;
mod charge_json;
mod journal;
mod legs;
mod notice;

use charge_types::json::{Document, Fault, Object};
use charge_types::{Code, Result};

pub use charge::{Action, Attempt, ChargeRecord, Hold, Phase};
pub use journal::{Journal, Receipt};
pub use legs::{LegRef, Legs};
pub use notice::{NoticePhase, NoticeRecord};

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
struct Format {
    version: u32,
    unsupported: Code,
    invalid: Code,
}

impl Format {
    /// Judges the version first, so that a newer or older record is never called malformed.
    fn parse<T: Record>(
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
        let record = read(&object).map_err(refuse(self.invalid))?;
        if record.name() != name {
            return Err(self
                .invalid
                .at(format_args!("{name}: the name is not the digest of its fields")));
        }
        Ok(record)
    }
}
