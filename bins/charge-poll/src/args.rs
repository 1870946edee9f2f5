//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  */15 * * * * /usr/local/bin/charge-poll --quiet   one line of a crontab
  charge-poll --json                                one poll, with its result

Exit codes: 0 done, 1 refused, 2 usage, 3 it ran and something is held.";

/// Raises a Tesla's charge limit for tomorrow's drives, and restores it after the trip.
///
/// With no subcommand it runs one poll. It is safe to run often, and off a terminal a healthy
/// poll prints nothing. `charge-status plan` shows what it would do.
#[derive(Debug, Parser)]
#[command(name = "charge-poll", version, after_help = EXAMPLES)]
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

    /// Print the same words only once a day, so that cron does not mail them every 15 minutes
    #[arg(long)]
    pub(crate) quiet: bool,

    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Answer one tessie_charge_request task from stdin, for the host's IPC handler
    #[command(after_help = "Example:\n  charge-poll request --source telegram_main < task.json")]
    Request {
        /// The group folder in which the host found the task
        #[arg(long, value_name = "FOLDER", allow_hyphen_values = true)]
        source: String,
    },
    /// Set a limit by hand. Automation for that car stops until you run charge-enroll
    #[command(
        after_help = "Example:\n  charge-poll set-limit --vehicle Belka --percent 80 --confirm 'Belka:set_charge_limit'"
    )]
    SetLimit {
        /// The car's exact alias or VIN
        #[arg(long, value_name = "V")]
        vehicle: String,
        /// The limit, from 50 to 100
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(50..=100))]
        percent: u8,
        /// The car's alias followed by :set_charge_limit
        #[arg(long, value_name = "TEXT")]
        confirm: String,
    },
}
