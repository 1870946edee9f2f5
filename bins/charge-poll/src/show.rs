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
        Notice::Waiting => {
            printout.line("The notice has not gone yet. `charge-status plan` says why.")
        }
        Notice::Submitted => printout.line("The notice was handed to the host."),
    }
}

fn about_car(car: &str, code: Code) -> String {
    format!("{}: {code}: {}", printable(car), code.message())
}

/// A line for each hold, and for a notice in doubt. A held plan holds every car, so the code that
/// the poll's own refusal has `already_told` is left out.
pub(crate) fn troubles(report: &Report, already_told: Option<Code>) -> Vec<String> {
    let holds = report.items.iter().filter(|item| item.is_held() && item.code != already_told);
    let mut lines: Vec<_> =
        holds.filter_map(|item| Some(about_car(&item.vehicle, item.code?))).collect();
    if report.notice == Notice::Uncertain {
        lines.push(
            "The host did not confirm tonight's notice, and it is never resent. Check that the host is running.".into(),
        );
    }
    lines
}

/// The overrides that this poll was the first to see.
pub(crate) fn overrides(report: &Report, printout: &mut Printout) {
    for car in &report.new_overrides {
        printout.warn(about_car(car, Code::OwnerOverride));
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
