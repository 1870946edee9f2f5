//! The history on a real disk.

#![allow(clippy::unwrap_used)]

use std::fs;

use charge_types::{Code, Timestamp};
use chrono::TimeDelta;
use poll_history::{History, PollResult, Recorder};
use tempfile::TempDir;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../fixtures");

fn at(minutes: i64) -> Timestamp {
    "2027-01-15T22:00:00Z".parse::<Timestamp>().unwrap() + TimeDelta::minutes(minutes)
}

fn history(state: &TempDir) -> History {
    History::in_state_dir(Some(state.path())).unwrap()
}

fn record(state: &TempDir, at: Timestamp, code: Option<Code>) {
    let result = PollResult { code, ..PollResult::default() };
    Recorder::new(history(state)).unwrap().record(at, result).unwrap();
}

fn counts(state: &TempDir) -> Vec<u32> {
    let span = history(state).since(Timestamp::UNIX_EPOCH).unwrap();
    span.entries.iter().map(|entry| entry.count).collect()
}

#[test]
fn equal_results_at_most_an_hour_apart_are_one_entry_even_across_midnight() {
    let state = TempDir::new().unwrap();
    for minutes in [0, 60, 120, 135, 196] {
        record(&state, at(minutes), None);
    }
    record(&state, at(210), Some(Code::CalendarUnavailable));
    assert_eq!(counts(&state), [4, 1, 1]);
}

#[test]
fn a_changing_charge_makes_no_new_entry_and_the_latest_is_kept() {
    let state = TempDir::new().unwrap();
    let charged =
        |percent| PollResult { charges: [("car".into(), percent)].into(), ..PollResult::default() };
    let recorder = Recorder::new(history(&state)).unwrap();
    [60, 63].into_iter().for_each(|percent| recorder.record(at(0), charged(percent)).unwrap());
    let latest = history(&state).find_latest(at(0), |entry| Some((entry.count, entry.result)));
    assert_eq!(latest, Ok(Some((2, charged(63)))));
}

#[test]
fn a_damaged_or_newer_line_is_kept_and_passed_over() {
    for line in ["{\"schema_version\":1,\"first", "{\"schema_version\":2}\n", "\0\0\0\n"] {
        let state = TempDir::new().unwrap();
        record(&state, at(0), Some(Code::CalendarUnavailable));
        let file = state.path().join("history/2027-01-15.jsonl");
        let before = fs::read_to_string(&file).unwrap() + line;
        fs::write(&file, &before).unwrap();
        record(&state, at(15), None);
        assert_eq!(counts(&state), [1, 1]);
        assert!(fs::read_to_string(file).unwrap().starts_with(&before));
    }
}

#[test]
fn four_hundred_days_are_kept_and_an_entry_from_the_future_is_never_the_latest() {
    let state = TempDir::new().unwrap();
    (0..=405).for_each(|day| record(&state, at(day * 1440), None));
    assert_eq!(counts(&state).len(), 400);
    // A clock that is years ahead or behind takes the place of the oldest day, and no more.
    for years in [4, -4] {
        record(&state, at(years * 365 * 1440), Some(Code::ClockWrong));
        assert_eq!(counts(&state).len(), 400);
    }
    let latest = history(&state).find_latest(at(406 * 1440), |entry| Some(entry.last_at));
    assert_eq!(latest, Ok(Some(at(405 * 1440))));
}

#[test]
fn the_stored_sample_is_read_whole_and_written_back_the_same() {
    let sample = History::in_state_dir(Some(SAMPLE.as_ref())).unwrap();
    let entries = sample.since(Timestamp::UNIX_EPOCH).unwrap().entries;
    let written: String =
        entries.iter().map(|entry| serde_json::to_string(entry).unwrap() + "\n").collect();
    // The release that wrote the sample had neither of these fields.
    let written =
        written.replace(r#""round_trip_percent":null,"expected_departure_percent":null,"#, "");
    assert_eq!(written, fs::read_to_string(format!("{SAMPLE}/history/2027-01-15.jsonl")).unwrap());
}
