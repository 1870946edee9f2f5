//! Whatever the providers answer, a poll stays within its memory and its open files.

use charge_sim::{Act, Run, Sim};
use serde_json::Value;

use crate::{POLL, booked, capped};

/// 16 MiB of one item, repeated in a list.
fn flood(opening: &str, item: &str) -> Act {
    let items = format!("{item},").repeat(((16 << 20) - 200) / (item.len() + 1));
    Act::Reply(200, format!("{opening}[{items}{item}]}}").into_bytes())
}

fn ten_cars() -> Sim {
    let sim = booked();
    (1..10).for_each(|_| sim.add_car(150));
    sim
}

fn is_typed(reply: &Value) -> bool {
    reply["error"]["code"].is_string() || reply["data"]["items"].is_array()
}

#[test]
fn a_huge_reply_of_tiny_items_ends_in_a_result_or_a_refusal() {
    for (route, opening, item) in [
        ("events?", r#"{"items":"#, "{}"),
        (
            "events?",
            r#"{"items":"#,
            r#"{"extendedProperties":{"private":{"dengine_schema_version":"1"}}}"#,
        ),
        ("/vehicles", r#"{"results":"#, "{}"),
        (
            "/drives",
            r#"{"results":"#,
            r#"{"started_at":1,"ended_at":2,"odometer_distance":1,"energy_used":1}"#,
        ),
        ("distancematrix", r#"{"status":"OK","rows":"#, "{}"),
    ] {
        let sim = booked();
        sim.world().always(route, flood(opening, item));
        assert!(is_typed(&capped(&sim)), "{route}");
    }
}

#[test]
fn fifty_huge_replies_at_once_fit_too() {
    let sim = ten_cars();
    let mut padded = br#"{"results":[]}"#.to_vec();
    padded.resize(16 << 20, b' ');
    sim.world().always("api.tessie.com/5YJ", Act::Reply(200, padded));
    assert_eq!(capped(&sim)["data"]["held"], 10);
}

fn under(limit: &str, sim: &Sim) -> Value {
    let script = format!("ulimit {limit} && exec \"$0\" --json");
    Run::of(sim.command("sh").args(["-c", &script, POLL]), b"").json()
}

#[test]
fn ten_cars_work_under_tight_limits() {
    for limit in ["-n 64", "-v 524288"] {
        assert_eq!(under(limit, &ten_cars())["data"]["changed"], 10, "{limit}");
    }
}

#[test]
fn too_few_open_files_are_named_as_the_cause() {
    for files in 5..16 {
        let reply = under(&format!("-n {files}"), &booked());
        let code = reply["error"]["code"].as_str().or(reply["data"]["items"][0]["code"].as_str());
        assert!(matches!(code, None | Some("open_files_limit")), "{files} files: {reply}");
    }
}
