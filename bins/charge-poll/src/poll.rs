//! Running one poll, noting it in the history, and printing its result.

use charge_cli::{Exit, Live, Output, Printout, System, print_partial, refusal_line};
use charge_survey::{Authority, Sources};
use charge_types::{Clock, Code, Refusal, Result};
use charge_workflow::{Notice, RefusedPoll, Report, poll};
use nanoclaw_host::Config;
use poll_history::{History, PollResult, Recorder};
use stop_signals::StopSignals;

use crate::args::Args;
use crate::effects::with_effects;
use crate::quiet::{self, Memory};
use crate::{show, untold};

/// `caller` is the folder of a request from the host's handler.
pub(crate) fn run(
    args: &Args,
    config: &Config,
    caller: Option<&str>,
    signals: &dyn StopSignals,
) -> Result<Exit> {
    // Another group's request is no poll, even if the store could not be opened.
    Authority::require_caller(&config.checkout, caller)?;
    let (report, refusal) = match Live::open(config, args.verbose) {
        Err(refusal) => (Report::default(), Some(refusal)),
        Ok(live) => {
            let sources = Sources { caller, ..live.sources() };
            match with_effects(&live, signals, |effects| poll(&sources, effects)) {
                Ok(report) => (report, None),
                Err(RefusedPoll { refusal, report }) => (*report, Some(refusal)),
            }
        }
    };
    let refusal = refusal.as_ref();
    // `--quiet` keeps what it has printed in the history's folder. When that cannot be written it
    // would mail this failure at every poll, so it leaves it to `check`.
    let unrecorded = record(config, &report, refusal).err().filter(|_| !args.quiet);
    if !signals.is_requested() {
        // Printing can block, and a signal must be able to end that.
        signals.resume();
    }

    let (mut notes, untold) = (Printout::default(), untold::warnings(&report, config));
    if caller.is_some() || args.json {
        print_json(&report, refusal)?;
        untold.iter().for_each(|line| notes.warn(line));
    } else {
        print_for_person(&report, refusal, untold, args.quiet.then_some(config))?;
    }
    if caller.is_some() {
        // The handler logs stderr, and its caller hides the reply from the operator.
        show::troubles(&report, None).iter().for_each(|line| notes.warn(line));
        show::overrides(&report, &mut notes);
    }
    unrecorded.inspect(|failure| notes.refusal(failure));
    // The result is out, and must stand whatever becomes of these.
    let _ = notes.print();
    Ok(match refusal {
        Some(_) => Exit::Refused,
        None if report.held > 0 => Exit::Held,
        None => Exit::Done,
    })
}

/// Notes the poll in the history, unless the run was turned away before it became one.
fn record(config: &Config, report: &Report, refusal: Option<&Refusal>) -> Result<()> {
    let code = refusal.map(|refusal| refusal.code);
    if matches!(code, Some(Code::Busy | Code::SourceNotMain | Code::ConfigInvalid)) {
        return Ok(());
    }
    let sent = untold::notice_lines(report).filter(|_| report.notice_text.is_some());
    let result = PollResult {
        code,
        notice: report.notice,
        notice_text: report.notice_text.clone(),
        notice_lines: sent.map(|(line, _)| line).collect(),
        items: report.items.clone(),
        names: report.names.iter().map(|(vin, name)| (vin.to_string(), name.clone())).collect(),
        charges: report.charges.iter().map(|(vin, percent)| (vin.to_string(), *percent)).collect(),
    };
    let recorder = Recorder::new(History::in_state_dir(config.state_dir.as_deref())?)?;
    recorder.record(System::default().now(), result)
}

fn print_json(report: &Report, refusal: Option<&Refusal>) -> Result<()> {
    let has_outcome = !report.items.is_empty() || report.notice != Notice::None;
    match refusal {
        Some(refusal) if has_outcome => print_partial(refusal, report),
        Some(refusal) => Output::Json.print_refusal(refusal),
        None => Output::Json.answer(report, |_, _| {}),
    }
}

/// With `quiet`, leaves out what has already been printed today under that config.
fn print_for_person(
    report: &Report,
    refusal: Option<&Refusal>,
    untold: Vec<String>,
    quiet: Option<&Config>,
) -> Result<()> {
    let mut printout = Printout::default();
    if refusal.is_none() {
        show::summary(report, &mut printout);
    }
    // Each override is told by one poll only, so a second in the same words is news.
    show::overrides(report, &mut printout);
    printout.print()?;
    let mut lines = Vec::from_iter(refusal.map(refusal_line));
    lines.extend(show::troubles(report, refusal.map(|refusal| refusal.code)));
    lines.extend(untold);
    quiet::warn(&lines, quiet.filter(|_| !lines.is_empty()).and_then(Memory::of_polls))
}
