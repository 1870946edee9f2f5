//! Replies, for a program or for a person.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use charge_types::{Code, Refusal, Result};
use serde::Serialize;
use serde_json::json;

/// The published exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Done.
    Done = 0,
    /// Refused.
    Refused = 1,
    /// The command line is wrong.
    Usage = 2,
    /// It ran, and something is held.
    Held = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// The command line, or the exit code after its help, version or mistake has been printed.
pub fn parse_args<Args: clap::Parser>() -> Result<Args, Exit> {
    Args::try_parse().map_err(|error| match unless_pipe_closed(error.print()) {
        _ if error.use_stderr() => Exit::Usage,
        Ok(()) => Exit::Done,
        Err(refusal) => Output::Text.refuse(&refusal),
    })
}

/// A reader that closes the pipe, as `head` does, has all that it wants. Any other error means that
/// somebody is missing output.
fn unless_pipe_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Code::OutputFailed.at(error)),
        _ => Ok(()),
    }
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    unless_pipe_closed(stream.write_all(text.as_bytes()).and_then(|()| stream.flush()))
}

/// A refusal with its next step, for a person.
pub fn refusal_line(refusal: &Refusal) -> String {
    match refusal.code {
        // Whoever typed a name is shown the right ones.
        code @ (Code::VehicleNotAdmitted | Code::ConfirmationMismatch) => {
            format!("{code}: {refusal:#}")
        }
        code => format!("{code}: {refusal}"),
    }
}

/// Text for a person, gathered so that printing it can fail in one place. Outside text must go
/// through `charge_types::text::printable` first.
#[derive(Default)]
#[must_use]
pub struct Printout {
    out: String,
    err: String,
}

impl Printout {
    /// Adds a line for stdout.
    pub fn line(&mut self, line: impl Display) {
        self.out += &format!("{line}\n");
    }

    /// Adds a line for stderr.
    pub fn warn(&mut self, line: impl Display) {
        self.err += &format!("{line}\n");
    }

    /// Adds a refusal with its next step, for stderr.
    pub fn refusal(&mut self, refusal: &Refusal) {
        self.warn(refusal_line(refusal));
    }

    /// Prints it all. Colour is dropped off a terminal and under `NO_COLOR`.
    pub fn print(self) -> Result<()> {
        let printed = write(anstream::stdout(), &self.out);
        write(io::stderr(), &self.err).and(printed)
    }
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

fn print_json(reply: impl Serialize) -> Result<()> {
    let json = serde_json::to_string(&versioned(reply));
    write(io::stdout(), &(json.map_err(|error| Code::OutputFailed.at(error))? + "\n"))
}

fn error(refusal: &Refusal) -> serde_json::Value {
    json!({ "code": refusal.code, "message": refusal.to_string() })
}

/// Prints a refusal as JSON, and beside it what had been done by then.
pub fn print_partial(refusal: &Refusal, done: &impl Serialize) -> Result<()> {
    print_json(json!({ "error": error(refusal), "partial": versioned(done) }))
}

impl Output {
    /// The choice made by `--json`.
    pub fn new(json: bool) -> Self {
        if json { Self::Json } else { Self::Text }
    }

    /// Prints the envelope around `data`, or what `show` makes of it for a person.
    pub fn answer<T: Serialize>(
        self,
        data: &T,
        show: impl FnOnce(&T, &mut Printout),
    ) -> Result<()> {
        #[derive(Serialize)]
        struct Reply<T> {
            status: u32,
            data: Versioned<T>,
        }
        match self {
            Self::Json => print_json(Reply { status: 200, data: versioned(data) }),
            Self::Text => {
                let mut printout = Printout::default();
                show(data, &mut printout);
                printout.print()
            }
        }
    }

    /// Prints a refusal with its next step.
    pub fn print_refusal(self, refusal: &Refusal) -> Result<()> {
        // When it is stdout that has failed, only stderr is left to say so.
        if self == Self::Json && refusal.code != Code::OutputFailed {
            return print_json(json!({ "error": error(refusal) }));
        }
        let mut printout = Printout::default();
        printout.refusal(refusal);
        printout.print()
    }

    /// Prints a refusal, and gives the exit code for it.
    pub fn refuse(self, refusal: &Refusal) -> Exit {
        if let Err(failure) = self.print_refusal(refusal) {
            // If this fails too, the exit code is all that is left.
            let _ = self.print_refusal(&failure);
        }
        Exit::Refused
    }
}
