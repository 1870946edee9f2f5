//! The stored samples, every invariant, and the changes that each phase allows.

#![allow(clippy::unwrap_used)]
#![allow(clippy::disallowed_methods, reason = "these tests cover the witness too")]

use std::fs;

use charge_types::{Code, Day, EpochMs, Hex32, Limit};
use gate_records::{ChargeRecord, Hold, Journal, Legs, NoticeRecord, Record};
use serde_json::{Value, json};

const ACTIVE: usize = 1;
const IDLE: usize = 2;
const UNCERTAIN_RAISE: usize = 3;
const UNCONFIRMED_RESTORE: usize = 4;
const OVERRIDDEN: usize = 5;

fn samples<T: Record>() -> impl Iterator<Item = (String, Vec<u8>)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../fixtures/gates"))
        .unwrap()
        .flatten();
    files
        .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
        .filter(|(name, _)| name.starts_with(T::PREFIX))
}

/// The first sample that holds `marker`, with each JSON pointer in `changes` set.
fn changed<T: Record>(marker: &str, changes: &Value) -> Result<T, Code> {
    let (name, bytes) =
        samples::<T>().find(|(_, bytes)| String::from_utf8_lossy(bytes).contains(marker)).unwrap();
    let mut record: Value = serde_json::from_slice(&bytes).unwrap();
    for (pointer, value) in changes.as_object().unwrap() {
        let (parent, field) = pointer.rsplit_once('/').unwrap();
        record.pointer_mut(parent).unwrap()[field] = value.clone();
    }
    T::parse(&name, record.to_string().as_bytes()).map_err(|refusal| refusal.code)
}

fn charge(car: usize, changes: &Value) -> Result<ChargeRecord, Code> {
    changed(&format!("5YJ3E1EA7KF00000{car}"), changes)
}

fn sample(car: usize) -> ChargeRecord {
    charge(car, &json!({})).unwrap()
}

fn limit(percent: u8) -> Limit {
    Limit::new(percent).unwrap()
}

#[test]
fn every_sample_is_written_back_byte_for_byte() {
    fn count<T: Record>() -> usize {
        samples::<T>()
            .inspect(|(name, bytes)| {
                assert_eq!(T::parse(name, bytes).unwrap().to_bytes(), *bytes, "{name}")
            })
            .count()
    }
    assert_eq!([count::<ChargeRecord>(), count::<NoticeRecord>(), count::<Journal>()], [5, 1, 2]);
}

#[test]
fn every_field_is_required_and_no_other_is_admitted() {
    fn check<T: Record>() {
        for (name, bytes) in samples::<T>() {
            let record: Value = serde_json::from_slice(&bytes).unwrap();
            for pointer in ["", "/pending", "/before", "/event_refs/0", "/reply", "/reply/data"] {
                let Some(Value::Object(fields)) = record.pointer(pointer) else { continue };
                for field in fields.keys().map(String::as_str).chain(["extra"]) {
                    let mut broken = record.clone();
                    let object = broken.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
                    if object.remove(field).is_none() {
                        object.insert(field.to_owned(), Value::Null);
                    }
                    assert!(
                        T::parse(&name, broken.to_string().as_bytes()).is_err(),
                        "{name}{pointer}/{field}"
                    );
                }
            }
        }
    }
    check::<ChargeRecord>();
    check::<NoticeRecord>();
    check::<Journal>();
}

fn legs(count: usize, key_units: usize, id_length: usize) -> Value {
    let refs: Vec<_> = (0..count).map(|leg| json!({ "id": format!("{leg:0id_length$}"), "leg_key": format!("{leg:0key_units$}") })).collect();
    json!({ "/leg_keys": refs.iter().map(|leg| &leg["leg_key"]).collect::<Vec<_>>(), "/event_refs": refs })
}

