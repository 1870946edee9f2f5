//! Sentences of the contract that only an unlucky evening puts to the test.

use charge_sim::{Act, HOME, Plug, Presence, Sim};
use charge_survey::{Question, estimate};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use chrono::TimeDelta;
use serde_json::json;

use super::{Evening, evening, the_trip, the_trip_at};
use crate::rig::{Scenario, held, park_at};

fn raised() -> Sim {
    let sim = the_trip();
    assert_eq!(sim.item(), (Kind::Raised, None));
    sim
}

fn book_day_trip(sim: &Sim, journey: &str, km: u32, back_at: &str) {
    let venue = format!("Venue, km {km}");
    sim.leg(journey, "meeting_outbound", [HOME, &venue], 1, "08:00");
    sim.leg(journey, "meeting_return", [&venue, HOME], 1, back_at);
}

#[test]
fn a_later_readback_reveals_an_override() {
    for limit in [70, 80] {
        let sim = the_trip_at("22:05");
        sim.car(|car| car.level = 80.0);
        sim.patch_state(|state| state["charge_state"]["charging_state"] = json!("Complete"));
        // The survey, the preflight and the first readback come before it.
        sim.world().once("/state", 4, Act::run(move |world| world.cars[0].limit = limit));
        assert_eq!((sim.item().0, sim.commands()), (Kind::OwnerOverride, vec![91]));
        assert_eq!(sim.record(0)["phase"], "owner_override");
    }
}

#[test]
fn the_inventorys_state_reveals_an_override() {
    for is_confirmed in [true, false] {
        let sim = the_trip();
        if !is_confirmed {
            sim.world().always("POST", Act::LoseReply);
        }
        sim.poll();
        sim.world().advance_to(0, "20:20");
        sim.car(|car| car.limit = 100);
        sim.world().always("/state", Act::error(500));
        sim.poll();
        assert_eq!(sim.record(0)["phase"], "owner_override");
    }
}

#[test]
fn an_inventory_that_lags_behind_the_raise_is_no_override() {
    let sim = raised();
    let before = sim.world().at(0, "20:04").timestamp_millis();
    let lagging = move |fleet: &mut serde_json::Value| {
        let state = &mut fleet["results"][0]["last_state"]["charge_state"];
        (state["charge_limit_soc"], state["timestamp"]) = (json!(80), json!(before));
    };
    sim.world().always("/vehicles", Act::patch(lagging));
    sim.poll_at(0, "20:20");
    sim.world().always("/state", Act::error(500));
    sim.poll_at(1, "03:00");
    assert_eq!(sim.record(0)["phase"], "active");
}

#[test]
fn an_unplugged_car_that_lacks_less_than_a_point_is_told() {
    let sim = the_trip();
    sim.leg("shop", "meeting_outbound", [HOME, "Shop, km 13"], 0, "20:10");
    sim.leg("shop", "meeting_return", ["Shop, km 13", HOME], 0, "23:00");
    sim.car(|car| (car.level, car.plug, car.plugs_in_at_home) = (99.0, Plug::Out, false));
    let report = sim.poll();
    assert_eq!((report.items[0].shortfall_percent, report.lines[0].kind), (Some(1), "plug_in"));
}

#[test]
fn a_home_label_that_the_cars_own_position_contradicts_is_not_home() {
    let sim = the_trip_at("23:45");
    park_at(&sim, 10.0, Plug::Out);
    sim.car(|car| car.busy_at -= TimeDelta::hours(3));
    let home =
        json!({ "latitude": 36.160_472, "longitude": -86.781_603, "saved_location": "Home" });
    sim.world().always("/location", Act::json(200, &home));
    sim.poll();
    assert!(sim.commands().is_empty());
}

#[test]
fn a_second_trip_that_is_cancelled_is_restored_only_at_home() {
    let sim = raised();
    sim.world().advance_to(1, "20:05");
    park_at(&sim, 10.0, Plug::In);
    book_day_trip(&sim, "second", 150, "16:00");
    assert_eq!(sim.item().0, Kind::Raised);
    sim.world().remove("second", Presence::Deleted);
    assert_eq!(sim.item().0, Kind::Waiting);
    park_at(&sim, 0.0, Plug::In);
    assert_eq!(sim.item().0, Kind::Restored);
}

