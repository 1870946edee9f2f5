//! The preflight, the one POST, its readback, and recovery from each.

use std::time::Duration;

use charge_sim::{Act, Presence, Sim, StoreView, World};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::rig::{Scenario, back_home, booked, held, raised};

fn journal(sim: &Sim) -> (String, Value) {
    let [name] = sim.host.names("command-").try_into().unwrap();
    (name.clone(), sim.host.json(&name))
}

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

#[test]
fn a_failed_preflight_is_witnessed_and_the_next_poll_starts_afresh() {
    let cases: [(fn(&mut World), Code); 10] = [
        (|world| world.event("trip-return").revision += 1, Code::FactsChanged),
        (|world| world.event("trip-return").presence = Presence::Cancelled, Code::FactsChanged),
        (|world| world.book(0, "new", 5), Code::FactsChanged),
        (|world| world.cars[0].name = "Renamed".into(), Code::FactsChanged),
        (|world| world.cars[0].is_active = false, Code::VehicleNotAdmitted),
        (|world| world.with_retries("events?", 1, Act::error(500)), Code::CalendarUnavailable),
        (|world| world.with_retries("/state", 1, Act::error(500)), Code::TessieUnavailable),
        (|world| world.once("/state", 1, Act::Trickle), Code::ProviderTimeout),
        (|world| world.cars[0].busy_at -= TimeDelta::hours(1), Code::StateStale),
        (|world| world.cars[0].limit = 0, Code::LimitOutOfRange),
    ];
    for (change, code) in cases {
        let sim = booked();
        let (cars, events) = {
            let world = sim.world();
            (world.cars.clone(), world.events.clone())
        };
        sim.before_preflight(change);
        let report = sim.poll();
        assert_eq!(
            (report.items[0].code, report.held, report.notice),
            (Some(code), 1, Notice::Waiting)
        );
        assert_eq!(
            (&sim.record(0)["hold_reason"], sim.commands()),
            (&json!("not_dispatched"), vec![])
        );
        let (unused_journal, intent) = journal(&sim);
        assert_eq!(intent["outcome"], "uncertain");

        let mut world = sim.world();
        (world.cars, world.events) = (cars, events);
        drop(world);
        assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]));
        assert_eq!((sim.host.json(&unused_journal), sim.host.names("command-").len()), (intent, 2));
    }
}

#[test]
fn another_cars_calendar_does_not_stop_the_command() {
    let sim = booked();
    sim.add_car(5);
    sim.before_preflight(|world| world.event("trip1-return").revision += 1);
    assert_eq!(sim.poll().items[0].kind, Kind::Raised);
}

#[test]
fn a_retained_leg_is_re_read_in_the_preflight() {
    for (act, code) in [
        (Act::patch(|event| event["etag"] = json!("new")), Code::FactsChanged),
        (Act::error(404), Code::LegUnknown),
    ] {
        let sim = back_home();
        sim.world().once("events/trip-return", 2, act);
        assert_eq!((sim.item(), sim.commands()), (held(code), vec![92]));
    }
}

#[test]
fn the_checkpoint_comes_back_exactly_and_without_a_provider() {
    let sim = raised();
    let active = sim.record(0);
    sim.world().advance_to(1, "19:00");
    sim.world().book(0, "next", 160);
    sim.before_preflight(|world| world.event("next-return").revision += 1);
    assert_eq!(sim.item(), held(Code::FactsChanged));
    sim.world().always("GET", Act::Drop);
    assert_eq!((sim.refusal(), sim.record(0)), (Code::GatewayUnreachable, active));
}

#[test]
fn a_raise_is_not_sent_once_its_evening_is_over() {
    for evening_hour in [0, 18] {
        let sim = booked();
        sim.host.enroll("evening_hour", evening_hour);
        sim.world().advance_to(0, "23:59:58");
        sim.world().once("/vehicles", 2, Act::Delay(secs(2)));
        let report = sim.poll();
        assert_eq!(
            (report.items[0].code, report.notice),
            (Some(Code::FactsChanged), Notice::Waiting)
        );
        assert!(sim.commands().is_empty() && sim.host.names("charge-notice-").is_empty());
    }
}

#[test]
fn a_raise_is_not_sent_when_the_clock_steps_out_of_the_evening() {
    let sim = booked();
    sim.world().cars[0].busy_at -= TimeDelta::hours(3);
    sim.before_preflight(|world| world.now -= TimeDelta::hours(2));
    assert_eq!((sim.item(), sim.commands()), (held(Code::FactsChanged), vec![]));
}

