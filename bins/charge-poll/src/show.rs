//! Results for a person. Cron mails whatever is printed, so off a terminal only trouble is.

use std::io::{self, IsTerminal};

use charge_cli::{say, warn};
use charge_types::text::printable;
use charge_workflow::{Manual, ManualOutcome, Notice, Report};

pub(crate) fn report(report: &Report) {
    if io::stdout().is_terminal() {
        for item in &report.items {
            say(format_args!("{}: {item}", printable(&item.vehicle)));
        }
        match report.notice {
            Notice::None if report.items.is_empty() => say("Nothing to do."),
            Notice::None | Notice::Uncertain => {}
            Notice::Spent => say("Today's notice has been used."),
            Notice::Waiting => say("The notice waits for the rest of the evening's news."),
            Notice::Submitted => say("The notice was handed to the host."),
        }
    }
    for item in report.items.iter().filter(|item| item.is_held()) {
        if let Some(code) = item.code {
            warn(format_args!("{}: {code}: {}", printable(&item.vehicle), code.message()));
        }
    }
    if report.notice == Notice::Uncertain {
        warn(
            "The host did not confirm tonight's notice, and it is never resent. Check that the host is running.",
        );
    }
}

pub(crate) fn manual(manual: &Manual) {
    let (car, percent) = (printable(&manual.vehicle), manual.percent);
    match manual.outcome {
        ManualOutcome::Accepted => {
            say(format_args!("{car}: Tessie accepted the limit of {percent}%."))
        }
        ManualOutcome::Refused => {
            warn(format_args!(
                "{car}: command_refused: Tessie refused {percent}%; the car may have it already. Look in the Tesla app."
            ));
        }
        ManualOutcome::Uncertain => {
            warn(format_args!(
                "{car}: command_uncertain: the car may or may not have taken {percent}%. Look in the Tesla app."
            ));
        }
    }
    if !manual.automation_stopped {
        warn(
            "This enrollment has no record of the car yet, so its first evening poll still reads the daily limit from the car.",
        );
    }
}
