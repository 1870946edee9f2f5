//! Past polls, for a person and for a program.

use charge_types::Code;
use poll_history::PollResult;
use serde_json::json;

use crate::{booked, note, poll_and_note, run};

#[test]
fn the_history_tells_what_was_needed_done_and_said() {
    let sim = charge_sim::Sim::serve(22);
    sim.world().book(0, "trip", 150);
    assert!(run(&sim, &["history"]).out.starts_with("No poll has run"));
    let outage = PollResult { code: Some(Code::CalendarUnavailable), ..PollResult::default() };
    note(&sim, 9 * 1440, PollResult::default());
    [200, 185].into_iter().for_each(|minutes| note(&sim, minutes, outage.clone()));
    poll_and_note(&sim);
    sim.world().log.clear();

    let text = run(&sim, &["history"]).out;
    for part in [
        "Refused (calendar_unavailable)",
        "No poll ran from",
        "Belka: tomorrow takes 92%, and it is 32% short. Raised to 92%.",
        "The owner was told:",
        "Лимит поднят до нужного",
        "In English: raised to 92%, and back to 80% after the trip.",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    let polls =
        |days| run(&sim, &["history", "--days", days, "--json"]).json()["data"]["polls"].take();
    let week = polls("7");
    assert_eq!(
        json!([
            week[0]["count"],
            week[0]["code"],
            week[1]["notice"],
            week[1]["items"][0]["kind"],
            week[2]
        ]),
        json!([2, "calendar_unavailable", "submitted", "raised", null])
    );
    assert_eq!(polls("10").as_array().unwrap().len(), 3);
    assert!(run(&sim, &[]).out.contains("Belka") && sim.world().log.is_empty());
}

#[test]
fn a_damaged_day_is_reported_and_hides_no_other() {
    let sim = booked();
    (0..4).for_each(|days| note(&sim, days * 1440, PollResult::default()));
    let now = sim.world().now;
    let [garbled, no_file] = [1, 2].map(|days| (now - chrono::TimeDelta::days(days)).date_naive());
    let file = |day| sim.host.0.join(format!("state/history/{day}.jsonl"));
    std::fs::write(file(garbled), b"\xff\0").unwrap();
    std::fs::remove_file(file(no_file)).and_then(|()| std::fs::create_dir(file(no_file))).unwrap();

    let report = run(&sim, &["history", "--json"]);
    let data = &report.json()["data"];
    assert_eq!((report.code, data["polls"].as_array().unwrap().len()), (Some(0), 2));
    assert_eq!(data["damaged_days"], json!([no_file, garbled]));
    assert!(run(&sim, &["history"]).err.ends_with(&format!("{garbled}.jsonl]\n")));
    assert_eq!(run(&sim, &["check"]).out.matches("history_damaged").count(), 2);
    assert!(run(&sim, &[]).out.contains("nothing held"));
}
