//! Every field and bound of the policy and its enrollment.

#![allow(clippy::unwrap_used)]

use charge_types::{Code, Refusal};
use enrollment::Policy;
use serde_json::{Map, Value, json};

const POLICY_2: &str = include_str!("../../../../fixtures/policies/policy-2.json");
const POLICY_3: &str = include_str!("../../../../fixtures/policies/policy-3.json");
const LEGACY: &str = include_str!("../../../../fixtures/policies/policy-3-enrollment-1.json");

fn refusal(text: &str) -> Option<Refusal> {
    Policy::parse(text.as_bytes()).and_then(|policy| policy.enrollment().map(drop)).err()
}

fn with(pointer: &str, value: &Value) -> Option<Refusal> {
    let mut policy: Value = serde_json::from_str(POLICY_3).unwrap();
    *policy.pointer_mut(pointer).unwrap() = value.clone();
    refusal(&policy.to_string())
}

/// Text of that many UTF-16 units, most of them in pairs.
fn units(count: usize) -> String {
    "😀".repeat(count / 2) + &"x".repeat(count % 2)
}

fn mapping(entries: usize) -> Value {
    (0..entries).map(|entry| (entry.to_string(), json!("Belka"))).collect::<Map<_, _>>().into()
}

#[test]
fn only_policy_3_with_enrollment_2_gives_authority() {
    assert_eq!(refusal(POLICY_3), None);
    for (text, code) in [(POLICY_2, Code::Unenrolled), (LEGACY, Code::EnrollmentVersion)] {
        assert_eq!(Policy::parse(text.as_bytes()).unwrap().enrollment().unwrap_err().code, code);
    }
    assert_eq!(with("/schema_version", &json!(2)).unwrap().code, Code::PolicyInvalid);
    assert_eq!(refusal(&POLICY_2.replacen(": 2,", ": 3,", 1)).unwrap().code, Code::PolicyInvalid);
}

#[test]
fn the_version_is_judged_before_the_other_fields() {
    for version in [json!(1), json!(4), json!(2.5), json!("3"), json!(true)] {
        assert_eq!(
            refusal(&json!({ "schema_version": version, "new": 1 }).to_string()).unwrap().code,
            Code::PolicyVersion
        );
        assert_eq!(
            with("/charge_automation", &json!({ "schema_version": version })).unwrap().code,
            Code::EnrollmentVersion
        );
    }
}

#[test]
fn each_enrollment_field_has_its_bounds() {
    let labels = |count: usize| (0..count).map(|label| label.to_string()).collect::<Vec<_>>();
    let hidden = [
        "",
        " a",
        "a ",
        "a\u{a0}",
        "a\tb",
        "a\u{7f}",
        "a\u{200b}b",
        "a\u{ad}b",
        "a\u{2028}b",
        "a\u{2029}b",
    ];
    for (field, good, bad) in [
        (
            "enrollment_id",
            json!(["f".repeat(32)]),
            json!(["F".repeat(32), "f".repeat(31), "g".repeat(32), null]),
        ),
        ("home_timezone", json!(["UTC", "Europe/Kyiv"]), json!(["utc", "UTC ", "+03:00", null])),
        ("owner_chat", json!([]), json!(["tg:1", null])),
        ("default_vehicle", json!([null, units(100), "Белка 2"]), json!([units(101), 7])),
        ("default_vehicle", json!([]), json!(hidden)),
        ("daily_limit_percent", json!([null, 50, 100.0]), json!([49, 101, 80.5, "80", true])),
        (
            "home_saved_locations",
            json!([labels(16), [units(200)]]),
            json!([[], labels(17), ["a", "a"], [units(201)], "Home"]),
        ),
        (
            "event_vehicles",
            json!([{}, mapping(1000), { units(512): units(100) }]),
            json!([[], null, mapping(1001), { units(513): "a" }, { "a": units(101) }, { " a": "b" }]),
        ),
        (
            "person_vehicles",
            json!([mapping(100), { units(254): "a" }]),
            json!([mapping(101), { units(255): "a" }, { "a": null }]),
        ),
        ("evening_hour", json!([0, 23, 19.0]), json!([-1, 24, 18.5, false, null])),
        ("cold_buffer_fraction", json!([0, 2]), json!([-0.1, 2.01, true, null])),
        ("highway_buffer_fraction", json!([0, 2]), json!([-0.1, 2.01])),
        ("reserve_percent", json!([0, 12.5, 50]), json!([-1, 50.1])),
        ("charge_rate_kw", json!([null, 0.001, 1000]), json!([0, 1000.1, "7"])),
    ] {
        let pointer = format!("/charge_automation/{field}");
        for value in good.as_array().unwrap() {
            assert_eq!(with(&pointer, value), None, "{field}: {value}");
        }
        for value in bad.as_array().unwrap() {
            let refusal = with(&pointer, value).unwrap();
            assert!(
                refusal.code == Code::EnrollmentInvalid && refusal.to_string().contains(field),
                "{refusal}"
            );
        }
    }
}

#[test]
fn each_policy_field_has_its_rule() {
    for (pointer, value) in [
        ("/vehicle_selection", json!("all")),
        ("/vehicle_selection", json!("non_archived")),
        ("/owner_chats", json!("tg:1")),
        ("/control_chats", json!([1])),
        ("/read_chats", Value::Null),
        ("/vehicles/1", json!(["5YJ3E1EA7KF000002", "Strelka", true])),
        ("/vehicles/1/vin", json!("5YJ3E1EA7KF000001")),
        ("/vehicles/1/vin", json!("5YJ3E1EA7KF00000O")),
        ("/vehicles/1/alias", json!("Belka")),
        ("/vehicles/1/shared", json!(1)),
        ("/default_vehicle", json!("Ghost")),
        ("/low_battery_percent", json!(0)),
    ] {
        assert_eq!(with(pointer, &value).unwrap().code, Code::PolicyInvalid, "{pointer}");
    }
}

#[test]
fn a_typing_mistake_is_named_and_no_value_is_quoted() {
    for (from, to, named) in [
        (
            "\"evening_hour\"",
            "\"evening\"",
            "charge_automation.evening: is not a known field; charge_automation.evening_hour: is required",
        ),
        (
            "\"evening_hour\": 18",
            "\"evening_hour\": 18, \"evening_hour\": 18",
            "evening_hour: is a duplicate key",
        ),
        (
            "\"Anna\":",
            "\"Anna\": \"SECRET\", \"Anna\":",
            "person_vehicles[1]: repeats an earlier key",
        ),
        (
            "0.1,",
            "\"SECRET\",",
            "cold_buffer_fraction: must be a number from 0 to 2, without quotes; charge_automation.highway",
        ),
        (
            "\"charge_rate_kw\": null",
            "\"charge_rate_kw\": null,",
            "not JSON: trailing comma at line",
        ),
        ("\"Home\"", "\"SECRET\\ud800\"", "not JSON"),
        ("0.1,", "1e999,", "not JSON: number out of range"),
    ] {
        let message = refusal(&POLICY_3.replace(from, to)).unwrap().to_string();
        assert!(message.contains("[policy.json: ") && message.contains(named), "{message}");
        assert!(!message.contains("SECRET") && !message.contains("Anna"), "{message}");
    }
}
