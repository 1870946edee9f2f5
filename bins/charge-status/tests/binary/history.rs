//! Past polls, for a person and for a program.

use charge_types::Code;
use poll_history::PollResult;
use serde_json::json;

use crate::{booked, note, poll, run};

#[test]
fn the_history_tells_what_was_needed_done_and_said() {
    let sim = booked();
    assert!(run(&sim, &["history"]).out.starts_with("No poll has run"));
    let outage = PollResult { code: Some(Code::CalendarUnavailable), ..PollResult::default() };
    note(&sim, 9 * 1440, PollResult::default());
    [200, 185].into_iter().for_each(|minutes| note(&sim, minutes, outage.clone()));
    let report = poll(&sim).unwrap();
    let raised = PollResult {
        code: None,
        notice: report.notice,
        notice_text: report.notice_text,
        items: report.items,
        names: [("5YJ3E1EA7KF000001".into(), "Belka".into())].into(),
    };
    note(&sim, 0, raised);
    sim.world().log.clear();

    let text = run(&sim, &["history"]).out;
    for part in [
        "Refused (calendar_unavailable)",
        "No poll ran from",
        "Belka: tomorrow takes 92%, and it is 32% short. Raised to 92%.",
        "The owner was told:",
        "Лимит поднят до 92%",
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
