//! `charge-demo`: the real workflow against a simulated household. It is not shipped, needs no
//! account or network, and never touches a real car.

mod sandbox;
mod say;
mod story;

use std::path::PathBuf;
use std::process::ExitCode;

use charge_cli::Printout;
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

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = args.sandbox.map_or_else(story::run, |dir| sandbox::run(&dir, args.unenrolled));
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let mut printout = Printout::default();
    printout.warn(format_args!("charge-demo: {error}"));
    // If this fails too, the exit code is all that is left.
    let _ = printout.print();
    ExitCode::FAILURE
}
