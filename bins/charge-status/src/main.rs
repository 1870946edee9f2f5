//! `charge-status`, the operator's read-only tools. It parses arguments, and prints the reports
//! of `charge-diagnostics`. It never writes a file, commands a car or sends a notice.

mod args;
mod backtest;
mod check;
mod draft;
mod estimate;
mod history;
mod plan;
mod status;
mod terminal;

use std::process::ExitCode;

use charge_cli::{Exit, Live, Output, Printout, System, parse_args, tracer};
use charge_diagnostics::{self as diagnostics, Question, named_or_usual_car};
use charge_types::{Clock, Result};
use clap::CommandFactory;
use clap::error::ErrorKind;
use nanoclaw_host::Config;
use poll_history::History;

use crate::args::{Args, Command};
use crate::terminal::with_progress;

fn main() -> ExitCode {
    let args: Args = match parse_args() {
        Ok(args) => args,
        Err(exit) => return exit.into(),
    };
    if args.prometheus && args.command.is_some() {
        let conflict = "--prometheus takes no subcommand";
        Args::command().error(ErrorKind::ArgumentConflict, conflict).exit();
    }
    let output = Output::new(args.json);
    run(&args, output).unwrap_or_else(|refusal| output.refuse(&refusal)).into()
}

fn run(args: &Args, output: Output) -> Result<Exit> {
    let (loaded, clock) = (Config::load(args.config.as_deref()), System::default());
    let config = || loaded.as_ref().map_err(Clone::clone);
    let live = || Live::open(config()?, args.verbose);
    let history = || History::in_state_dir(config()?.state_dir.as_deref());
    let mut is_sound = true;
    match &args.command {
        None if args.prometheus => {
            let live = live();
            let sources = live.as_ref().map(Live::sources).map_err(Clone::clone);
            let metrics = diagnostics::metrics(sources, history(), clock.now());
            let mut printout = Printout::default();
            status::show_metrics(&metrics, &mut printout);
            printout.print()?;
            is_sound = metrics.refusal.is_none();
        }
        None => {
            let report = diagnostics::status(&live()?.sources(), history())?;
            output.answer(&report.counts, |_, printout| status::show(&report, printout))?;
        }
        Some(Command::History { days }) => {
            let report =
                diagnostics::history(&history()?, &config()?.checkout, clock.now(), *days)?;
            output.answer(&report, history::show)?;
            let mut warnings = Printout::default();
            report.warnings.iter().for_each(|damage| warnings.refusal(damage));
            warnings.print()?;
        }
        Some(Command::Plan { days }) => {
            let live = live()?;
            let plan = with_progress(
                args.verbose,
                "Reading the calendar, the cars and the routes",
                || diagnostics::plan_with_outlook(&live.sources(), clock.now(), *days),
            )?;
            output.answer(&plan, plan::show)?;
            is_sound = plan.hold.is_none();
        }
        Some(Command::Check) => {
            let report = with_progress(args.verbose, "Checking", || {
                diagnostics::check(config(), &clock, tracer(args.verbose))
            });
            output.answer(&report, check::show)?;
            is_sound = report.faults == 0;
        }
        Some(Command::Draft) => {
            let live = live()?;
            let draft = with_progress(args.verbose, "Reading the fleet and its past year", || {
                diagnostics::draft(&live.sources(), &clock, None)
            })?;
            output.answer(&draft, draft::show)?;
        }
        Some(Command::Estimate { vehicle, distance_km, departure }) => {
            let live = live()?;
            let estimate = with_progress(args.verbose, "Reading the car's measurements", || {
                let vehicle = named_or_usual_car(&live.sources(), vehicle.as_deref())?;
                diagnostics::estimate(
                    &live.sources(),
                    &Question::new(&vehicle, *distance_km, departure)?,
                )
            })?;
            output.answer(&estimate, estimate::show)?;
        }
        Some(Command::Backtest { vehicle, days }) => {
            let live = live()?;
            let backtest = with_progress(args.verbose, "Reading the car's drives", || {
                let vehicle = named_or_usual_car(&live.sources(), vehicle.as_deref())?;
                diagnostics::backtest(&live.sources(), &vehicle, *days)
            })?;
            output.answer(&backtest, backtest::show)?;
        }
    }
    Ok(if is_sound { Exit::Done } else { Exit::Refused })
}
