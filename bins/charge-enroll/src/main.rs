//! `charge-enroll`, the operator's way to turn calendar charging on, and the only binary that can
//! write a policy. It finds the enrollment, shows what `policy-writer` makes of it, and asks.

mod args;
mod editor;
mod summary;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;

use charge_cli::{Exit, Live, Output, Printout, parse_args};
use charge_diagnostics::draft;
use charge_types::text::printable;
use charge_types::{Code, Hex32, Limit, Result, limits};
use clap::CommandFactory;
use clap::error::ErrorKind;
use gate_store::WritableDir;
use nanoclaw_host::Config;
use policy_writer::{PresentPolicy, Proposal, RaisedCars};
use serde::Serialize;
use stop_signals::ProcessSignals;

use crate::args::Args;

fn main() -> ExitCode {
    let args: Args = match parse_args() {
        Ok(args) => args,
        Err(exit) => return exit.into(),
    };
    if !args.yes && !io::stdin().is_terminal() {
        let usage = "there is no terminal to ask on; a script must pass --from FILE --yes";
        Args::command().error(ErrorKind::MissingRequiredArgument, usage).exit();
    }
    run(&args).unwrap_or_else(|refusal| Output::new(args.json).refuse(&refusal)).into()
}

fn run(args: &Args) -> Result<Exit> {
    let live = Live::open(&Config::load(args.config.as_deref())?, args.verbose)?;
    let present = PresentPolicy::read(live.sources().store())?;
    if let Some(file) = &args.from {
        return enroll(args, &live, present, &file.to_string_lossy(), &read(file)?, false);
    }
    if let Some(text) = present.enrollment_text().filter(|_| args.edit) {
        return edit_and_enroll(args, &live, present, &text);
    }
    let draft = draft(&live.sources(), &live.system, args.daily_limit.and_then(Limit::new))?;
    tell(args, draft.warnings.iter().map(|warning| format!("Warning: {warning}")))?;
    let text = format!("{:#}\n", draft.enrollment.to_json());
    if args.edit {
        edit_and_enroll(args, &live, present, &text)
    } else {
        enroll(args, &live, present, "the draft", text.as_bytes(), draft.is_guessed)
    }
}

fn read(file: &Path) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), limits::FILE_BYTES);
    let fault =
        match File::open(file).and_then(|it| it.take(most as u64 + 1).read_to_end(&mut bytes)) {
            Ok(size) if size <= most => return Ok(bytes),
            Ok(_) => "is over 1 MiB".to_owned(),
            Err(error) => error.to_string(),
        };
    Err(Code::EnrollmentUnreadable.at(format_args!("{}: {fault}", file.display())))
}

fn edit_and_enroll(args: &Args, live: &Live, present: PresentPolicy, text: &str) -> Result<Exit> {
    let file = editor::new_file(text)?;
    let result = editor::edit(&file)
        .and_then(|()| enroll(args, live, present, &file.to_string_lossy(), &read(&file)?, false));
    if result.is_ok() || read(&file).is_ok_and(|bytes| bytes == text.as_bytes()) {
        // It holds nothing that is not kept elsewhere, so failing to remove it costs nothing.
        let _ = std::fs::remove_file(&file);
    } else {
        let mut printout = Printout::default();
        let file = printable(&file.to_string_lossy());
        printout.warn(format_args!(
            "Your edits are kept in {file}, and `--edit` would start afresh. Correct any mistake there, then run: charge-enroll --from {file}"
        ));
        printout.print()?;
    }
    result
}

#[derive(Serialize)]
struct Enrolled<'a> {
    enrollment_id: &'a Hex32,
    new_epoch: bool,
    /// The old policy's new name in the store, or `None` if nothing had to be written.
    old_policy: Option<String>,
    will_hold: bool,
}

fn enroll(
    args: &Args,
    live: &Live,
    present: PresentPolicy,
    origin: &str,
    bytes: &[u8],
    is_guessed: bool,
) -> Result<Exit> {
    let raised_cars = if args.abandon_trip { RaisedCars::Abandon } else { RaisedCars::Refuse };
    let proposal = Proposal::new(&live.sources(), present, origin, bytes, raised_cars)?;
    let mut enrolled = Enrolled {
        enrollment_id: &proposal.enrollment.enrollment_id,
        new_epoch: proposal.is_new_epoch,
        old_policy: None,
        will_hold: summary::will_hold(&proposal),
    };
    if !proposal.changes_nothing() {
        tell(args, summary::lines(&proposal, is_guessed))?;
        if !args.yes {
            confirm(args)?;
        }
        let (disk, signals) = (WritableDir::new(&live.disk), ProcessSignals::install()?);
        enrolled.old_policy = Some(proposal.commit(&live.sources(), &disk, &signals)?);
    }
    Output::new(args.json).answer(&enrolled, |enrolled, out| match &enrolled.old_policy {
        None => out.line("That is the enrollment in force, so nothing was written."),
        Some(name) => {
            out.line(format_args!("Enrolled. The old policy is kept beside the new one, as {name}."));
            if enrolled.will_hold {
                out.line("Something is still held, as shown above. `charge-status plan` shows when that has cleared.");
            }
        }
    })?;
    Ok(if enrolled.will_hold && enrolled.old_policy.is_some() { Exit::Held } else { Exit::Done })
}

/// Prints lines for the operator, on stderr when stdout is for JSON.
fn tell(args: &Args, lines: impl IntoIterator<Item = String>) -> Result<()> {
    let mut printout = Printout::default();
    for line in lines.into_iter().map(|line| printable(&line)) {
        if args.json { printout.warn(line) } else { printout.line(line) }
    }
    printout.print()
}

fn confirm(args: &Args) -> Result<()> {
    tell(args, ["", "Has the owner decided on this? Type yes to enroll:"].map(str::to_owned))?;
    let mut answer = String::new();
    match io::stdin().read_line(&mut answer) {
        Ok(_) if answer.trim().eq_ignore_ascii_case("yes") => Ok(()),
        _ => Err(Code::NotConfirmed.into()),
    }
}
