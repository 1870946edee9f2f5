//! Printing as things happen.

use std::error::Error;
use std::fmt::Display;

use charge_cli::Printout;

pub(crate) type Outcome = Result<(), Box<dyn Error>>;

pub(crate) fn say(line: impl Display) -> Outcome {
    let mut printout = Printout::default();
    printout.line(line);
    Ok(printout.print()?)
}
