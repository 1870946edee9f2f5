//! Everything that a poll needs, tried in one run. A fault skips only the checks that depend on it.

mod cadence;
mod charge_rate;
mod findings;
mod providers;
mod run;

pub use findings::{CheckReport, Finding, Status};
pub use providers::home_warnings;
pub use run::check;
