//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  charge-status          each car's phase and next step
  charge-status check    every fault that would stop a poll, with its fix
  charge-status plan     what this evening's poll will do, and why
  charge-status history  what the past week's polls did

Exit codes: 0 done, 1 refused or a fault was found, 2 usage.";

/// Shows what calendar charging is doing, will do, and why. It changes nothing.
///
/// With no subcommand it reads only the stored records, and asks no provider.
#[derive(Debug, Parser)]
#[command(name = "charge-status", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The config file [default: nanoclaw-charge/config.toml in the XDG config folder]
    #[arg(long, global = true, env = "CHARGE_CONFIG", value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,

    /// Print one line of JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,

    /// Tell each request's route, status, tries and time on stderr
    #[arg(long, global = true)]
    pub(crate) verbose: bool,

    /// Print the metrics to alert on, for a Prometheus textfile collector
    #[arg(long, conflicts_with = "json")]
    pub(crate) prometheus: bool,

    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Preview the evening's poll: the legs, the arithmetic, each decision and the notice
    #[command(after_help = "Example:\n  charge-status plan --days 7")]
    Plan {
        /// Also show what today and this many days ahead will need, up to 14
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=14))]
        days: Option<u32>,
    },
    /// Tell what past polls needed, did and told the owner
    History {
        /// How many days back; 400 are kept
        #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(0..=100_000))]
        days: u32,
    },
    /// Try everything that a poll needs, and name every fault with its fix
    Check,
    /// Print an enrollment to review, from the real zone, fleet, limits and saved places
    #[command(after_help = "Example:\n  charge-status draft > enrollment.json")]
    Draft,
    /// Forecast the energy, charge and stops for one trip
    #[command(
        after_help = "Example:\n  charge-status estimate --distance-km 420 --departure \"$(date -Iseconds -d 'tomorrow 08:00')\""
    )]
    Estimate {
        /// The car's exact alias or VIN [default: the default car, or the only one]
        #[arg(long, value_name = "V")]
        vehicle: Option<String>,
        /// The whole distance, from 0 to 100000
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        distance_km: f64,
        /// A time with its offset, within 14 days. One in the past counts as now
        #[arg(long, value_name = "RFC3339")]
        departure: String,
    },
    /// Replay a car's own history to show how often the plan would have been short
    #[command(after_help = "Example:\n  charge-status backtest --vehicle Belka --days 365")]
    Backtest {
        /// The car's exact alias or VIN [default: the default car, or the only one]
        #[arg(long, value_name = "V")]
        vehicle: Option<String>,
        /// How many days back, up to 730
        #[arg(long, value_name = "N", default_value_t = 365, value_parser = clap::value_parser!(u32).range(1..=730))]
        days: u32,
    },
}
