//! Policy schema 1: its exact fields and their bounds.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::exempt::ExemptNames;
use crate::limits::MAX_SOURCE_BYTES;
use crate::lines::BYTE_ORDER_MARK;
use crate::name::single_spaced;

pub(crate) const SCHEMA_VERSION: u64 = 1;
/// The readers of the output are JavaScript, where larger integers lose digits.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// A checked `memory-budget-policy.json`.
#[derive(Debug)]
pub struct Policy {
    pub(crate) budget: usize,
    pub(crate) section_max_chars: usize,
    max_source_bytes: usize,
    pub(crate) exempt_names: ExemptNames,
    pub(crate) sha256: String,
}

/// Why a policy is unsupported. No message quotes the file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum PolicyError {
    #[error("it is not valid UTF-8; save it as UTF-8")]
    NotUtf8,
    #[error("it is not one object in strict JSON; look at line {line}, column {column}")]
    NotAnObject { line: usize, column: usize },
    #[error("schema_version must be {SCHEMA_VERSION}, in digits alone; no other version is read")]
    UnsupportedVersion,
    #[error("{0} is missing")]
    MissingField(&'static str),
    #[error("{0} is given twice")]
    RepeatedField(&'static str),
    #[error(
        "it has a field other than schema_version, budget, section_max_chars, max_source_bytes \
         and exempt_headings"
    )]
    UnknownField,
    #[error("{field} must be an integer from 1 to {max}, written in digits alone")]
    OutOfRange { field: &'static str, max: u64 },
    #[error("exempt_headings must be an array of strings")]
    NamesNotStrings,
    #[error("name {0} of exempt_headings must be words with single spaces between them")]
    MalformedName(usize),
    #[error("name {0} of exempt_headings repeats an earlier one (case is ignored)")]
    RepeatedName(usize),
}

impl Policy {
    /// Reads a policy file's bytes, which may start with a byte order mark.
    ///
    /// # Errors
    /// Anything but the five fields of schema 1, each once and within its bounds.
    pub fn parse(bytes: &[u8]) -> Result<Self, PolicyError> {
        let text = str::from_utf8(bytes).map_err(|_| PolicyError::NotUtf8)?;
        let json = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let mut fields: Fields = serde_json::from_str(json).map_err(|error| {
            PolicyError::NotAnObject { line: error.line(), column: error.column().max(1) }
        })?;
        // The version comes first, because a later schema has other fields.
        if fields.take("schema_version")?.as_u64() != Some(SCHEMA_VERSION) {
            return Err(PolicyError::UnsupportedVersion);
        }
        let policy = Self {
            budget: fields.take_positive("budget", MAX_SAFE_INTEGER)?,
            section_max_chars: fields.take_positive("section_max_chars", MAX_SAFE_INTEGER)?,
            max_source_bytes: fields.take_positive("max_source_bytes", MAX_SOURCE_BYTES)?,
            exempt_names: exempt_names(&fields.take("exempt_headings")?)?,
            sha256: hex::encode(Sha256::digest(bytes)),
        };
        if fields.0.is_empty() { Ok(policy) } else { Err(PolicyError::UnknownField) }
    }

    /// The largest input that [`measure`](crate::measure) accepts.
    pub fn max_source_bytes(&self) -> usize {
        self.max_source_bytes
    }
}

fn exempt_names(value: &Value) -> Result<ExemptNames, PolicyError> {
    let mut names = ExemptNames::default();
    for (name, position) in value.as_array().ok_or(PolicyError::NamesNotStrings)?.iter().zip(1..) {
        let name = name.as_str().ok_or(PolicyError::NamesNotStrings)?;
        // A stray space matches no heading, and would silently leave the rules unprotected.
        if name.is_empty() || single_spaced(name) != name {
            return Err(PolicyError::MalformedName(position));
        }
        if !names.insert(name) {
            return Err(PolicyError::RepeatedName(position));
        }
    }
    Ok(names)
}

/// An object's members as written. A map would hide a repeated key, and a derived struct would
/// accept an array.
struct Fields(Vec<(String, Value)>);

impl Fields {
    fn take(&mut self, field: &'static str) -> Result<Value, PolicyError> {
        let mut found = self.0.extract_if(.., |(key, _)| key == field);
        match (found.next(), found.next()) {
            (Some((_, value)), None) => Ok(value),
            (Some(_), Some(_)) => Err(PolicyError::RepeatedField(field)),
            (None, _) => Err(PolicyError::MissingField(field)),
        }
    }

    fn take_positive(&mut self, field: &'static str, max: u64) -> Result<usize, PolicyError> {
        self.take(field)?
            .as_u64()
            .filter(|number| (1..=max).contains(number))
            .and_then(|number| usize::try_from(number).ok())
            .ok_or(PolicyError::OutOfRange { field, max })
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
