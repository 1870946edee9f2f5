//! Runs generated households, or the whole sweep, and prints what they reached.

#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::process::ExitCode;
use std::time::Instant;

use charge_proof::{Faults, Scenario, Strides, Tally, live, sweep};
use clap::Parser;

/// Checks the nine guarantees in simulated households.
#[derive(Parser)]
struct Options {
    /// Go on until this many polls have made a request [default: one household]
    #[arg(long)]
    polls: Option<u64>,
    /// Go on for this long instead
    #[arg(long, conflicts_with = "polls")]
    seconds: Option<u64>,
    /// The first household's seed; each next one adds 1
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Inject no fault
    #[arg(long)]
    no_faults: bool,
    /// Print all of a failure's trace, and not only its end
    #[arg(long)]
    whole_trace: bool,
    /// Run no household: interrupt each operation, and each recovery, at every I/O point
    #[arg(long, exclusive = true)]
    sweep: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    match if options.sweep { sweep_all() } else { simulate(&options) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("{failure}");
            ExitCode::FAILURE
        }
    }
}

fn simulate(options: &Options) -> Result<(), String> {
    let (faults, flag) =
        if options.no_faults { (Faults::Off, " --no-faults") } else { (Faults::On, "") };
    let (started, mut tally, mut households) = (Instant::now(), Tally::default(), 0);
    while households == 0
        || options.polls.is_some_and(|polls| tally.busy_polls() < polls)
        || options.seconds.is_some_and(|seconds| started.elapsed().as_secs() < seconds)
    {
        let seed = options.seed.wrapping_add(households);
        tally.add(&live(seed, faults, &charge_workflow::poll).map_err(|failure| {
            let trace =
                if options.whole_trace { format!("{failure:#}") } else { failure.to_string() };
            format!("{trace}\nreplay it with --seed {seed}{flag}")
        })?);
        households += 1;
    }
    let (seed, seconds) = (options.seed, started.elapsed().as_secs());
    println!(
        "{tally}No guarantee broke in {households} households from seed {seed}, in {seconds} s."
    );
    Ok(())
}

fn sweep_all() -> Result<(), String> {
    println!("{:<20} points singles aftermaths   pairs", "");
    for scenario in Scenario::ALL {
        let (name, it) = (format!("{scenario:?}"), sweep(scenario, Strides::WHOLE)?);
        println!(
            "{name:<20} {:>6} {:>7} {:>10} {:>7}",
            it.points, it.singles, it.aftermaths, it.pairs
        );
    }
    Ok(())
}
