//! Past polls, as a short story of each day.

use charge_cli::Printout;
use charge_diagnostics::{HistoryReport, PollRun};
use charge_planner::{Item, Kind, NoticeState};
use charge_types::Timestamp;
use charge_types::text::printable;
use chrono::{TimeDelta, Timelike};

use crate::terminal::{heading, quoted};

const LONGEST_SILENCE: TimeDelta = TimeDelta::hours(1);
/// The width of the column of times.
const INDENT: usize = 14;

pub(crate) fn show(report: &HistoryReport, out: &mut Printout) {
    let local = |at: Timestamp| report.home.map_or(at.naive_utc(), |home| home.local(at));
    let Some(last) = report.polls.last() else {
        return out.line("No poll has run in that time. `charge-status check` may say why.");
    };
    match report.home {
        Some(home) => out.line(format_args!("Times are at home, in {}.", home.name())),
        None => out.line("The home zone cannot be read, so times are in UTC."),
    }
    let is_gap = |from: &PollRun, to: Timestamp| to - from.last_at > LONGEST_SILENCE;
    let silence = |from: &PollRun, until: &dyn std::fmt::Display| {
        format!(
            "{:INDENT$}No poll ran from {} until {until}.",
            "",
            local(from.last_at).format("%a %R")
        )
    };
    // A charging car's shortfall changes at every poll, which is no part of the story.
    let is_same = |a: &PollRun, b: &PollRun| {
        story(a, false) == story(b, false)
            && !is_gap(a, b.first_at)
            && local(a.last_at).date() == local(b.first_at).date()
    };
    let (mut day, mut previous) = (None, None);
    for runs in report.polls.chunk_by(is_same) {
        let (first, last) = (&runs[0], &runs[runs.len() - 1]);
        let (from, to) = (local(first.first_at), local(last.last_at));
        if let Some(previous) = previous.replace(last).filter(|it| is_gap(it, first.first_at)) {
            out.line(silence(previous, &from.format("%a %R")));
        }
        if day.replace(from.date()) != Some(from.date()) {
            out.line(format_args!("\n{}", heading(from.format("%A %F"))));
        }
        let mut times = from.format(" %R").to_string();
        if (to.hour(), to.minute(), to.date()) != (from.hour(), from.minute(), from.date()) {
            times += &to.format("–%R").to_string();
        }
        for line in story(first, true) {
            out.line(format_args!("{:INDENT$}{}", std::mem::take(&mut times), printable(&line)));
        }
        if to.date() != from.date() {
            out.line(format_args!("{:INDENT$}(until {})", "", to.format("%A %F")));
        }
        if let Some(text) = &first.notice_text {
            out.line(quoted(text, INDENT + 2));
        }
        for line in &first.notice_summary {
            out.line(format_args!("{:INDENT$}In English: {}.", "", printable(line)));
        }
    }
    if is_gap(last, report.now) {
        out.line(silence(last, &"now"));
    }
}

fn story(run: &PollRun, with_shortfall: bool) -> Vec<String> {
    let mut lines =
        Vec::from_iter(run.code.map(|code| format!("Refused ({code}). {}", code.message())));
    let cars = run.items.iter().filter(|item| run.code.is_none() || item.code != run.code);
    lines.extend(cars.map(|item| about(item, with_shortfall)));
    lines.extend(match run.notice {
        NoticeState::None | NoticeState::Spent | NoticeState::Due => None,
        NoticeState::Waiting => Some("The notice waits.".to_owned()),
        NoticeState::Submitted => Some("The owner was told:".to_owned()),
        NoticeState::Uncertain => Some("The host did not confirm this notice:".to_owned()),
    });
    if lines.is_empty() {
        lines.push("Nothing to do.".to_owned());
    }
    lines
}

fn about(item: &Item, with_shortfall: bool) -> String {
    let limit = item.limit.map_or("an unknown limit".to_owned(), |limit| format!("{limit}%"));
    let mut text = format!("{}: ", item.vehicle);
    match (item.required_percent, item.shortfall_percent) {
        (Some(required), Some(short @ 1..)) if with_shortfall => {
            text += &format!("tomorrow takes {required}%, and it is {short}% short. ");
        }
        (Some(required), _) => text += &format!("tomorrow takes {required}%. "),
        _ if item.has_no_drive() => text += "no drive tomorrow. ",
        (None, _) => {}
    }
    text += &match item.kind {
        Kind::Unchanged => format!("Left at {limit}."),
        Kind::Raised => format!("Raised to {limit}."),
        Kind::Restored => format!("Restored to {limit}."),
        Kind::Waiting => format!("Kept at {limit} until the trip is over and the car is home."),
        Kind::Unplugged => format!("Left at {limit}, because it is unplugged."),
        Kind::Held | Kind::Unconfirmed | Kind::Deferred => format!("Held; last seen at {limit}."),
        Kind::OwnerOverride => format!("Left at {limit}, with the automation off."),
    };
    if let Some(whole) = item.longer_round_trip() {
        text += &format!(" The round trip takes {whole}%.");
    }
    if let Some(stops @ 1..) = item.stops {
        text += &format!(" Charging stops: {stops}.");
    }
    if let Some(code) = item.code {
        text += &format!(" {code}: {}", code.message());
    }
    text
}
