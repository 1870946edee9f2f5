//! When a limit comes back down.

use charge_sim::{Act, Event, HOME, Plug, Presence, Sim, World};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::rig::{Scenario, back_home, held, park_at, raised};

/// Deletes a block and inserts it again under a new id, as the drive engine does.
fn recreate(world: &mut World, id: &str) {
    let twin = Event { id: format!("{id}-again"), ..world.event(id).clone() };
    world.event(id).presence = Presence::Deleted;
    world.events.push(twin);
}

#[test]
fn a_restore_is_silent_and_keeps_the_legs_as_history() {
    let sim = back_home();
    let report = sim.poll();
    assert_eq!(
        (report.changed, report.notice, report.items[0].kind),
        (1, Notice::None, Kind::Restored)
    );
    assert_eq!((report.items[0].limit.unwrap().get(), report.items[0].stops), (80, None));
    let record = sim.record(0);
    assert_eq!(
        json!([record["phase"], record["managed_limit"], record["day"], record["leg_keys"][1]]),
        json!(["idle", null, "2027-01-14", "meeting_return:trip"])
    );
    sim.world().log.clear();
    assert!(sim.poll().items.is_empty() && sim.world().log.is_empty());
}

#[test]
fn a_waiting_car_costs_no_route_and_no_measurements() {
    let sim = raised();
    sim.world().advance_to(1, "07:00");
    sim.world().log.clear();
    assert_eq!(sim.item(), (Kind::Waiting, None));
    assert_eq!(
        sim.world().log.len(),
        6,
        "the fleet, the listing, two legs, the state and the status"
    );
}

#[test]
fn a_leg_ends_at_its_end_as_re_read() {
    let sim = back_home();
    sim.world().event("trip-return").shift(TimeDelta::days(3));
    sim.world().event("trip-return").driven_by = None;
    assert_eq!(sim.item().0, Kind::Waiting);
    let mut world = sim.world();
    let left = world.event("trip-return").end - world.now;
    world.advance((left - TimeDelta::seconds(1)).to_std().unwrap());
    world.cars[0].busy_at = world.now;
    drop(world);
    assert_eq!(sim.item().0, Kind::Waiting);
    sim.world().advance(std::time::Duration::from_secs(1));
    assert_eq!(sim.item().0, Kind::Restored);
}

#[test]
fn a_car_that_is_not_proven_at_home_is_away() {
    fn north(place: &mut Value, metres: f64) {
        place["latitude"] = json!(place["latitude"].as_f64().unwrap() + metres / 111_195.0);
    }
    let cases: [(&str, fn(&mut Value), Kind); 15] = [
        ("/location", |place| north(place, 99.0), Kind::Restored),
        ("/location", |place| north(place, 101.0), Kind::Waiting),
        ("/location", |place| place["longitude"] = json!(-86.7805), Kind::Restored),
        ("/location", |place| place["longitude"] = json!(-86.7804), Kind::Waiting),
        ("/location", |place| place["saved_location"] = json!("home"), Kind::Waiting),
        ("/location", |place| place["saved_location"] = json!(""), Kind::Waiting),
        ("/location", |place| *place = json!({ "saved_location": "Home" }), Kind::Waiting),
        ("/state", |state| state["drive_state"]["shift_state"] = json!("P"), Kind::Restored),
        ("/state", |state| state["drive_state"]["shift_state"] = json!(""), Kind::Restored),
        ("/state", |state| state["drive_state"]["shift_state"] = json!("SNA"), Kind::Restored),
        ("/state", |state| state["drive_state"]["shift_state"] = json!("R"), Kind::Waiting),
        ("/state", |state| state["drive_state"]["speed"] = json!(3), Kind::Waiting),
        (
            "/state",
            |state| state["drive_state"]["timestamp"] = json!(1_700_000_000_000_u64),
            Kind::Waiting,
        ),
        ("/state", |state| state["drive_state"]["latitude"] = Value::Null, Kind::Waiting),
        (
            "/state",
            |state| drop(state.as_object_mut().unwrap().remove("drive_state")),
            Kind::Waiting,
        ),
    ];
    for (index, (route, change, kind)) in cases.into_iter().enumerate() {
        let sim = back_home();
        park_at(&sim, 0.0, Plug::Out);
        sim.world().always(route, Act::patch(change));
        assert_eq!(sim.item(), (kind, None), "case {index}");
    }
}

#[test]
fn a_due_restore_needs_a_fresh_state_and_the_place() {
    let sim = back_home();
    sim.world().with_retries("/location", 1, Act::error(500));
    assert_eq!(sim.item(), held(Code::TessieUnavailable));
    sim.patch_state(|state| state["charge_state"]["timestamp"] = json!(0));
    assert_eq!((sim.item(), sim.commands()), (held(Code::StateStale), vec![92]));
}

