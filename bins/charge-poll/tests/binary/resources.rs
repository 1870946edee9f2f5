//! Whatever the providers answer, a poll stays within its memory and its open files.

use std::io::Write;

use charge_sim::{Act, Run, Sim};
use flate2::Compression;
use flate2::write::GzEncoder;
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

/// Thirty cars whose drives come as this JSON, gzipped, with `*` standing for 15 MiB of `filler`.
fn gzipped_drives(json: &str, filler: &str) -> Sim {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(json.replace('*', &filler.repeat((15 << 20) / filler.len())).as_bytes())
        .unwrap();
    let sim = booked();
    (1..30).for_each(|_| sim.add_car(150));
    sim.world().always("/drives", Act::Header("content-encoding", "gzip".into()));
    sim.world().always("/drives", Act::Reply(200, gzip.finish().unwrap()));
    sim
}

#[test]
fn thirty_gzipped_replies_of_one_long_string_or_key_fit_too() {
    for (json, filler) in [(r#"{"results":"*"}"#, "\x7f"), (r#"{"\n*":1}"#, "k")] {
        let sim = gzipped_drives(json, filler);
        // As on a machine with eight cores, where each thread gets a heap of its own.
        let script = "ulimit -d 262144 && MALLOC_ARENA_MAX=64 exec \"$0\" --json";
        let run = Run::of(sim.command("sh").args(["-c", script, POLL]), b"");
        assert!(run.json()["data"]["held"] == 30 && !run.out.contains("memory_limit"), "{run:?}");
    }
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
