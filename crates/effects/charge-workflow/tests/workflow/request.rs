//! The wire's envelope, and the estimate behind it.

use charge_sim::{Act, Plug, Sim};
use charge_survey::{Estimate, Question, estimate};
use charge_types::Code;
use charge_workflow::Request;
use serde_json::{Value, json};

use crate::rig::Scenario;

fn task(payload: &Value) -> Value {
    json!({ "type": "tessie_charge_request", "requestId": "a".repeat(32), "sessionName": "maintenance", "payload": payload })
}

fn parse(task: &Value) -> Result<Request, Code> {
    Request::parse(task.to_string().as_bytes()).map_err(|refusal| refusal.code)
}

#[test]
fn payloads_are_exact() {
    let poll = json!({ "schema_version": 1, "operation": "poll" });
    let trip = json!({ "schema_version": 1.0, "operation": "estimate", "vehicle": "Belka", "distance_km": 0, "departure": "2027-01-15T08:00:00Z" });
    assert_eq!(parse(&task(&poll)), Ok(Request::Poll));
    assert!(matches!(parse(&task(&trip)), Ok(Request::Estimate(_))));
    for (payload, field, value, code) in [
        (&poll, "schema_version", json!(2), Code::RequestVersion),
        (&poll, "schema_version", json!(true), Code::RequestVersion),
        (&poll, "operation", json!("set_charge_limit"), Code::RequestInvalid),
        (&poll, "operation", json!("estimate"), Code::RequestInvalid),
        (&poll, "vehicle", json!("Belka"), Code::RequestInvalid),
        (&poll, "role", json!("main"), Code::RequestInvalid),
        (&trip, "route", json!("/wake"), Code::RequestInvalid),
        (&trip, "distance_km", json!("5"), Code::RequestInvalid),
        (&trip, "distance_km", json!(-0.1), Code::DistanceInvalid),
        (&trip, "distance_km", json!(100_000.1), Code::DistanceInvalid),
        (&trip, "departure", json!("2027-01-15T08:00:00"), Code::DepartureMalformed),
    ] {
        let mut payload = payload.clone();
        payload[field] = value;
        assert_eq!(parse(&task(&payload)), Err(code), "{payload}");
    }
    for (field, value) in [
        ("type", "message"),
        ("requestId", "../x"),
        ("sessionName", "main"),
        ("isMain", "true"),
        ("payload", "poll"),
    ] {
        let mut task = task(&poll);
        task[field] = json!(value);
        assert_eq!(parse(&task), Err(Code::RequestInvalid));
    }
    let padded = |size| format!("{:size$}", task(&poll).to_string().replace(' ', "")).into_bytes();
    assert!(Request::parse(&padded(65_535)).is_ok());
    assert!(Request::parse(&[padded(65_535), b" ".to_vec()].concat()).is_ok());
    assert!(Request::parse(&[padded(65_535), b"  ".to_vec()].concat()).is_err());
}

fn ask(sim: &Sim, km: f64, departure: &str) -> Result<Estimate, Code> {
    sim.with_sources(|sources| estimate(sources, &Question::new("Belka", km, departure)?))
        .map_err(|refusal| refusal.code)
}

#[test]
fn an_estimate_is_a_forecast_and_nothing_else() {
    // An hour at 11 kW less a tenth adds 13.2%. 300 km takes 81.6%, so it needs a stop from under 91.6%.
    for (plug, departure, percent) in [
        (Plug::In, "2027-01-14T20:00:00-06:00", Some(73.2)),
        (Plug::In, "2027-01-28T19:00:00-06:00", Some(80.0)),
        (Plug::Out, "2027-01-15T08:00:00-06:00", Some(60.0)),
        (Plug::Stopped, "2027-01-15T08:00:00-06:00", None),
    ] {
        let sim = Sim::evening();
        sim.world().cars[0].plug = plug;
        let before = sim.host.snapshot();
        let answer = ask(&sim, 300.0, departure).unwrap();
        let tenths = |value: f64| (value * 10.0).round() / 10.0;
        assert_eq!(
            (answer.expected_departure_percent.map(tenths), tenths(answer.energy_kwh)),
            (percent, 61.2)
        );
        assert_eq!(
            (answer.required_percent, answer.stops, answer.usable_capacity_kwh),
            (92, 1, 75.0)
        );
        assert_eq!((sim.host.snapshot(), sim.commands(), sim.notices().len()), (before, vec![], 0));
    }
}

#[test]
fn an_estimate_refuses_what_a_poll_would_hold() {
    let (sim, tomorrow) = (Sim::evening(), "2027-01-15T08:00:00-06:00");
    assert_eq!(ask(&sim, 5.0, "2027-01-28T19:00:01-06:00"), Err(Code::DepartureInvalid));
    assert_eq!(
        (ask(&sim, f64::NAN, tomorrow), sim.world().log.len()),
        (Err(Code::DistanceInvalid), 0)
    );
    sim.world().with_retries("/drives", 1, Act::error(500));
    assert_eq!(ask(&sim, 5.0, tomorrow), Err(Code::TessieUnavailable));
    let host = sim.host.clone();
    sim.world().once("/state", 1, Act::run(move |_| host.enroll("schema_version", 1)));
    assert_eq!(ask(&sim, 5.0, tomorrow), Err(Code::EnrollmentVersion));
}

#[test]
fn a_departure_in_the_past_two_weeks_counts_as_now() {
    let sim = Sim::evening();
    for departure in ["2027-01-14T18:50:00-06:00", "2026-12-31T19:00:00-06:00"] {
        assert_eq!(ask(&sim, 300.0, departure), ask(&sim, 300.0, "2027-01-14T19:00:00-06:00"));
        assert_eq!(ask(&sim, 300.0, departure).unwrap().expected_departure_percent, Some(60.0));
    }
    assert_eq!(ask(&sim, 300.0, "2026-12-31T18:59:59-06:00"), Err(Code::DepartureInvalid));
}

#[test]
fn a_stale_state_leaves_only_the_departure_charge_unknown() {
    let sim = Sim::evening();
    sim.patch_state(|state| state["charge_state"]["timestamp"] = json!(0));
    let answer = ask(&sim, 300.0, "2027-01-15T08:00:00-06:00").unwrap();
    assert_eq!((answer.expected_departure_percent, answer.required_percent), (None, 92));
}
