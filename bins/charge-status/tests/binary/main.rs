//! The built `charge-status`, on the real clock, through the loopback gateway.

#![allow(clippy::unwrap_used, clippy::print_stderr, clippy::type_complexity)]
#![allow(clippy::disallowed_methods, reason = "the tests play the host and the poll")]

mod check;
mod draft;
mod forecast;
mod history;
mod plan;
mod status;
mod upgrade;
mod usual_car;

use charge_sim::{Run, Sim};
use charge_workflow::Report;
use poll_history::{History, NoticeLine, PollResult, Recorder};

/// An evening before a trip that needs 92%.
fn booked() -> Sim {
    let sim = Sim::serve(19);
    sim.world().book(0, "trip", 150);
    sim
}

/// Runs the binary, and fails the test if it changed the store, commanded a car or sent a notice.
#[track_caller]
fn run(sim: &Sim, args: &[&str]) -> Run {
    let effects = || {
        let world = sim.world();
        (sim.host.snapshot(), world.commands(), world.notices.len())
    };
    let before = effects();
    let run = Run::of(sim.command(env!("CARGO_BIN_EXE_charge-status")).args(args), b"");
    assert_eq!(effects(), before);
    run
}

fn poll(sim: &Sim) -> charge_types::Result<Report> {
    sim.poll_in_process()
}

/// Polls, and notes that in the history as `charge-poll` does.
fn poll_and_note(sim: &Sim) {
    let Report { notice, notice_text, items, names, charges, lines, .. } = poll(sim).unwrap();
    let mut result = PollResult { notice, notice_text, items, ..PollResult::default() };
    result.names.extend(names.into_iter().map(|(vin, name)| (vin.to_string(), name)));
    result.charges.extend(charges.into_iter().map(|(vin, charge)| (vin.to_string(), charge)));
    let sent = lines.into_iter().filter(|_| result.notice_text.is_some());
    let line = |(kind, english): (&str, _)| NoticeLine { vin: None, kind: kind.into(), english };
    result.notice_lines = sent.map(|gist| line((gist.kind, gist.english))).collect();
    note(sim, 0, result);
}

/// Notes a poll in the history, as `charge-poll` does, that many minutes ago.
fn note(sim: &Sim, minutes_ago: i64, result: PollResult) {
    let history = History::in_state_dir(Some(&sim.host.0.join("state"))).unwrap();
    let at = sim.world().now - chrono::TimeDelta::minutes(minutes_ago);
    Recorder::new(history).unwrap().record(at, result).unwrap();
}

/// Output with every date and weekday masked, since the binary runs on the real clock.
fn undated(text: &str) -> String {
    let text = masked::<chrono::NaiveDate>(text, "YYYY-MM-DD");
    masked::<chrono::Weekday>(&text, "Day")
}

/// The same, and every time of day too.
fn untimed(text: &str) -> String {
    masked::<chrono::NaiveTime>(&undated(text), "hh:mm")
}

fn masked<Word: std::str::FromStr>(text: &str, mask: &str) -> String {
    const BREAKS: [char; 7] = [' ', '\n', ',', '.', '(', ')', '–'];
    let mask = |piece: &str| {
        let word = piece.trim_end_matches(BREAKS);
        if word.parse::<Word>().is_ok() { piece.replace(word, mask) } else { piece.to_owned() }
    };
    text.split_inclusive(BREAKS).map(mask).collect()
}