#[test]
fn a_cancelled_trip_is_restored_wherever_the_car_is() {
    for presence in [Presence::Cancelled, Presence::Deleted] {
        let sim = raised();
        sim.world().remove("trip", presence);
        sim.world().cars[0].at.km = 40.0;
        assert_eq!((sim.item().0, sim.commands()), (Kind::Restored, vec![92, 80]));
    }
}

#[test]
fn a_partly_cancelled_trip_waits_for_the_rest_and_for_home() {
    let sim = raised();
    sim.world().event("trip-return").presence = Presence::Cancelled;
    assert_eq!(sim.item().0, Kind::Waiting);
    sim.world().advance_to(1, "17:00");
    assert_eq!(sim.item().0, Kind::Waiting);
    sim.world().cars[0].at.km = 0.0;
    assert_eq!(sim.item().0, Kind::Restored);
}

#[test]
fn only_exact_answers_prove_a_cancellation() {
    let google = |status, domain, reason| {
        Act::json(
            status,
            &json!({ "error": { "code": status, "errors": [{ "domain": domain, "reason": reason }] } }),
        )
    };
    for (act, code) in [
        (google(404, "global", "notFound"), Code::LegUnknown),
        (google(404, "global", "deleted"), Code::LegUnknown),
        (google(410, "calendar", "fullSyncRequired"), Code::LegUnknown),
        (google(410, "calendar", "deleted"), Code::LegUnknown),
        (google(410, "global", "gone"), Code::LegUnknown),
        (Act::Reply(410, Vec::new()), Code::LegUnknown),
        (google(500, "global", "deleted"), Code::CalendarUnavailable),
        (
            Act::json(200, &json!({ "id": "another", "status": "cancelled" })),
            Code::CalendarUnavailable,
        ),
        (Act::json(200, &json!({ "id": "trip-return" })), Code::LegUnknown),
        (Act::gateway(404, "connection_not_found"), Code::GatewayDenied),
        (Act::Drop, Code::GatewayUnreachable),
    ] {
        let sim = raised();
        sim.world().remove("trip", Presence::Cancelled);
        sim.world().always("events/trip-return", act);
        assert_eq!(
            (sim.item(), &sim.record(0)["phase"], sim.commands()),
            (held(code), &json!("active"), vec![92])
        );
    }
}

#[test]
fn a_block_that_has_become_another_drive_is_unknown() {
    let sim = back_home();
    sim.world().event("trip-return").journey = "other".into();
    assert_eq!(sim.item(), held(Code::LegUnknown));
}

#[test]
fn a_recreated_block_is_followed_to_its_twin() {
    let sim = raised();
    let mut world = sim.world();
    recreate(&mut world, "trip-return");
    world.event("trip-return-again").shift(TimeDelta::hours(1));
    world.event("trip-outbound").presence = Presence::Cancelled;
    drop(world);
    assert_eq!(sim.item().0, Kind::Waiting);
    let record = sim.record(0);
    assert_eq!(
        json!([record["event_refs"][0]["id"], record["event_refs"][1]["id"]]),
        json!(["trip-outbound", "trip-return-again"])
    );
    assert_eq!(record["last_end"], sim.world().event("trip-return-again").end.timestamp_millis());
    sim.world().advance_to(1, "17:30");
    assert_eq!((sim.item().0, sim.commands()), (Kind::Restored, vec![92, 80]));
}

#[test]
fn a_twin_that_was_driven_still_needs_the_car_home() {
    let sim = back_home();
    recreate(&mut sim.world(), "trip-outbound");
    recreate(&mut sim.world(), "trip-return");
    sim.world().cars[0].at.km = 40.0;
    assert_eq!(sim.item().0, Kind::Waiting);
}

#[test]
fn a_twin_that_appears_during_the_preflight_stops_the_restore() {
    let sim = raised();
    sim.world().advance_to(1, "03:00");
    sim.world().remove("trip", Presence::Deleted);
    sim.before_preflight(|world| {
        let twin = Event {
            id: "again".into(),
            presence: Presence::Live,
            ..world.event("trip-return").clone()
        };
        world.events.push(twin);
    });
    assert_eq!(sim.item(), held(Code::FactsChanged));
    assert_eq!((sim.item().0, sim.commands()), (Kind::Waiting, vec![92]));
}

#[test]
fn todays_remaining_legs_are_taken_on_when_they_need_more_than_the_baseline() {
    // 257 km needs exactly the baseline, and 258 km one point more.
    for (km, kind, keys) in [
        (257, Kind::Restored, "meeting_outbound:trip"),
        (258, Kind::Waiting, "meeting_outbound:late"),
    ] {
        let sim = back_home();
        let start = sim.world().at(0, "17:30");
        sim.world().events.push(Event::drive(
            "late",
            "outbound",
            HOME,
            &format!("Inn, km {km}"),
            start,
        ));
        assert_eq!((sim.item().0, &sim.record(0)["leg_keys"][0]), (kind, &json!(keys)));
    }
}

