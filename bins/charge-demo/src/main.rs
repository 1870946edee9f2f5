//! `charge-demo`: the real workflow against a simulated household. It is not shipped, needs no
//! account or network, and never touches a real car.

mod sandbox;
mod timeline;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use charge_cli::warn;
use clap::Parser;

/// Runs calendar charging for a few simulated days, and prints what happens.
#[derive(Debug, Parser)]
#[command(version, after_help = "Example:\n  charge-demo --sandbox /tmp/charge-sandbox")]
struct Args {
    /// Instead, keep a simulated host alive in this new folder, for the real binaries to try
    #[arg(long, value_name = "DIR")]
    sandbox: Option<PathBuf>,

    /// Start the sandbox with a version 2 policy, as on a host that was never enrolled
    #[arg(long, requires = "sandbox")]
    unenrolled: bool,
}

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome =
        args.sandbox.map_or_else(timeline::run, |dir| sandbox::run(&dir, args.unenrolled));
    outcome.map_or_else(
        |error| {
            warn(format_args!("charge-demo: {error}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
