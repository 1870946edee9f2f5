//! Back-tests the forecast on a CSV log of your own drives.
//!
//! ```sh
//! cargo run -p energy-estimate --example backtest_csv -- drives.csv
//! ```
//!
//! `sample.csv`, beside this file, is an invented log that shows the format.

mod log;

use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use energy_estimate::{Allowances, DateTime, NaiveDate, Utc, backtest_parked_loss, backtest_plan};

/// Shows how often a charging plan would have been short on your own drives.
#[derive(Parser)]
struct Args {
    /// A CSV file with the columns started_at, duration_min, distance_km, energy_kwh and
    /// outside_temp_c. A duration or a temperature may be empty. With start_percent and
    /// end_percent too, the loss while parked is scored
    log: PathBuf,
    /// The allowance for cold weather, as a fraction
    #[arg(long, default_value_t = 0.1)]
    cold: f64,
    /// The allowance for fast roads, as a fraction
    #[arg(long, default_value_t = 0.1)]
    highway: f64,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let Err(error) = run(&args) else {
        return ExitCode::SUCCESS;
    };
    // If standard error is closed too, the exit status still tells of the failure.
    let _ = writeln!(io::stderr(), "{}: {error}", args.log.display());
    ExitCode::FAILURE
}

fn run(args: &Args) -> Result<(), Box<dyn Error>> {
    let log::Log { drives, levels } = log::read(File::open(&args.log)?)?;
    let allowances = Allowances { cold: args.cold, highway: args.highway, ..Default::default() };
    let result = backtest_plan(&drives, NaiveDate::MIN, |at| at.date_naive(), allowances)?;

    let mut out = io::stdout().lock();
    writeln!(out, "Read {} drives, and skipped {}.", drives.len(), result.skipped)?;
    let summary = result.summary.ok_or(
        "no day can be scored; that takes a day of 50 km, after 5 usable drives and 100 km \
         within 30 days, at 0.05 kWh/km or more",
    )?;
    writeln!(out, "Days scored:          {}", summary.days)?;
    writeln!(out, "Days short:           {:.1}%", summary.short_days * 100.0)?;
    writeln!(out, "Mean margin:          {:+.1}%", summary.mean_margin * 100.0)?;
    writeln!(out, "Allowance for 95%:    {:.3}", summary.allowance_95)?;
    writeln!(out, "Mean absolute error:  {:.2}%", summary.mean_absolute_error * 100.0)?;
    writeln!(out, "Bias:                 {:+.1}%", summary.bias * 100.0)?;
    if let Some(parked) = backtest_parked_loss(&levels, DateTime::<Utc>::MIN_UTC) {
        let (lost, error) = (parked.mean_loss.0, parked.mean_absolute_error.0);
        writeln!(out, "Rests scored:         {}", parked.rests)?;
        writeln!(out, "Lost in a rest:       {lost:.1} points, forecast to within {error:.1}")?;
    }
    Ok(())
}