#[test]
fn a_record_that_changes_under_the_preflight_is_left_alone() {
    let sim = booked();
    let (host, name) = (sim.host.clone(), sim.record_name(0));
    sim.before_preflight(move |_| {
        host.edit(&name, |record| {
            (record["phase"], record["hold_reason"]) =
                (json!("owner_override"), json!("manual_limit_changed"))
        });
    });
    assert_eq!((sim.item(), sim.commands()), (held(Code::RecordChanged), vec![]));
    assert_eq!(sim.record(0)["phase"], "owner_override");
}

#[test]
fn a_request_id_is_never_used_twice() {
    let sim = booked();
    let vin = sim.world().cars[0].vin.clone();
    sim.host.put(
        &format!(
            "command-{}.json",
            charge_sim::digest(&json!([charge_sim::OWNER, format!("{:032}", 1)]))
        ),
        json!({
            "schema_version": 1,
            "binding": charge_sim::digest(&json!([charge_sim::OWNER, format!("{:032}", 1), vin, 92])),
            "outcome": "uncertain",
        })
        .to_string(),
    );
    assert_eq!((sim.item(), sim.commands()), (held(Code::RecordChanged), vec![]));
    assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]));
}

#[test]
fn after_the_post_nothing_but_acceptance_ends_the_hold() {
    let refused = json!({ "result": false, "reason": "already_set" });
    for (act, code, reply) in [
        (Act::json(200, &refused), Code::Refused, json!([200, { "result": false }])),
        (Act::error(500), Code::Uncertain, json!([500, null])),
        (Act::json(302, &json!({ "result": true })), Code::Uncertain, json!([302, null])),
        (Act::gateway(403, "manual_approval_denied"), Code::Uncertain, json!([403, null])),
        (Act::json(200, &json!({ "result": "true" })), Code::Uncertain, json!([null, null])),
        (Act::json(200, &json!([true])), Code::Uncertain, json!([null, null])),
        (Act::Drop, Code::Uncertain, json!([null, null])),
        (Act::LoseReply, Code::Uncertain, json!([null, null])),
        (Act::Delay(secs(180)), Code::Uncertain, json!([null, null])),
    ] {
        let sim = booked();
        sim.world().once("POST", 1, act);
        assert_eq!(sim.item(), held(code));
        assert!(sim.notice().contains(if code == Code::Refused {
            "отклонена"
        } else {
            "неизвестно"
        }));
        assert_eq!(sim.notice().matches('•').count(), 3);
        assert!(sim.notice().contains("Автоматика выключена"));
        let (stored, receipt) = (sim.record(0), &journal(&sim).1["reply"]);
        assert_eq!(json!([receipt["status"], receipt["data"]]), reply);
        // Not even the new limit moves it.
        sim.world().cars[0].limit = 92;
        assert_eq!(sim.item(), held(code));
        sim.world().advance_to(1, "17:00");
        assert!(sim.poll().items.is_empty());
        assert_eq!((sim.record(0), sim.commands()), (stored, vec![92]));
    }
}

#[test]
fn a_short_cache_lag_is_waited_out() {
    let sim = booked();
    sim.world().cars[0].cache_lag = TimeDelta::seconds(12);
    sim.world().once("/state", 3, Act::error(500));
    assert_eq!(sim.item().0, Kind::Raised);
}

#[test]
fn an_accepted_command_is_confirmed_later_without_another_post() {
    let sim = booked();
    sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
    let report = sim.poll();
    assert_eq!((report.changed, report.held, report.items[0].limit.unwrap().get()), (0, 1, 80));
    assert_eq!(
        (report.notice, sim.item()),
        (Notice::Waiting, (Kind::Unconfirmed, Some(Code::Unconfirmed)))
    );
    sim.world().advance_to(1, "03:00");
    let report = sim.poll();
    assert_eq!((report.changed, report.items[0].kind), (1, Kind::Raised));

    sim.world().advance_to(0, "17:00");
    assert_eq!(sim.item().0, Kind::Unconfirmed);
    sim.world().advance_to(0, "17:15");
    assert_eq!((sim.item().0, sim.commands()), (Kind::Restored, vec![92, 80]));
}

#[test]
fn a_late_confirmation_goes_on_to_what_is_due() {
    let sim = booked();
    sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
    sim.poll();
    let mut world = sim.world();
    world.advance_to(1, "17:00");
    world.cars[0].cache_lag = TimeDelta::zero();
    let start = world.at(0, "17:30");
    world.events.push(charge_sim::Event::drive(
        "errand",
        "outbound",
        charge_sim::HOME,
        "Shop, km 5",
        start,
    ));
    drop(world);
    let report = sim.poll();
    assert_eq!(
        (report.changed, report.items[0].kind, sim.commands()),
        (2, Kind::Restored, vec![92, 80])
    );
}

