//! Following the car, and what Maps is asked.

use charge_sim::{Act, HOME, Sim};
use charge_types::Code;
use charge_workflow::Kind;
use serde_json::json;

use crate::drives::{add, required};
use crate::rig::{Scenario, booked, held};

/// A drive to the airport, a rental at the other end, and the drive home.
fn flight(rental_from: &str, rental_to: &str) -> Sim {
    let sim = Sim::evening();
    let mut world = sim.world();
    add(&mut world, "out", "outbound", HOME, "Airport, km 50", 1, "06:00");
    add(&mut world, "rental", "outbound", rental_from, rental_to, 1, "11:00");
    add(&mut world, "back", "return", "Airport, km 50", HOME, 1, "21:00");
    drop(world);
    sim
}

#[test]
fn a_leg_far_from_where_the_car_will_be_is_left_out() {
    // 100 km needs 38%, and 10 km more, with their start, 41%.
    assert_eq!(required(&flight("Airport overseas, km 0", "Hotel overseas, km 10")), Some(38));
    assert_eq!(required(&flight("Airport, km 351", "Hotel, km 341")), Some(38));
    assert_eq!(required(&flight("Airport, km 350", "Hotel, km 340")), Some(41));
}

#[test]
fn a_leg_counts_without_a_position_or_when_an_event_mapping_names_it() {
    let rental = || flight("Airport overseas, km 0", "Hotel overseas, km 10");
    let sim = rental();
    sim.patch_state(|state| state["drive_state"] = json!({ "shift_state": null, "speed": null }));
    assert_eq!(required(&sim), Some(41));
    let sim = rental();
    sim.host.enroll("event_vehicles", json!({ "rental": "Belka", "back": "Belka" }));
    assert_eq!(required(&sim), Some(41));
}

#[test]
fn a_car_with_only_rentals_needs_no_fresh_state_or_length() {
    let sim = Sim::evening();
    add(
        &mut sim.world(),
        "rental",
        "outbound",
        "Hotel overseas, km 0",
        "Fair overseas, km 400",
        1,
        "08:00",
    );
    assert_eq!((sim.item(), sim.world().requests("maps").len()), ((Kind::Unchanged, None), 1));
    sim.patch_state(|state| state["charge_state"]["timestamp"] = json!(0));
    assert_eq!(sim.item(), (Kind::Unchanged, None));
}

#[test]
fn maps_is_asked_for_each_used_pair_once_and_for_coarse_coordinates() {
    let sim = flight("Airport overseas, km 0", "Hotel overseas, km 10");
    sim.add_car(50);
    for id in ["trip1-outbound", "trip1-return"] {
        let mut world = sim.world();
        let event = world.event(id);
        [&mut event.from, &mut event.to]
            .into_iter()
            .filter(|place| *place != HOME)
            .for_each(|place| *place = "AIRPORT,  km 50".into());
    }
    sim.poll();
    let world = sim.world();
    let asked = world.requests("maps");
    assert_eq!(asked.len(), 4, "{asked:#?}");
    assert!(asked[0].ends_with(
        "origins=36.16,-86.78&destinations=12 Birch Lane, km 0&mode=driving&key=onecli-managed"
    ));
}

#[test]
fn a_maps_failure_is_never_a_distance_of_zero() {
    let element = |status: &'static str| {
        Act::patch(move |reply| reply["rows"][0]["elements"][0] = json!({ "status": status }))
    };
    for (act, code) in [
        (element("NOT_FOUND"), Code::RouteUnknown),
        (element("ZERO_RESULTS"), Code::RouteUnknown),
        (element("OK"), Code::MapsUnavailable),
        (Act::json(200, &json!({ "status": "REQUEST_DENIED", "rows": [] })), Code::MapsUnavailable),
        (Act::patch(|reply| reply["status"] = json!("UNKNOWN_ERROR")), Code::MapsUnavailable),
        (
            Act::patch(|reply| reply["rows"] = json!([reply["rows"][0], reply["rows"][0]])),
            Code::MapsUnavailable,
        ),
        (
            Act::patch(|reply| reply["rows"][0]["elements"][0]["distance"]["value"] = json!(-1)),
            Code::MapsUnavailable,
        ),
        (
            Act::patch(|reply| reply["rows"][0]["elements"][0]["distance"]["value"] = json!(1e300)),
            Code::ForecastInvalid,
        ),
    ] {
        let sim = booked();
        sim.add_car(160);
        sim.world().always("origins=trip venue", act);
        let report = sim.poll();
        assert_eq!((report.items[0].code, sim.commands()), (Some(code), vec![98]));
    }
}

#[test]
fn a_failed_question_about_the_way_to_a_leg_holds_and_asks_no_more() {
    let sim = booked();
    sim.world().always("origins=36.16", Act::error(500));
    // One question, tried three times.
    assert_eq!((sim.item(), sim.world().requests("maps").len()), (held(Code::MapsUnavailable), 3));
}

#[test]
fn an_address_stays_one_place() {
    for (address, expected) in
        [("A | B, km 150", None), ("enc:abc, km 150", None), ("A&key=x+y/é#, km 150", Some(92))]
    {
        let sim = booked();
        sim.world().event("trip-outbound").to = address.into();
        assert_eq!(required(&sim), expected);
        assert_eq!(sim.world().requests(address).is_empty(), expected.is_none());
    }
}