#[test]
fn what_the_contract_allows_is_read() {
    let manual = |more: &[(&str, Value)]| {
        let mut changes =
            json!({ "/phase": "owner_override", "/hold_reason": "manual_limit_changed" });
        more.iter().for_each(|(pointer, value)| changes[*pointer] = value.clone());
        changes
    };
    for (car, changes) in [
        (
            ACTIVE,
            json!({ "/schema_version": 2.0, "/baseline_limit": 91.0, "/last_end": 0.5, "/day": "2028-02-29" }),
        ),
        (ACTIVE, json!({ "/phase": "idle", "/managed_limit": null })),
        (ACTIVE, legs(2000, 4, 4)),
        (ACTIVE, legs(1, 1000, 512)),
        (UNCERTAIN_RAISE, json!({ "/hold_reason": "refused" })),
        (UNCERTAIN_RAISE, json!({ "/hold_reason": "not_dispatched" })),
        (UNCONFIRMED_RESTORE, json!({ "/pending/accepted_at": 1_799_974_800_000_u64 })),
        (IDLE, manual(&[])),
        (UNCERTAIN_RAISE, manual(&[])),
        (UNCONFIRMED_RESTORE, manual(&[("/last_end", json!(1e300))])),
    ] {
        let record = charge(car, &changes).unwrap();
        assert_eq!(ChargeRecord::parse(&record.name(), &record.to_bytes()), Ok(record));
    }
}

#[test]
fn what_breaks_an_invariant_is_refused() {
    let (out, back) = ("meeting_outbound:trip", "meeting_return:trip");
    for (car, changes) in [
        (ACTIVE, json!({ "/kind": "calendar_charge_notice" })),
        (ACTIVE, json!({ "/vin": "5YJ3E1EA7KF000009" })),
        (ACTIVE, json!({ "/day": "2027-02-29" })),
        (ACTIVE, json!({ "/home_timezone": "Chicago" })),
        (ACTIVE, json!({ "/baseline_limit": 49 })),
        (ACTIVE, json!({ "/last_end": -1 })),
        (ACTIVE, json!({ "/phase": "paused" })),
        (ACTIVE, json!({ "/phase": "idle" })),
        (ACTIVE, json!({ "/managed_limit": 80 })),
        (ACTIVE, json!({ "/managed_limit": null })),
        (ACTIVE, json!({ "/hold_reason": "uncertain" })),
        (ACTIVE, json!({ "/phase": "held", "/hold_reason": "uncertain" })),
        (ACTIVE, json!({ "/leg_keys": [out] })),
        (ACTIVE, json!({ "/leg_keys": [out, back, back] })),
        (ACTIVE, json!({ "/leg_keys": [out], "/event_refs/1/leg_key": out })),
        (ACTIVE, json!({ "/event_refs/1/id": "trip-outbound" })),
        (ACTIVE, json!({ "/event_refs/1/id": "a/b" })),
        (ACTIVE, legs(0, 1, 1)),
        (ACTIVE, legs(2001, 4, 4)),
        (ACTIVE, legs(1, 1001, 1)),
        (ACTIVE, legs(1, 1, 513)),
        (OVERRIDDEN, json!({ "/hold_reason": null })),
        (OVERRIDDEN, json!({ "/hold_reason": "uncertain" })),
        (UNCERTAIN_RAISE, json!({ "/before": null })),
        (UNCERTAIN_RAISE, json!({ "/pending": null, "/phase": "active", "/hold_reason": null })),
        (UNCERTAIN_RAISE, json!({ "/phase": "active", "/hold_reason": null })),
        (UNCERTAIN_RAISE, json!({ "/hold_reason": null })),
        (UNCERTAIN_RAISE, json!({ "/hold_reason": "manual_limit_changed" })),
        (UNCERTAIN_RAISE, json!({ "/hold_reason": "unconfirmed" })),
        (UNCERTAIN_RAISE, json!({ "/managed_limit": 93 })),
        (UNCERTAIN_RAISE, json!({ "/pending/from_limit": 81 })),
        (UNCERTAIN_RAISE, json!({ "/pending/to_limit": 80, "/managed_limit": 80 })),
        (
            UNCERTAIN_RAISE,
            json!({ "/pending/to_limit": 80, "/managed_limit": 80, "/pending/action": "restore" }),
        ),
        (UNCERTAIN_RAISE, json!({ "/pending/action": "restore" })),
        (UNCERTAIN_RAISE, json!({ "/before/phase": "held" })),
        (UNCERTAIN_RAISE, json!({ "/before/managed_limit": 80 })),
        (UNCONFIRMED_RESTORE, json!({ "/hold_reason": "refused" })),
        (UNCONFIRMED_RESTORE, json!({ "/pending/accepted_at": 1_799_974_799_999_u64 })),
        (UNCONFIRMED_RESTORE, json!({ "/pending/to_limit": 81 })),
        (UNCONFIRMED_RESTORE, json!({ "/pending/action": "raise" })),
        (UNCONFIRMED_RESTORE, json!({ "/before/leg_keys": [], "/before/event_refs": [] })),
    ] {
        assert_eq!(charge(car, &changes), Err(Code::StateInvalid), "{changes:.200}");
    }
    for changes in [
        json!({ "/day": "2027-01-15" }),
        json!({ "/phase": "sent" }),
        json!({ "/plan_sha256": "ab" }),
        json!({ "/kind": "calendar_charge" }),
    ] {
        assert_eq!(changed::<NoticeRecord>("", &changes), Err(Code::NoticeInvalid), "{changes}");
    }
    for changes in [
        json!({ "/reply/status": 300 }),
        json!({ "/reply/data": null }),
        json!({ "/reply/schema_version": 2 }),
        json!({ "/outcome": "uncertain" }),
    ] {
        assert_eq!(
            changed::<Journal>("complete", &changes),
            Err(Code::JournalInvalid),
            "{changes}"
        );
    }
}

