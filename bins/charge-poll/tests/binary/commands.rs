//! The command line's three operations.

use std::fs;

use charge_sim::{Act, FOLDER, Run, Sim};
use chrono::{DateTime, TimeDelta};
use serde_json::{Value, json};

use crate::{POLL, booked, run};

#[test]
fn a_healthy_raise_and_restore_print_nothing() {
    let sim = booked();
    let raise = run(&sim, &[]);
    assert_eq!(
        (raise.code, &*raise.out, &*raise.err, sim.world().log.len()),
        (Some(0), "", "", 16)
    );
    sim.world().finish_drives();
    assert_eq!(
        run(&sim, &["--json"]).out,
        r#"{"schema_version":1,"status":200,"data":{"schema_version":1,"changed":1,"held":0,"notice":"none","items":[{"kind":"restored","vehicle":"Belka","limit":80,"stops":0,"required_percent":null,"shortfall_percent":0,"round_trip_percent":null,"expected_departure_percent":null,"code":null}]}}"#.to_owned() + "\n"
    );
    let world = sim.world();
    assert_eq!((world.commands(), world.notices.len()), (vec![92, 80], 1));
}

#[test]
fn an_idle_poll_asks_and_prints_nothing() {
    let sim = Sim::serve(12);
    sim.world().book(0, "trip", 150);
    let idle = run(&sim, &[]);
    assert_eq!((idle.code, &*idle.out, &*idle.err, sim.world().log.len()), (Some(0), "", "", 0));
}

#[test]
fn a_hold_exits_3_and_a_refusal_1_each_with_a_next_step() {
    let sim = booked();
    sim.world().cars[0].name = "Bel\x1b[2Jka".into();
    sim.world().once("POST", 1, Act::error(500));
    let held = run(&sim, &[]);
    assert_eq!((held.code, &*held.out), (Some(3), ""));
    assert!(
        held.err.starts_with(r"Bel\u{1b}[2Jka: command_uncertain: ")
            && held.err.contains("charge-enroll")
    );

    sim.host.enroll("evening_hour", "19");
    let refused = run(&sim, &["--json"]);
    assert_eq!(
        (refused.code, &refused.json()["error"]["code"]),
        (Some(1), &json!("charge_enrollment_invalid"))
    );
    assert!(run(&sim, &[]).err.ends_with("[policy.json: charge_automation.evening_hour: must be a whole number from 0 to 23, without quotes]\n"));
    assert_eq!(run(&sim, &["--now"]).code, Some(2));
}

#[test]
fn a_refused_poll_keeps_its_outcomes_beside_the_error() {
    let sim = booked();
    // The raise is accepted, and the poll ends before it shows.
    sim.world().once("POST", 1, Act::run(|world| world.always("/state", Act::error(404))));
    crate::stops::signal_during(&sim, "KILL", "/state", 3);
    sim.world().rules.clear();
    sim.world().always("events?", Act::gateway(403, "blocked_by_policy"));
    let refused = run(&sim, &["--json"]);
    let (reply, partial) = (refused.json(), &refused.json()["partial"]);
    assert_eq!(
        json!([refused.code, reply["error"]["code"], reply["data"], partial["schema_version"]]),
        json!([1, "gateway_denied", null, 1])
    );
    assert_eq!(json!([partial["changed"], partial["items"][0]["vehicle"]]), json!([1, "Belka"]));

    sim.host.enroll("evening_hour", "19");
    assert_eq!(run(&sim, &["--json"]).json().get("partial"), None);
}

pub(crate) fn task(id: char, payload: Value) -> Value {
    json!({ "type": "tessie_charge_request", "requestId": id.to_string().repeat(32), "sessionName": "maintenance", "payload": payload })
}

fn request(sim: &Sim, source: &str, payload: Value) -> Value {
    let run = Run::of(
        sim.command(POLL).args(["request", "--source", source]),
        task('a', payload).to_string().as_bytes(),
    );
    assert_eq!(run.code, Some(0));
    run.json()
}

