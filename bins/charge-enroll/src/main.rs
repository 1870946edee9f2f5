//! `charge-enroll`, the operator's way to turn calendar charging on, and the only binary that can
//! write a policy. It finds the enrollment, shows what `policy-writer` makes of it, and asks.

mod args;
mod editor;
mod enroll;
mod operator;
mod pause;
mod summary;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use charge_cli::{Output, parse_args};
use clap::CommandFactory;
use clap::error::ErrorKind;
use nanoclaw_host::Config;
use policy_writer::Overrules;
use stop_signals::{Postponed, ProcessSignals, StopSignals};

use crate::args::Args;
use crate::operator::Operator;

fn main() -> ExitCode {
    let args: Args = match parse_args() {
        Ok(args) => args,
        Err(exit) => return exit.into(),
    };
    if !args.yes && !io::stdin().is_terminal() {
        let usage = "there is no terminal to ask on; a script must pass --from FILE --yes";
        Args::command().error(ErrorKind::MissingRequiredArgument, usage).exit();
    }
    let output = Output::new(args.json);
    let signals = match ProcessSignals::install() {
        Ok(signals) => signals,
        Err(refusal) => return output.refuse(&refusal).into(),
    };
    let operator = Operator { output, signals: &Postponed(&signals) };
    let overrules =
        Overrules { abandon_trip: args.abandon_trip, accept_limits: args.accept_limits };
    let run = if args.pause { pause::run } else { enroll::run };
    let exit = Config::load(args.config.as_deref())
        .and_then(|config| run(&args, &config, overrules, &operator))
        .unwrap_or_else(|refusal| output.refuse(&refusal));
    // A stop signal that had to wait ends the process now that everything has been said.
    signals.resume();
    exit.into()
}