#[test]
fn a_denied_or_unavailable_route_holds_however_little_rested_on_it() {
    for (route, answer, code) in [
        ("/location", Act::gateway(403, "blocked_by_policy"), Code::GatewayDenied),
        ("consumption_since_charge", Act::error(403), Code::TessieUnavailable),
        ("consumption_since_charge", Act::error(429), Code::TessieUnavailable),
    ] {
        let sim = the_trip();
        sim.world().always(route, answer);
        assert_eq!((sim.item(), sim.commands()), (held(code), vec![]), "{route}");
    }
}

#[test]
fn a_denied_re_read_of_a_retained_leg_holds_a_second_raise() {
    let sim = raised();
    sim.leg("more", "meeting_outbound", [HOME, "Shop, km 10"], 1, "19:00");
    sim.world().always("events/trip", Act::gateway(403, "blocked_by_policy"));
    assert_eq!((sim.item(), sim.commands()), (held(Code::GatewayDenied), vec![91]));
}

#[test]
fn the_last_end_never_moves_back() {
    let sim = raised();
    let last_end = sim.record(0)["last_end"].clone();
    sim.world().remove("trip", Presence::Deleted);
    book_day_trip(&sim, "earlier", 150, "12:00");
    assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![91, 97]));
    assert!(last_end.is_number() && sim.record(0)["last_end"] == last_end);
}

#[test]
fn any_zoned_iso_departure_is_read_and_anything_else_is_malformed() {
    let sim = evening();
    let ask = |departure| {
        let answer = sim.with_sources(|it| estimate(it, &Question::new("Belka", 9.0, departure)?));
        answer.map(|answer| answer.expected_departure_percent).map_err(|refusal| refusal.code)
    };
    let usual = ask("2027-01-14T21:00:00-06:00");
    assert!(usual.is_ok_and(|percent| percent.is_some_and(|it| 60.0 < it && it < 80.0)));
    for departure in ["2027-01-14T21:00-06:00", "2027-01-15T03:00Z", "20270114T210000-0600"] {
        assert_eq!(ask(departure), usual, "{departure}");
    }
    for departure in ["2027-01-14T21:00", "2027-01-14", "tomorrow", ""] {
        assert_eq!(ask(departure), Err(Code::DepartureMalformed), "{departure}");
    }
}

#[test]
fn a_journaled_reply_is_no_witness_that_nothing_was_sent() {
    let sim = the_trip();
    sim.world().always("POST", Act::error(500));
    sim.poll();
    sim.host.edit(&sim.record_name(0), |record| record["hold_reason"] = json!("not_dispatched"));
    sim.world().rules.clear();
    assert_eq!((sim.item().0, sim.commands()), (Kind::Held, vec![91]));
    assert_eq!(sim.record(0)["hold_reason"], "uncertain");
}

#[test]
fn a_clock_that_jumps_ahead_restores_nothing_before_the_trip() {
    let sim = raised();
    sim.world().advance_to(1, "03:00");
    sim.world().host_clock_ahead = TimeDelta::hours(20);
    assert_eq!((sim.refusal(), sim.commands()), (Code::ClockWrong, vec![91]));
    assert!(sim.notices().is_empty());
}

#[test]
fn a_clock_that_is_nearly_right_or_cannot_be_checked_is_trusted() {
    for (minutes, sends_date) in [(59, true), (-59, true), (90, false)] {
        let sim = the_trip_at("21:05");
        sim.world().host_clock_ahead = TimeDelta::minutes(minutes);
        sim.world().sends_date = sends_date;
        sim.car(|car| (car.plug, car.busy_at) = (Plug::Out, car.busy_at - TimeDelta::hours(3)));
        assert_eq!(sim.poll().notice, Notice::Submitted, "{minutes}");
    }
}

#[test]
fn a_second_raise_keeps_a_leg_that_could_not_be_read_again() {
    let sim = raised();
    sim.world().remove("trip", Presence::Missing);
    book_day_trip(&sim, "longer", 150, "16:00");
    sim.poll();
    assert_eq!(sim.commands(), [91, 97]);
    assert_eq!(sim.record(0)["event_refs"].as_array().unwrap().len(), 4);
    assert_eq!(sim.record(0)["leg_keys"].as_array().unwrap().len(), 4);
}