#[test]
fn only_a_state_from_the_dispatch_on_confirms() {
    for (millis, kind) in [(-1, Kind::Unconfirmed), (0, Kind::Raised), (133_000, Kind::Unconfirmed)]
    {
        let sim = booked();
        let stamp = json!(sim.world().now.timestamp_millis() + millis);
        sim.world().once(
            "POST",
            1,
            Act::run(move |world| {
                let stamp = stamp.clone();
                world.always(
                    "/state",
                    Act::patch(move |state| state["charge_state"]["timestamp"] = stamp.clone()),
                );
            }),
        );
        assert_eq!(sim.item().0, kind, "{millis}");
    }
}

#[test]
fn acceptance_is_never_dated_before_the_attempt() {
    let sim = booked();
    sim.before_preflight(|world| world.now -= TimeDelta::seconds(60));
    assert_eq!(sim.item().0, Kind::Unconfirmed);
    let pending = &sim.record(0)["pending"];
    assert_eq!(pending["accepted_at"], pending["attempted_at"]);
}

/// As if the poll had died between the journal's receipt and the record's.
fn receipt_only() -> Sim {
    let sim = booked();
    sim.world().advance(Duration::from_millis(123));
    sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
    sim.poll();
    sim.host.edit(&sim.record_name(0), |record| {
        (record["hold_reason"], record["pending"]["accepted_at"]) =
            (json!("uncertain"), Value::Null)
    });
    sim
}

#[test]
fn a_journaled_receipt_recovers_an_uncertain_record() {
    let sim = receipt_only();
    assert_eq!(sim.item().0, Kind::Unconfirmed);
    assert_eq!(sim.record(0)["pending"]["accepted_at"], 1_799_974_800_123_u64);
    sim.world().advance_to(1, "03:00");
    assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]));
}

#[test]
fn a_missing_or_refusing_journal_recovers_nothing() {
    let sim = receipt_only();
    let (name, _) = journal(&sim);
    sim.host.edit(&name, |journal| journal["reply"]["data"]["result"] = json!(false));
    assert_eq!(sim.item(), held(Code::Uncertain));
    std::fs::remove_file(sim.host.store().join(name)).unwrap();
    assert_eq!(sim.item(), held(Code::Uncertain));
}

#[test]
fn a_bad_journal_is_refused_and_changes_no_byte() {
    for (field, value, code) in [
        ("schema_version", json!(2), Code::JournalVersion),
        ("binding", json!("0".repeat(64)), Code::JournalInvalid),
        ("reply", Value::Null, Code::JournalInvalid),
    ] {
        let sim = receipt_only();
        sim.host.edit(&journal(&sim).0, |journal| journal[field] = value);
        let before = sim.host.snapshot();
        assert_eq!((sim.refusal(), sim.host.snapshot()), (code, before));
    }
}

#[test]
fn a_car_without_an_intent_after_35_seconds_is_deferred() {
    for (seconds, kind, held) in [(34, Kind::Raised, 0), (35, Kind::Deferred, 1)] {
        let sim = booked();
        sim.add_car(160);
        sim.world().advance(secs(100));
        sim.world().once("POST", 1, Act::Delay(secs(seconds)));
        let report = sim.poll();
        assert_eq!(
            (report.items[1].kind, report.held, report.notice),
            (kind, held, Notice::Waiting)
        );
        sim.world().advance_to(0, "22:00");
        sim.poll();
        assert_eq!((sim.commands(), sim.notice().matches("поднят").count()), (vec![92, 98], 2));
    }
}

#[test]
fn the_slowest_possible_poll_answers_in_time() {
    let sim = booked();
    let mut world = sim.world();
    world.advance_to(0, "23:30");
    world.cars[0].busy_at = world.now;
    world.monotonic = Duration::ZERO;
    world.latency = Duration::from_millis(8_700);
    world.watcher = charge_sim::Watcher::Down;
    world.once("/vehicles", 2, Act::Delay(secs(1)));
    world.once("POST", 1, Act::Delay(secs(111)));
    world.cars[0].cache_lag = TimeDelta::minutes(5);
    drop(world);
    let report = sim.poll();
    assert_eq!((report.items[0].kind, report.notice), (Kind::Unconfirmed, Notice::Uncertain));
    assert_eq!(sim.world().monotonic.as_secs(), 194);
}
