//! Replies, for a program or for a person. A closed pipe is not an error worth dying for.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use charge_types::{Code, Refusal};
use serde::Serialize;
use serde_json::json;

/// The published exit codes. Usage errors, which are 2, come from the argument parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Done.
    Done = 0,
    /// Refused.
    Refused = 1,
    /// It ran, and something is held.
    Held = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Writes a line to stdout.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Writes a line to stderr.
pub fn warn(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Who reads the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// A program: one line of JSON on stdout.
    Json,
    /// A person.
    Text,
}

#[derive(Serialize)]
struct Versioned<T> {
    schema_version: u32,
    #[serde(flatten)]
    fields: T,
}

fn versioned<T>(fields: T) -> Versioned<T> {
    Versioned { schema_version: 1, fields }
}

fn say_json(reply: impl Serialize) {
    say(json!(versioned(reply)));
}

impl Output {
    /// The choice made by `--json`.
    pub fn new(json: bool) -> Self {
        if json { Self::Json } else { Self::Text }
    }

    /// Prints the reply envelope around `data`, or lets `show` address a person.
    pub fn answer<T: Serialize>(self, data: &T, show: impl FnOnce(&T)) {
        #[derive(Serialize)]
        struct Reply<T> {
            status: u32,
            data: Versioned<T>,
        }
        match self {
            Self::Json => say_json(Reply { status: 200, data: versioned(data) }),
            Self::Text => show(data),
        }
    }

    /// Prints a refusal with its next step.
    pub fn refuse(self, refusal: &Refusal) -> Exit {
        match self {
            Self::Json => say_json(
                json!({ "error": { "code": refusal.code, "message": refusal.to_string() } }),
            ),
            // Whoever typed a name is shown the right ones.
            Self::Text
                if matches!(
                    refusal.code,
                    Code::VehicleNotAdmitted | Code::ConfirmationMismatch
                ) =>
            {
                warn(format_args!("{}: {refusal:#}", refusal.code));
            }
            Self::Text => warn(format_args!("{}: {refusal}", refusal.code)),
        }
        Exit::Refused
    }
}
