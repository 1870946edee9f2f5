//! Results for a person. Cron mails whatever is printed, so off a terminal only trouble is.

use std::io::{self, IsTerminal};

use charge_cli::Printout;
use charge_types::Code;
use charge_types::text::printable;
use charge_workflow::{Manual, ManualOutcome, Notice, Report};

/// What happened to each car, for somebody who is watching.
pub(crate) fn summary(report: &Report, printout: &mut Printout) {
    if !io::stdout().is_terminal() {
        return;
    }
    for item in &report.items {
        printout.line(format_args!("{}: {item}", printable(&item.vehicle)));
    }
    match report.notice {
        Notice::None if report.items.is_empty() => printout.line("Nothing to do."),
        Notice::None | Notice::Due | Notice::Uncertain => {}
        Notice::Spent => printout.line("Today's notice has been used."),
        Notice::Waiting => printout.line("The notice waits for the rest of the evening's news."),
        Notice::Submitted => printout.line("The notice was handed to the host."),
    }
}

/// What needs the operator: each hold that `is_wanted`, a new override, and a notice in doubt.
pub(crate) fn troubles(
    report: &Report,
    mut is_wanted: impl FnMut(&str, Code) -> bool,
    printout: &mut Printout,
) {
    let holds = report.items.iter().filter(|item| item.is_held());
    let holds = holds.filter_map(|item| Some((&item.vehicle, item.code?)));
    let overrides = report.new_overrides.iter().map(|car| (car, Code::OwnerOverride));
    for (car, code) in holds.filter(|(car, code)| is_wanted(car, *code)).chain(overrides) {
        printout.warn(format_args!("{}: {code}: {}", printable(car), code.message()));
    }
    if report.notice == Notice::Uncertain {
        printout.warn(
            "The host did not confirm tonight's notice, and it is never resent. Check that the host is running.",
        );
    }
}

pub(crate) fn manual(manual: &Manual, printout: &mut Printout) {
    let (car, percent) = (printable(&manual.vehicle), manual.percent);
    match manual.outcome {
        ManualOutcome::Accepted => {
            printout.line(format_args!("{car}: Tessie accepted the limit of {percent}%."));
        }
        ManualOutcome::Refused => printout.warn(format_args!(
            "{car}: command_refused: Tessie refused {percent}%; the car may have it already. Look in the Tesla app."
        )),
        ManualOutcome::Uncertain => printout.warn(format_args!(
            "{car}: command_uncertain: the car may or may not have taken {percent}%. Look in the Tesla app."
        )),
    }
    if !manual.automation_stopped {
        printout.warn(
            "This enrollment has no record of the car yet, so its first evening poll still reads the daily limit from the car.",
        );
    }
}
