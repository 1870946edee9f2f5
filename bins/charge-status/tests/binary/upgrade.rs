//! What release 0.2.0 stored opens whole. Its `charge-enroll` and `charge-poll` wrote
//! `fixtures/installation` in one evening, for six simulated cars.

use std::fs;

use charge_sim::{Sim, StoreView};
use serde_json::{Value, json};

use crate::run;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/installation");

fn installed() -> Sim {
    let sim = Sim::serve(12);
    let history = sim.host.0.join("state/history");
    fs::create_dir_all(&history).unwrap();
    for file in fs::read_dir(format!("{SAMPLE}/history")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), history.join(file.file_name())).unwrap();
    }
    for file in fs::read_dir(format!("{SAMPLE}/store")).unwrap().map(Result::unwrap) {
        sim.host.put(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let policy = sim.host.json("policy.json");
    let zone = policy["charge_automation"]["home_timezone"].as_str().unwrap();
    sim.host.sql(&format!("UPDATE tz_state SET home_tz = '{zone}'"));
    sim
}

/// Later releases may add fields, but every stored one must come back as it was.
#[track_caller]
fn assert_kept(stored: &Value, read: &Value) {
    match stored {
        Value::Object(fields) => fields.iter().for_each(|(name, it)| assert_kept(it, &read[name])),
        Value::Array(items) => {
            assert_eq!(items.len(), read.as_array().unwrap().len());
            items.iter().enumerate().for_each(|(index, it)| assert_kept(it, &read[index]));
        }
        _ => assert_eq!(stored, read),
    }
}

#[test]
fn the_released_history_is_read_whole() {
    let entry = |line: &str| {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        // The report gives neither of these.
        entry
            .as_object_mut()
            .unwrap()
            .retain(|name, _| name != "schema_version" && name != "names");
        entry
    };
    let stored = fs::read_to_string(format!("{SAMPLE}/history/2027-01-02.jsonl")).unwrap();
    let report = run(&installed(), &["history", "--days", "100000", "--json"]);
    assert_kept(&stored.lines().map(entry).collect(), &report.json()["data"]["polls"]);
    assert_eq!(report.err, "");
}

#[test]
fn the_released_store_is_read_whole() {
    let sim = installed();
    let data = &run(&sim, &["--json"]).json()["data"];
    assert_eq!(
        json!([data["states"], data["active"], data["held"], data["owner_overrides"]]),
        json!([6, 1, 3, 1])
    );
    assert!(run(&sim, &[]).out.contains("Latest notice: 2027-01-02, submitted."));
}
