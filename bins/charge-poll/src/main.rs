//! `charge-poll`, the only binary that commands a car or sends a notice. It parses arguments and
//! prints; it never decides.

mod args;
mod effects;
mod poll;
mod show;

use std::io::{self, Read};
use std::process::ExitCode;

use charge_cli::{Exit, Live, Output, Printout, parse_args};
use charge_survey::{Authority, Counts, Sources, estimate};
use charge_types::{Code, Limit, Result};
use charge_workflow::{ManualOutcome, Request, set_limit};
use nanoclaw_host::Config;

use crate::args::{Args, Command};
use crate::effects::with_effects;
use crate::poll::Audience;

fn main() -> ExitCode {
    let args: Args = match parse_args() {
        Ok(args) => args,
        Err(exit) => return exit.into(),
    };
    let output = Output::new(args.json);
    let result = match &args.command {
        None => Config::load(args.config.as_deref()).and_then(|config| {
            let audience =
                if args.json { Audience::Program } else { Audience::Person { quiet: args.quiet } };
            poll::run(&config, None, audience)
        }),
        // The host's handler reads the reply, whatever it says, so only a lost reply is a failure.
        Some(Command::Request { source }) => match serve(&args, source) {
            Err(refusal) if refusal.code != Code::OutputFailed => {
                Output::Json.print_refusal(&refusal)
            }
            served => served,
        }
        .map(|()| Exit::Done),
        Some(Command::SetLimit { vehicle, percent, confirm }) => {
            set_limit_by_hand(&args, vehicle, *percent, confirm)
        }
    };
    result.unwrap_or_else(|refusal| output.refuse(&refusal)).into()
}

fn serve(args: &Args, source: &str) -> Result<()> {
    let config = Config::load(args.config.as_deref())?;
    let mut task = Vec::new();
    let mut stdin = io::stdin().take(Request::MAX_BYTES as u64 + 1);
    stdin.read_to_end(&mut task).map_err(|_| Code::RequestInvalid)?;
    let question = match Request::parse(&task)? {
        Request::Poll => return poll::run(&config, Some(source), Audience::Handler).map(drop),
        Request::Status => None,
        Request::Estimate(question) => Some(question),
    };
    let live = Live::open(&config)?;
    let sources = Sources { caller: Some(source), ..live.sources() };
    match question {
        Some(question) => Output::Json.answer(&estimate(&sources, &question)?, |_, _| {}),
        None => {
            let (authority, gates) = Authority::with_gates(&sources)?;
            Output::Json.answer(&Counts::of(&gates, &authority), |_, _| {})
        }
    }
}

fn set_limit_by_hand(args: &Args, vehicle: &str, percent: u8, confirm: &str) -> Result<Exit> {
    let live = Live::open(&Config::load(args.config.as_deref())?)?;
    let mut warning = Printout::default();
    warning.warn("A manual limit stops the automation for this car until you run `charge-enroll`.");
    warning.print()?;
    let percent = Limit::new(percent).ok_or(Code::LimitOutOfRange)?;
    let manual = with_effects(&live, |effects| {
        set_limit(&live.sources(), effects, vehicle, percent, confirm)
    })?;
    Output::new(args.json).answer(&manual, show::manual)?;
    Ok(if manual.outcome == ManualOutcome::Accepted { Exit::Done } else { Exit::Held })
}
