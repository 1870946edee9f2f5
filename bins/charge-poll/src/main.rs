//! `charge-poll`, the only binary that commands a car or sends a notice. It parses arguments and
//! prints; it never decides.

mod args;
mod effects;
mod poll;
mod quiet;
mod show;
mod untold;

use std::io::{self, Read};
use std::process::ExitCode;

use charge_cli::{Exit, Live, Output, Printout, parse_args, refusal_line};
use charge_survey::{Authority, Counts, Sources, estimate};
use charge_types::{Code, Limit, Refusal, Result};
use charge_workflow::{Manual, ManualOutcome, Request, set_limit};
use nanoclaw_host::Config;
use stop_signals::{Postponed, ProcessSignals, StopSignals};

use crate::args::{Args, Command};
use crate::effects::with_effects;
use crate::quiet::Memory;

fn main() -> ExitCode {
    let args: Args = match parse_args() {
        Ok(args) => args,
        Err(exit) => return exit.into(),
    };
    let signals = ProcessSignals::install();
    let exit = match &signals {
        Ok(signals) => run(&args, signals),
        Err(refusal) => Err(refusal.clone()),
    };
    let exit = exit.unwrap_or_else(|refusal| refuse(&args, &refusal));
    // A stop signal that had to wait ends the process now that everything has been said.
    if let Ok(signals) = signals {
        signals.resume();
    }
    exit.into()
}

fn run(args: &Args, signals: &dyn StopSignals) -> Result<Exit> {
    let config = match Config::load(args.config.as_deref()) {
        Err(refusal) if args.quiet && !args.json && args.command.is_none() => {
            quiet::warn(&[refusal_line(&refusal)], Memory::of_bad_config())?;
            return Ok(Exit::Refused);
        }
        loaded => loaded?,
    };
    match &args.command {
        None => poll::run(args, &config, None, signals),
        Some(Command::Request { source }) => {
            serve(args, &config, source, signals).map(|()| Exit::Done)
        }
        Some(Command::SetLimit { vehicle, percent, confirm }) => {
            let live = Live::open(&config, args.verbose)?;
            let manual = set_limit_by_hand(&live, vehicle, *percent, confirm, signals)?;
            Output::new(args.json).answer(&manual, show::manual)?;
            Ok(if manual.outcome == ManualOutcome::Accepted { Exit::Done } else { Exit::Held })
        }
    }
}

/// The host's handler reads the reply, whatever it says, so for it only a lost reply is a failure.
fn refuse(args: &Args, refusal: &Refusal) -> Exit {
    let is_request = matches!(args.command, Some(Command::Request { .. }));
    if !is_request || refusal.code == Code::OutputFailed {
        return Output::new(args.json).refuse(refusal);
    }
    match Output::Json.print_refusal(refusal) {
        Ok(()) => Exit::Done,
        Err(failure) => Output::Text.refuse(&failure),
    }
}

fn serve(args: &Args, config: &Config, source: &str, signals: &dyn StopSignals) -> Result<()> {
    let mut task = Vec::new();
    let mut stdin = io::stdin().take(Request::MAX_BYTES as u64 + 1);
    stdin.read_to_end(&mut task).map_err(|_| Code::RequestInvalid)?;
    let question = match Request::parse(&task)? {
        Request::Poll => return poll::run(args, config, Some(source), signals).map(drop),
        Request::Status => None,
        Request::Estimate(question) => Some(question),
    };
    let live = Live::open(config, args.verbose)?;
    let sources = Sources { caller: Some(source), ..live.sources() };
    match question {
        Some(question) => Output::Json.answer(&estimate(&sources, &question)?, |_, _| {}),
        None => {
            let (authority, gates) = Authority::with_gates(&sources)?;
            Output::Json.answer(&Counts::of(&gates, &authority), |_, _| {})
        }
    }
}

fn set_limit_by_hand(
    live: &Live,
    vehicle: &str,
    percent: u8,
    confirm: &str,
    signals: &dyn StopSignals,
) -> Result<Manual> {
    let mut warning = Printout::default();
    warning.warn("A manual limit stops the automation for this car until you run `charge-enroll`.");
    warning.print()?;
    let percent = Limit::new(percent).ok_or(Code::LimitOutOfRange)?;
    with_effects(live, &Postponed(signals), |effects| {
        set_limit(&live.sources(), effects, vehicle, percent, confirm)
    })
}