#[test]
fn each_change_is_allowed_only_from_its_phases() {
    let (id, at, day) =
        (|| Hex32::from([1; 16]), EpochMs::new(2e12).unwrap(), Day::parse("2027-02-01").unwrap());
    let some_legs = || sample(ACTIVE).legs().clone();
    let allowed = |change: &dyn Fn(ChargeRecord) -> Option<ChargeRecord>| {
        let results = (ACTIVE..=OVERRIDDEN).filter_map(|car| Some((car, change(sample(car))?)));
        results
            .inspect(|(_, next)| {
                assert_eq!(ChargeRecord::parse(&next.name(), &next.to_bytes()).as_ref(), Ok(next))
            })
            .map(|(car, _)| car)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        allowed(&|record| record.raising(limit(93), day, some_legs(), id(), at)),
        [ACTIVE, IDLE]
    );
    assert_eq!(allowed(&|record| record.raising(limit(92), day, some_legs(), id(), at)), [IDLE]);
    assert!(
        allowed(&|record| record.raising(limit(93), day, Legs::default(), id(), at)).is_empty()
    );
    assert_eq!(allowed(&|record| record.restoring(id(), at)), [ACTIVE]);
    assert_eq!(allowed(&|record| record.retaining(some_legs())), [ACTIVE]);
    assert!(allowed(&|record| record.retaining(Legs::default())).is_empty());
    assert_eq!(allowed(&|record| record.accepted(at)), [UNCERTAIN_RAISE]);
    assert_eq!(allowed(&|record| record.refused()), [UNCERTAIN_RAISE]);
    assert_eq!(allowed(&|record| record.not_dispatched()?.rolled_back()), [UNCERTAIN_RAISE]);
    assert!(allowed(&|record| record.rolled_back()).is_empty());
    assert_eq!(allowed(&|record| record.read_back(limit(80), at)), [UNCONFIRMED_RESTORE]);
    assert!(allowed(&|record| record.not_dispatched()?.overridden().rolled_back()).is_empty());
    assert_eq!(allowed(&|record| Some(record.overridden())).len(), 5);
    let legless = charge(UNCERTAIN_RAISE, &legs(0, 1, 1)).unwrap().accepted(at).unwrap();
    assert!(
        legless.held(Hold::Unconfirmed).is_some() && legless.read_back(limit(92), at).is_none()
    );
}
