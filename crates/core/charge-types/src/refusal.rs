//! The error that every layer returns.

use std::fmt;

use crate::{Code, text};

/// A result whose error is a [`Refusal`].
pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// A fixed code and, optionally, the file, field or rule at fault. It never holds a value that
/// came from a provider or from the config.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// What happened.
    pub code: Code,
    /// Where, already safe for a terminal.
    pub detail: Option<String>,
}

impl Code {
    /// A refusal that also says where the fault is.
    pub fn at(self, detail: impl fmt::Display) -> Refusal {
        Refusal { code: self, detail: Some(text::printable(&detail.to_string())) }
    }
}

impl From<Code> for Refusal {
    fn from(code: Code) -> Self {
        Self { code, detail: None }
    }
}

/// The code's fixed message, and the detail for what a person typed. `{:#}` always adds it.
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code.message())?;
        match &self.detail {
            Some(detail) if f.alternate() || self.code.is_about_typed_input() => {
                write!(f, " [{detail}]")
            }
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Refusal {}
