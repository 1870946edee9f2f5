//! Exact JSON, shared with JavaScript.
//!
//! Derived deserializers take arrays for objects, read a missing field as null, refuse `80.0` as
//! an integer and quote values in their errors. The contract wants the opposite of each, so
//! policies, records and requests are read through [`Node`], whose faults name a field and a rule.

mod node;
mod tree;

use serde::Serialize;

pub use node::{Fault, Faults, Node, Object};
pub use tree::Document;

/// A number as JavaScript writes it: whole values have no `.0`.
pub fn number(value: f64) -> serde_json::Value {
    const MAX_EXACT: f64 = (1u64 << 53) as f64;
    if value.fract() == 0.0 && value.abs() <= MAX_EXACT {
        (value as i64).into()
    } else {
        value.into()
    }
}

/// Compact JSON of one of our own values.
pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    // Only a map with non-string keys can fail, and we have none.
    serde_json::to_vec(value).unwrap_or_default()
}