#[test]
fn the_wire_names_a_legacy_gate_in_the_contracts_words() {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/legacy-gates");
    let mut codes = std::collections::BTreeSet::new();
    for sample in fs::read_dir(samples).unwrap().map(Result::unwrap) {
        let sim = booked();
        sim.host.put(sample.file_name().to_str().unwrap(), fs::read(sample.path()).unwrap());
        let reply = request(&sim, FOLDER, json!({ "schema_version": 1, "operation": "poll" }));
        assert_eq!(reply["error"]["message"], charge_types::Code::StateVersion.message());
        codes.insert(reply["error"]["code"].to_string());
    }
    assert_eq!(Vec::from_iter(codes), [r#""charge_notice_version""#, r#""charge_state_version""#]);
}

#[test]
fn the_wire_serves_the_main_group_alone() {
    let sim = booked();
    let operation = |name: &str| json!({ "schema_version": 1, "operation": name });
    let departure = (sim.world().now + TimeDelta::days(1)).to_rfc3339();
    let trip = json!({ "schema_version": 1, "operation": "estimate", "vehicle": "Belka", "distance_km": 300, "departure": departure });
    for payload in [operation("poll"), operation("status"), trip.clone()] {
        assert_eq!(
            request(&sim, "whatsapp_main", payload)["error"]["code"],
            "charge_source_denied"
        );
    }
    assert_eq!(
        request(&sim, FOLDER, json!({ "schema_version": 1, "operation": "poll", "role": "main" }))
            ["error"]["code"],
        "charge_request_invalid"
    );
    let lock = fs::File::open(sim.host.store()).unwrap();
    lock.lock().unwrap();
    assert_eq!(request(&sim, "family", operation("poll"))["error"]["code"], "charge_source_denied");
    drop(lock);
    let endless = Run::of(
        sim.command("sh").args(["-c", "exec \"$0\" request --source x < /dev/zero", POLL]),
        b"",
    );
    assert_eq!(endless.json()["error"]["code"], "charge_request_invalid");
    assert_eq!(
        request(&sim, FOLDER, operation("status"))["data"],
        json!({ "schema_version": 1, "states": 0, "active": 0, "held": 0, "owner_overrides": 0, "provider_operations": 0 })
    );
    assert!(sim.world().log.is_empty());
    assert_eq!(request(&sim, FOLDER, trip)["data"]["required_percent"], 92);
    assert_eq!(request(&sim, FOLDER, operation("poll"))["data"]["items"][0]["kind"], "raised");
}

/// The drive engine silently keeps its old timing unless every one of these holds.
#[test]
fn an_estimate_reads_as_the_drive_engine_reads_it() {
    let sim = booked();
    let sweep_began = sim.world().now - TimeDelta::seconds(1);
    // For a drive that has started, it sends the time at which its sweep began.
    for departure in [sweep_began + TimeDelta::hours(13), sweep_began] {
        let departure = departure.to_rfc3339();
        let trip = json!({ "schema_version": 1, "operation": "estimate", "vehicle": "Belka", "distance_km": 300.5, "departure": departure });
        let data = &request(&sim, FOLDER, trip)["data"];
        assert_eq!((&data["forecast_only"], &data["vehicle"]), (&json!(true), &json!("Belka")));
        let number = |field: &str| data[field].as_f64().unwrap();
        assert!(number("usable_capacity_kwh") > 0.0 && number("measured_kwh_per_km") > 0.0);
        assert!((60.0..=80.0).contains(&number("expected_departure_percent")));
        let measured_at = DateTime::parse_from_rfc3339(data["measured_at"].as_str().unwrap());
        let age = sweep_began - measured_at.unwrap().to_utc();
        assert!((TimeDelta::zero()..=TimeDelta::days(90)).contains(&age), "{data}");
    }
}

#[test]
fn a_manual_limit_warns_first_and_exits_3_unless_accepted() {
    let sim = booked();
    run(&sim, &[]);
    let set = |vehicle, percent, confirm| {
        run(&sim, &["set-limit", "--vehicle", vehicle, "--percent", percent, "--confirm", confirm])
    };
    let confirm = "Belka:set_charge_limit";
    assert_eq!(
        [set("Belka", "49", confirm).code, set("Belka", "70", "yes").code],
        [Some(2), Some(1)]
    );
    assert!(
        set("Bleka", "70", confirm).err.ends_with("[admitted: \"Belka\" or 5YJ3E1EA7KF000001]\n")
    );
    assert_eq!(sim.record(0)["phase"], "active");
    let done = set("Belka", "70", confirm);
    assert_eq!(
        (done.code, &*done.err),
        (
            Some(0),
            "A manual limit stops the automation for this car until you run `charge-enroll`.\n"
        )
    );
    assert_eq!(set("Belka", "70", confirm).code, Some(3));
    assert_eq!(sim.record(0)["phase"], "owner_override");
}
