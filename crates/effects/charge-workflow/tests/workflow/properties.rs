//! Sound input with one value, anywhere in it, replaced by an arbitrary one.

use charge_sim::{Act, Sim};
use charge_workflow::Request;
use enrollment::Policy;
use gate_records::{ChargeRecord, Journal, NoticeRecord, Record};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::rig::{Scenario, back_home, fixtures};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

fn odd_value() -> impl Strategy<Value = Value> {
    let edges = json!([
        null,
        true,
        0,
        -1,
        50,
        80,
        92,
        100,
        0.5,
        1e300,
        -1e300,
        9.3e18,
        8.2e12,
        "",
        "idle",
        "active",
        "held",
        "refused",
        "restore",
        "cancelled",
        "2027-01-15",
        "0000-01-01T00:00:00+23:59",
        "9999-12-31T23:59:60-23:59",
        [],
        {},
        [null],
        [[]]
    ]);
    prop_oneof![4 => select(edges.as_array().unwrap().clone()), 1 => any::<f64>().prop_map(Value::from), 1 => ".{0,20}".prop_map(Value::from)]
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| pointers(value, format!("{at}/{key}"), found))
        }
        Value::Array(items) => items
            .iter()
            .take(2)
            .enumerate()
            .for_each(|(index, value)| pointers(value, format!("{at}/{index}"), found)),
        _ => {}
    }
    found.push(at);
}

fn disturb(sound: &mut Value, place: Index, odd: &Value) {
    let mut places = Vec::new();
    pointers(sound, String::new(), &mut places);
    *sound.pointer_mut(place.get::<String>(&places)).unwrap() = odd.clone();
}

fn disturbed(bytes: &[u8], place: Index, odd: &Value) -> Vec<u8> {
    let mut value = serde_json::from_slice(bytes).unwrap();
    disturb(&mut value, place, odd);
    value.to_string().into_bytes()
}

fn assert_kept_whole<T: Record + PartialEq + std::fmt::Debug>(name: &str, bytes: &[u8]) {
    if let Ok(record) = T::parse(name, bytes) {
        assert_eq!(T::parse(name, &record.to_bytes()), Ok(record));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_record_is_refused_or_kept_whole((name, bytes) in select(fixtures("gates").collect::<Vec<_>>()), place: Index, odd in odd_value()) {
        let bytes = disturbed(&bytes, place, &odd);
        assert_kept_whole::<ChargeRecord>(&name, &bytes);
        assert_kept_whole::<NoticeRecord>(&name, &bytes);
        assert_kept_whole::<Journal>(&name, &bytes);
    }

    #[test]
    fn a_policy_is_read_or_its_fault_is_named(place: Index, odd in odd_value()) {
        let bytes = disturbed(include_bytes!("../../../../../fixtures/policies/policy-3.json"), place, &odd);
        if let Err(refusal) = Policy::parse(&bytes).and_then(|policy| policy.enrollment().map(drop)) {
            prop_assert!(refusal.to_string().contains("[policy.json: ") || odd.is_null());
        }
    }

    #[test]
    fn a_changed_request_never_becomes_another_operation(place: Index, odd in odd_value()) {
        let bytes = disturbed(include_bytes!("../../../../../fixtures/requests/estimate.json"), place, &odd);
        prop_assert!(matches!(Request::parse(&bytes), Ok(Request::Estimate(_)) | Err(_)));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    /// The rig also checks the time, the intents and the output of every poll.
    #[test]
    fn no_reply_loses_the_baseline_or_repeats_a_command(
        route in select(&["events?", "events/", "/vehicles", "/state", "/location", "/drives", "battery_health", "consumption", "maps"][..]),
        is_restore: bool,
        place: Index,
        odd in odd_value(),
    ) {
        let sim = if is_restore { back_home() } else { Sim::evening() };
        if !is_restore {
            sim.poll();
            sim.world().book(0, "trip", 150);
        }
        sim.world().always(route, Act::patch(move |reply| disturb(reply, place, &odd)));
        let _ = (sim.try_poll(), sim.try_poll());
        prop_assert_eq!(&sim.record(0)["baseline_limit"], 80);
        prop_assert!(sim.commands().len() <= 1 + usize::from(is_restore));
    }
}
