//! Takes households through a year each, and prints the judge's score.

#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use charge_mornings::{Bar, Logs, Score, Trial, simulate_household};
use clap::Parser;

/// Judges calendar charging by the morning, in simulated households.
#[derive(Parser)]
struct Options {
    /// How many households
    #[arg(long, default_value_t = 10)]
    years: u64,
    /// The first household's seed; each next one adds 1
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The folder whose drives/ has the real logs [default: generate the driving]
    #[arg(long, env = "CHARGE_TEST_DATA", value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// Run all of an evening's polls, even those that meet nothing new
    #[arg(long)]
    every_poll: bool,
    /// Fail above this many surprises in a household-year
    #[arg(long, value_name = "N", default_value_t = Bar::default().surprises)]
    most_surprises: f64,
    /// Fail above this many false alarms in a household-year
    #[arg(long, value_name = "N", default_value_t = Bar::default().false_alarms)]
    most_false_alarms: f64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// List each surprise, false alarm and needless stop
    #[arg(long, conflicts_with = "json")]
    findings: bool,
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let (options, started) = (Options::parse(), Instant::now());
    let logs = options.data.as_deref().map(Logs::read).transpose()?.unwrap_or_default();
    let trial = Trial {
        days: 365,
        logs: &logs,
        poll: &charge_workflow::poll,
        runs_every_poll: options.every_poll,
    };
    let seeds = Mutex::new(options.seed..options.seed + options.years);
    let next_seed = || seeds.lock().ok()?.next();
    let work = || {
        Vec::from_iter(std::iter::from_fn(next_seed).map(|seed| simulate_household(seed, trial)))
    };
    let (threads, mut score) = (std::thread::available_parallelism()?.get(), Score::default());
    let results = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join()).collect::<Result<Vec<_>, _>>()
    });
    results.map_err(|_| "a household broke")?.into_iter().flatten().for_each(|it| score.add(it));

    if options.findings {
        score.findings.sort();
        score.findings.iter().for_each(|finding| println!("{finding}"));
    }
    if options.json {
        println!("{}", score.to_json());
    } else {
        println!("{score}That took {:.0?}.", started.elapsed());
    }
    let bar = Bar { surprises: options.most_surprises, false_alarms: options.most_false_alarms };
    let failures = score.failures(bar);
    failures.iter().for_each(|failure| eprintln!("Failed: {failure}. --findings says where."));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
