//! Running one poll, noting it in the history, and printing its result.

use charge_cli::{Exit, Live, Output, Printout, System, print_partial};
use charge_survey::{Authority, Sources};
use charge_types::{Clock, Code, Day, Refusal, Result};
use charge_workflow::{Notice, Report, poll};
use nanoclaw_host::{Config, Host};
use poll_history::{History, PollResult, Recorder};

use crate::effects::with_effects;
use crate::show;

/// Who reads the result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    /// The operator, at a terminal or through cron's mail.
    Person { quiet: bool },
    /// A program, which gets JSON.
    Program,
    /// The host's handler, which gets JSON for the agent and logs stderr for the operator.
    Handler,
}

pub(crate) fn run(config: &Config, caller: Option<&str>, audience: Audience) -> Result<Exit> {
    // Another group's request is no poll, even if the store could not be opened.
    Authority::require_caller(&config.checkout, caller)?;
    let mut report = Report::default();
    let polled = Live::open(config).and_then(|live| {
        with_effects(&live, |effects| match poll(&Sources { caller, ..live.sources() }, effects) {
            Ok(done) => {
                report = done;
                Ok(())
            }
            Err(refused) => {
                report = *refused.report;
                Err(refused.refusal)
            }
        })
    });
    let refusal = polled.err();
    // The history must never change a poll's result, so its failures are left for `check` to find.
    let recorder = History::in_state_dir(config.state_dir.as_deref()).and_then(Recorder::new).ok();
    if let (Some(recorder), Some(result)) = (&recorder, history_entry(&report, refusal.as_ref())) {
        let _ = recorder.record(System::default().now(), result);
    }

    match audience {
        Audience::Person { quiet } => {
            let has_trouble = refusal.is_some() || report.held > 0;
            // Without the history or the home zone, everything is printed.
            let once_a_day = match recorder {
                Some(recorder) if quiet && has_trouble => {
                    home_day(config).map(|day| (recorder, day))
                }
                _ => None,
            };
            print_for_person(&report, refusal.as_ref(), once_a_day)?;
        }
        Audience::Program | Audience::Handler => {
            let has_outcome = !report.items.is_empty() || report.notice != Notice::None;
            match &refusal {
                Some(refusal) if has_outcome => print_partial(refusal, &report)?,
                Some(refusal) => Output::Json.print_refusal(refusal)?,
                None => Output::Json.answer(&report, |_, _| {})?,
            }
            if audience == Audience::Handler {
                let mut printout = Printout::default();
                show::troubles(&report, |_, _| true, &mut printout);
                // The reply is out, and a failure now would make the handler throw it away.
                let _ = printout.print();
            }
        }
    }
    Ok(match refusal {
        Some(_) => Exit::Refused,
        None if report.held > 0 => Exit::Held,
        None => Exit::Done,
    })
}

/// `None` for a run that was turned away before it became a poll.
fn history_entry(report: &Report, refusal: Option<&Refusal>) -> Option<PollResult> {
    let code = refusal.map(|refusal| refusal.code);
    let is_poll = !matches!(code, Some(Code::Busy | Code::SourceNotMain | Code::ConfigInvalid));
    is_poll.then(|| PollResult {
        code,
        notice: report.notice,
        notice_text: report.notice_text.clone(),
        items: report.items.clone(),
        names: report.names.iter().map(|(vin, name)| (vin.to_string(), name.clone())).collect(),
    })
}

fn home_day(config: &Config) -> Option<Day> {
    Some(config.checkout.registry().ok()?.home.ok()?.day(System::default().now()))
}

/// With `once_a_day`, leaves out what has already been printed on that day.
fn print_for_person(
    report: &Report,
    refusal: Option<&Refusal>,
    once_a_day: Option<(Recorder, Day)>,
) -> Result<()> {
    let mut printed = once_a_day.as_ref().map(|(recorder, day)| recorder.printed(*day));
    let mut is_new =
        |car: Option<&str>, code| printed.as_mut().is_none_or(|it| it.is_new(car, code));
    let mut printout = Printout::default();
    match refusal {
        Some(refusal) if is_new(None, refusal.code) => printout.refusal(refusal),
        Some(_) => {}
        None => show::summary(report, &mut printout),
    }
    // A held plan holds every car, which its own refusal has said.
    let refused = refusal.map(|refusal| refusal.code);
    show::troubles(
        report,
        |car, code| Some(code) != refused && is_new(Some(car), code),
        &mut printout,
    );
    printout.print()?;
    if let (Some((recorder, _)), Some(printed)) = (once_a_day, printed) {
        // If this fails, the next poll prints the same again, which is the safe side.
        let _ = recorder.save_printed(&printed);
    }
    Ok(())
}