fn after_the_trip_with_another_tomorrow(time: &str, km: u32) -> Sim {
    let sim = raised();
    sim.world().advance_to(1, time);
    sim.world().book(0, "next", km);
    sim
}

#[test]
fn tomorrows_legs_are_taken_on_only_in_the_evening() {
    assert_eq!(after_the_trip_with_another_tomorrow("17:00", 140).item().0, Kind::Restored);
    assert_eq!(after_the_trip_with_another_tomorrow("19:00", 100).item().0, Kind::Restored);
    let sim = after_the_trip_with_another_tomorrow("19:00", 140);
    assert_eq!((sim.item().0, sim.commands()), (Kind::Waiting, vec![92]));
    let record = sim.record(0);
    assert_eq!(
        json!([record["leg_keys"], record["day"]]),
        json!([["meeting_outbound:next", "meeting_return:next"], "2027-01-14"])
    );
    sim.world().advance_to(1, "17:00");
    assert_eq!((sim.item().0, sim.commands()), (Kind::Restored, vec![92, 80]));
}

#[test]
fn an_unplugged_car_stays_raised_for_tomorrow() {
    let sim = after_the_trip_with_another_tomorrow("19:00", 160);
    sim.world().cars[0].plug = Plug::Out;
    assert_eq!(
        (sim.item().0, &sim.record(0)["leg_keys"][0]),
        (Kind::Unplugged, &json!("meeting_outbound:next"))
    );
}

#[test]
fn nothing_is_restored_while_the_next_legs_cannot_be_worked_out() {
    let sim = after_the_trip_with_another_tomorrow("19:00", 20);
    sim.world().always("distancematrix", Act::error(500));
    assert_eq!((sim.item(), sim.commands()), (held(Code::MapsUnavailable), vec![92]));
}

#[test]
fn a_car_that_has_left_the_fleet_is_held_and_not_read() {
    let sim = back_home();
    sim.host.enroll("default_vehicle", Value::Null);
    sim.world().cars[0].is_active = false;
    sim.world().log.clear();
    let item = sim.poll().items.remove(0);
    assert_eq!(
        (item.code, &*item.vehicle),
        (Some(Code::VehicleNotAdmitted), "Vehicle 5YJ3E1EA7KF000001")
    );
    assert!(sim.world().requests("5YJ").is_empty());
}

#[test]
fn a_car_that_sleeps_for_days_away_from_home_only_waits() {
    let sim = back_home();
    sim.world().cars[0].at.km = 40.0;
    sim.world().advance_to(16, "12:00");
    assert_eq!(sim.item(), (Kind::Waiting, None));
    sim.world().once(
        "/location",
        1,
        Act::patch(|place| place["saved_location"] = json!("Airport")),
    );
    assert_eq!(sim.item(), (Kind::Waiting, None));
    sim.world().remove("trip", Presence::Cancelled);
    assert_eq!(sim.item(), held(Code::StateStale));
}

#[test]
fn the_legs_of_an_overridden_record_are_not_read_again() {
    let sim = raised();
    sim.world().cars[0].limit = 70;
    sim.poll();
    sim.world().log.clear();
    sim.poll();
    assert!(sim.world().requests("events/").is_empty());
}

#[test]
fn a_car_that_is_plugged_in_or_asleep_is_parked_whatever_its_gear_says() {
    for (plug, sleeps) in [(Plug::In, false), (Plug::Out, true)] {
        let sim = back_home();
        park_at(&sim, 0.0, plug);
        if sleeps {
            sim.world().cars[0].busy_at -= TimeDelta::hours(1);
        }
        sim.patch_state(|state| {
            (state["drive_state"]["shift_state"], state["drive_state"]["speed"]) =
                (json!("D"), json!(12));
        });
        assert_eq!(sim.item().0, Kind::Restored);
    }
}

#[test]
fn no_restore_is_sent_that_the_next_poll_would_undo() {
    // 252 km needs 79%, which is under the baseline until a cold pack hides three points.
    for (hidden, commands) in [(0, vec![92, 80]), (3, vec![92])] {
        let sim = after_the_trip_with_another_tomorrow("19:00", 126);
        sim.world().cars[0].level = 60.0;
        sim.world().cars[0].hidden = hidden;
        sim.poll();
        sim.poll();
        assert_eq!(sim.commands(), commands);
    }
}

#[test]
fn a_restore_that_shows_late_is_reported_even_if_another_read_fails() {
    let sim = back_home();
    sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
    sim.poll();
    sim.world().advance_to(0, "17:10");
    sim.world().always("/status", Act::error(500));
    assert_eq!(sim.item(), (Kind::Restored, Some(Code::TessieUnavailable)));
}
