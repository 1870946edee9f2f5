//! `charge-poll`, the only binary with effects. It parses arguments and prints; it never decides.

mod args;
mod show;

use std::io::{self, Read};
use std::process::ExitCode;

use charge_cli::{Exit, Live, Output, warn};
use charge_survey::{Authority, Counts, Sources, estimate};
use charge_types::{Code, Limit, Result};
use charge_workflow::{Effects, ManualOutcome, Request, poll, set_limit};
use clap::Parser;
use gate_store::WritableDir;
use gateway::CommandRoute;
use nanoclaw_host::FileOutbox;

use crate::args::{Args, Command};

fn main() -> ExitCode {
    let args = Args::parse();
    let is_request = matches!(args.command, Some(Command::Request { .. }));
    let output = Output::new(args.json || is_request);
    let exit = run(&args, output).unwrap_or_else(|refusal| output.refuse(&refusal));
    // The host's handler reads the reply, whatever it says.
    if is_request { Exit::Done } else { exit }.into()
}

fn run(args: &Args, output: Output) -> Result<Exit> {
    let live = Live::open(args.config.as_deref())?;
    let mut sources = live.sources();
    let effects = Effects {
        disk: &WritableDir::new(&live.disk),
        commands: &CommandRoute::new(&live.tunnel),
        outbox: &FileOutbox::new(&live.checkout),
        ids: &live.system,
    };
    match &args.command {
        None => answer(&Request::Poll, &sources, &effects, output),
        Some(Command::Request { source }) => {
            sources.caller = Some(source);
            let mut task = Vec::new();
            io::stdin()
                .take(Request::MAX_BYTES as u64 + 1)
                .read_to_end(&mut task)
                .map_err(|_| Code::RequestInvalid)?;
            answer(&Request::parse(&task)?, &sources, &effects, output)
        }
        Some(Command::SetLimit { vehicle, percent, confirm }) => {
            warn("A manual limit stops the automation for this car until a new enrollment.");
            let percent = Limit::new(*percent).ok_or(Code::LimitOutOfRange)?;
            let manual = set_limit(&sources, &effects, vehicle, percent, confirm)?;
            output.answer(&manual, show::manual);
            Ok(if manual.outcome == ManualOutcome::Accepted { Exit::Done } else { Exit::Held })
        }
    }
}

fn answer(
    request: &Request,
    sources: &Sources<'_>,
    effects: &Effects<'_>,
    output: Output,
) -> Result<Exit> {
    match request {
        Request::Poll => {
            let report = poll(sources, effects)?;
            output.answer(&report, show::report);
            return Ok(if report.held == 0 { Exit::Done } else { Exit::Held });
        }
        Request::Status => {
            let (authority, gates) = Authority::with_gates(sources)?;
            output.answer(&Counts::of(&gates, &authority), |_| {});
        }
        Request::Estimate(question) => output.answer(&estimate(sources, question)?, |_| {}),
    }
    Ok(Exit::Done)
}
