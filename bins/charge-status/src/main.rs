//! `charge-status`, the operator's read-only tools. It never writes to the store, commands a car
//! or sends a notice, and does not link the code that could.

mod args;
mod backtest;
mod check;
mod draft;
mod estimate;
mod places;
mod plan;
mod status;
mod terminal;

use std::process::ExitCode;

use charge_cli::{Exit, Live, Output};
use charge_survey::Question;
use charge_types::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::args::{Args, Command};

fn main() -> ExitCode {
    let args = Args::parse();
    if args.prometheus && args.command.is_some() {
        Args::command()
            .error(ErrorKind::ArgumentConflict, "--prometheus takes no subcommand")
            .exit();
    }
    let output = Output::new(args.json);
    run(&args, output).unwrap_or_else(|refusal| output.refuse(&refusal)).into()
}

fn run(args: &Args, output: Output) -> Result<Exit> {
    let live = || Live::open(args.config.as_deref());
    match &args.command {
        None if args.prometheus => status::prometheus(live())?,
        None => status::run(&live()?.sources(), output)?,
        Some(Command::Plan) => return plan::run(&live()?.sources(), output),
        Some(Command::Check) => return Ok(check::run(args.config.as_deref(), output)),
        Some(Command::Draft) => draft::run(&live()?, output)?,
        Some(Command::Estimate { vehicle, distance_km, departure }) => {
            estimate::run(
                &live()?.sources(),
                &Question::new(vehicle, *distance_km, departure)?,
                output,
            )?;
        }
        Some(Command::Backtest { vehicle, days }) => {
            backtest::run(&live()?.sources(), vehicle, *days, output)?
        }
    }
    Ok(Exit::Done)
}
