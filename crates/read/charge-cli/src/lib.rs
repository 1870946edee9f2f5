//! What the charging binaries share: the real store, host, network and clock, for reading only; the
//! JSON *envelope* around every reply; and the exit codes. It never has an effect on a car or a
//! record, and never decides anything.

mod live;
mod output;

pub use live::{Live, System, tracer};
pub use output::{Exit, Output, Printout, parse_args, print_partial, refusal_line};
