//! Reads JSON that must be exact, and that a JavaScript program reads and writes too. It knows
//! nothing about charging.
//!
//! A derived deserializer takes an array for an object, reads a missing field as null, refuses
//! `80.0` as an integer and quotes values in its errors. This crate does the opposite of each.
//! Parse a [`Document`], and read its values by field name through [`Node`] and [`Object`]. A
//! [`Fault`] names the field and the rule that it breaks, and never the value, which may be secret.

mod fault;
mod node;
mod tree;

pub use fault::{Fault, Faults};
pub use node::{Document, Node, Object};

/// A number as JavaScript writes it: whole values have no `.0`.
pub fn number(value: f64) -> serde_json::Value {
    const MAX_EXACT: f64 = (1u64 << 53) as f64;
    if value.fract() == 0.0 && value.abs() <= MAX_EXACT {
        (value as i64).into()
    } else {
        value.into()
    }
}

/// A value's compact JSON, as JavaScript's `JSON.stringify` writes it.
pub fn to_bytes(value: &serde_json::Value) -> Vec<u8> {
    value.to_string().into_bytes()
}
