//! What is wrong with a document, and where.

use std::fmt;

/// A broken rule and the field that broke it. It never holds the field's value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(pub(crate) String);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Gathers faults, so that a person can correct all of a file's mistakes at once.
#[derive(Default)]
pub struct Faults(pub(crate) Vec<Fault>);

impl Faults {
    /// Returns the value, or notes the fault and returns `None`.
    pub fn keep<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(fault) => {
                self.0.push(fault);
                None
            }
        }
    }
}

/// The way from the root to a value. It is a linked list on the stack, so it costs nothing until
/// there is a fault to report.
#[derive(Clone, Copy)]
pub(crate) enum Path<'a> {
    Root,
    Field(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl Path<'_> {
    pub(crate) fn fault(&self, rule: impl fmt::Display) -> Fault {
        match self {
            Self::Root => Fault(rule.to_string()),
            _ => Fault(format!("{self}: {rule}")),
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Field(Self::Root, name) => write!(f, "{name:.60}"),
            Self::Field(parent, name) => write!(f, "{parent}.{name:.60}"),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}
