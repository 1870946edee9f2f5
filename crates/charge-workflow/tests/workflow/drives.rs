//! Which drives count, and for which car.

use charge_sim::{Act, Car, Event, HOME, Sim, World};
use charge_types::Code;
use charge_workflow::Kind;
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::rig::{Scenario, booked, held, raised};

fn add(world: &mut World, journey: &str, kind: &str, from: &str, to: &str, day: i64, time: &str) {
    let start = world.at(day, time);
    world.events.push(Event { driven_by: None, ..Event::drive(journey, kind, from, to, start) });
}

fn private(event: &mut Value) -> &mut Value {
    &mut event["extendedProperties"]["private"]
}

fn required(sim: &Sim) -> Option<u32> {
    sim.poll().items[0].required_percent
}

#[test]
fn ordinary_events_never_count_or_hold() {
    let patches: [fn(&mut Value); 5] = [
        |event| event["extendedProperties"] = Value::Null,
        |event| *private(event) = json!({ "other": 1 }),
        |event| *event = json!({ "id": 7, "start": "soon", "end": [], "extendedProperties": "x", "summary": "Drive: far" }),
        |event| event["status"] = json!("cancelled"),
        |event| {
            (event["start"], event["end"]) =
                (json!({ "date": "2027-01-15" }), json!({ "date": "2027-01-16" }))
        },
    ];
    for patch in patches {
        let sim = booked();
        add(&mut sim.world(), "odd", "outbound", HOME, "Far, km 90", 1, "18:00");
        sim.world().event("odd-outbound").patch = Some(patch);
        assert_eq!(required(&sim), Some(92));
    }
}

#[test]
fn sound_blocks_count_in_all_their_forms() {
    let patches: [fn(&mut Value); 5] = [
        |event| private(event)["dengine_kind"] = json!("ferry_departure"),
        |event| private(event)["dengine_leg"] = json!("[\"día\",\"2027-01-15\"]"),
        |event| event["status"] = json!("tentative"),
        |event| event["status"] = Value::Null,
        |event| {
            event["start"] =
                json!({ "dateTime": "2027-01-15T08:00:00", "timeZone": "America/Chicago" })
        },
    ];
    for patch in patches {
        let sim = booked();
        sim.world().event("trip-outbound").patch = Some(patch);
        assert_eq!(required(&sim), Some(92));
    }
}

#[test]
fn a_broken_block_holds_the_plan_until_it_has_ended() {
    let patches: [fn(&mut Value); 13] = [
        |event| private(event)["dengine_schema_version"] = json!("2"),
        |event| private(event)["dengine_schema_version"] = json!(1),
        |event| private(event)["dengine_schema_version"] = Value::Null,
        |event| private(event)["dengine_leg"] = json!(""),
        |event| private(event)["dengine_leg"] = json!("x".repeat(990)),
        |event| private(event)["dengine_o"] = json!(" "),
        |event| private(event)["dengine_b"] = json!("soon"),
        |event| private(event)["dengine_a"] = json!("noon"),
        |event| private(event)["driver"] = json!(7),
        |event| event["id"] = json!("../other"),
        |event| event["etag"] = Value::Null,
        |event| event["status"] = json!("maybe"),
        |event| event["start"] = event["end"].clone(),
    ];
    for (index, patch) in patches.into_iter().enumerate() {
        let sim = booked();
        add(&mut sim.world(), "odd", "outbound", HOME, "Shop, km 20", 0, "19:00");
        sim.world().event("odd-outbound").patch = Some(patch);
        assert_eq!(
            (sim.refusal(), sim.commands()),
            (Code::DriveBlockInvalid, vec![]),
            "case {index}"
        );
        assert_eq!(sim.record(0)["phase"], "idle", "the car is still observed");
        sim.world().advance_to(0, "19:15");
        assert_eq!(sim.item().0, Kind::Raised);
    }
}

#[test]
fn a_held_plan_blocks_a_restore_but_not_an_observation() {
    let sim = raised();
    sim.world().advance_to(1, "17:00");
    sim.world().always("events?", Act::error(500));
    assert_eq!((sim.refusal(), sim.commands()), (Code::CalendarUnavailable, vec![92]));
    sim.world().cars[0].limit = 70;
    assert_eq!(
        (sim.refusal(), &sim.record(0)["phase"]),
        (Code::CalendarUnavailable, &json!("owner_override"))
    );
}

#[test]
fn equal_twins_count_once_and_differing_ones_hold() {
    let changes: [(fn(&mut Event), Option<u32>); 6] = [
        (|_| {}, Some(92)),
        (|twin| twin.from = format!("  {}", twin.from.to_uppercase()), Some(92)),
        (|twin| twin.start -= TimeDelta::minutes(1), None),
        (|twin| twin.end += TimeDelta::minutes(1), None),
        (|twin| twin.from = "Elsewhere, km 0".into(), None),
        (|twin| twin.to = "Elsewhere, km 150".into(), None),
    ];
    for (change, expected) in changes {
        let sim = booked();
        let mut twin = Event { id: "twin".into(), ..sim.world().event("trip-outbound").clone() };
        change(&mut twin);
        sim.world().events.push(twin);
        let result = sim
            .try_poll()
            .map(|report| report.items[0].required_percent)
            .map_err(|refusal| refusal.code);
        assert_eq!(result, expected.map(Some).ok_or(Code::DriveBlocksConflict));
        assert_eq!(sim.record(0)["event_refs"][0]["id"], json!(expected.map(|_| "trip-outbound")));
    }
}

#[test]
fn one_id_for_two_drives_is_never_recorded() {
    let sim = booked();
    sim.world().event("trip-return").id = "trip-outbound".into();
    assert_eq!((sim.item(), sim.commands()), (held(Code::DriveBlocksConflict), vec![]));
}

#[test]
fn a_drive_that_has_ended_does_not_count() {
    let sim = booked();
    add(&mut sim.world(), "done", "outbound", HOME, "Far, km 80", 0, "18:00");
    sim.world().event("done-outbound").driver = Some("Nobody".into());
    assert_eq!(sim.poll().items[0].shortfall_percent, Some(32));
}

#[test]
fn the_way_home_after_midnight_belongs_to_the_day_before() {
    // Each leg is 100 km: 38% with the reserve for one, 65% for two.
    for (out_day, back_journey, back_day, back_time, expected) in [
        (1, "gala", 2, "05:59", Some(65)),
        (1, "gala", 2, "06:00", Some(38)),
        (1, "other", 2, "01:00", Some(38)),
        (0, "gala", 1, "05:59", None),
        (0, "gala", 1, "06:00", Some(38)),
        (0, "other", 1, "01:00", Some(38)),
    ] {
        let sim = Sim::evening();
        add(&mut sim.world(), "gala", "outbound", HOME, "Hall, km 100", out_day, "20:00");
        add(&mut sim.world(), back_journey, "return", "Hall, km 100", HOME, back_day, back_time);
        assert_eq!(required(&sim), expected, "{out_day} {back_journey} {back_time}");
    }
}

#[test]
fn a_leg_goes_to_its_event_mapping_then_its_driver_then_the_default() {
    let raised_car = |events: Value, people: Value, driver: Option<&str>, default: Value| {
        let sim = Sim::evening();
        let mut world = sim.world();
        let second = Car::new(1, world.now);
        world.cars.push(second);
        add(&mut world, "far", "outbound", HOME, "Far, km 300", 1, "08:00");
        world.event("far-outbound").driver = driver.map(str::to_owned);
        drop(world);
        for (field, value) in
            [("event_vehicles", events), ("person_vehicles", people), ("default_vehicle", default)]
        {
            sim.host.enroll(field, value);
        }
        let raised = |report: charge_workflow::Report| {
            report
                .items
                .into_iter()
                .filter(|item| item.kind == Kind::Raised)
                .map(|item| item.vehicle)
                .collect()
        };
        sim.try_poll().map(raised).unwrap_or_else(|refusal| refusal.code.to_string())
    };
    let (none, anna, belka) = (|| json!({}), || json!({ "Anna": "Strelka" }), || json!("Belka"));
    assert_eq!(raised_car(none(), anna(), None, belka()), "Belka");
    assert_eq!(raised_car(none(), anna(), Some("Anna"), belka()), "Strelka");
    assert_eq!(raised_car(json!({ "far": "Strelka" }), none(), None, belka()), "Strelka");
    assert_eq!(
        raised_car(json!({ "far-outbound": "5YJ3E1EA7KF000002" }), anna(), Some("Anna"), belka()),
        "Strelka"
    );
    assert_eq!(raised_car(none(), anna(), None, Value::Null), "");
    assert_eq!(raised_car(json!({ "unused": "Ghost" }), none(), None, belka()), "Belka");
    assert_eq!(
        raised_car(json!({ "far": "Belka" }), anna(), Some("Anna"), belka()),
        "vehicle_mapping_conflict"
    );
    assert_eq!(
        raised_car(json!({ "far": "Belka", "far-outbound": "Strelka" }), none(), None, belka()),
        "vehicle_mapping_conflict"
    );
    assert_eq!(
        raised_car(json!({ "far": "Belka" }), anna(), Some("anna"), belka()),
        "driver_unmapped"
    );
    assert_eq!(raised_car(none(), none(), None, json!("Ghost")), "vehicle_not_admitted");
}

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
    // 100 km needs 38%, and 110 km 40%.
    assert_eq!(required(&flight("Airport overseas, km 0", "Hotel overseas, km 10")), Some(38));
    assert_eq!(required(&flight("Airport, km 351", "Hotel, km 341")), Some(38));
    assert_eq!(required(&flight("Airport, km 350", "Hotel, km 340")), Some(40));
}

#[test]
fn a_leg_counts_without_a_position_or_when_an_event_mapping_names_it() {
    let rental = || flight("Airport overseas, km 0", "Hotel overseas, km 10");
    let sim = rental();
    sim.patch_state(|state| state["drive_state"] = json!({ "shift_state": null, "speed": null }));
    assert_eq!(required(&sim), Some(40));
    let sim = rental();
    sim.host.enroll("event_vehicles", json!({ "rental": "Belka", "back": "Belka" }));
    assert_eq!(required(&sim), Some(40));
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
    sim.world().once("origins=36.16", 1, Act::error(500));
    assert_eq!((sim.item(), sim.world().requests("maps").len()), (held(Code::MapsUnavailable), 1));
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

#[test]
fn every_page_is_read_up_to_forty() {
    for (events, expected) in [(40, Ok(vec![92])), (41, Err(Code::TooManyLegs))] {
        let sim = booked();
        let mut world = sim.world();
        let ordinary = Event {
            patch: Some(|event| *event = json!({})),
            ..world.event("trip-outbound").clone()
        };
        world.events.splice(..0, vec![ordinary; events - 2]);
        world.page_size = 1;
        world.once("events?", 2, Act::patch(|page| page["items"] = json!([])));
        drop(world);
        assert_eq!(
            sim.try_poll().map(|_| sim.commands()).map_err(|refusal| refusal.code),
            expected
        );
    }
}

#[test]
fn a_listing_that_fails_midway_or_runs_out_of_time_is_no_listing() {
    for act in [Act::error(500), Act::Delay(std::time::Duration::from_secs(9))] {
        let sim = booked();
        sim.world().book(0, "more", 1);
        sim.world().book(0, "yet", 1);
        sim.world().page_size = 1;
        sim.world().always("pageToken", act);
        assert_eq!((sim.refusal(), sim.commands()), (Code::CalendarUnavailable, vec![]));
    }
}

fn shuttle(legs: i64, journey_units: usize) -> Sim {
    let sim = Sim::evening();
    let mut world = sim.world();
    let start = world.at(1, "06:00");
    for leg in 0..legs {
        let (from, to) = if leg % 2 == 0 { (HOME, "Depot, km 1") } else { ("Depot, km 1", HOME) };
        let mut event = Event::drive(
            &leg.to_string(),
            "outbound",
            from,
            to,
            start + TimeDelta::seconds(leg * 20),
        );
        event.journey = format!("{leg:0journey_units$}");
        world.events.push(event);
    }
    drop(world);
    sim
}

#[test]
fn two_thousand_legs_are_planned_and_one_more_is_refused() {
    let sim = shuttle(2000, 4);
    assert_eq!((sim.item().0, sim.world().log.len()), (Kind::Raised, 16));
    assert_eq!(shuttle(2001, 4).refusal(), Code::TooManyLegs);
}

#[test]
fn a_record_that_would_pass_one_mebibyte_is_not_begun() {
    let sim = shuttle(600, 900);
    assert_eq!(
        (sim.item(), &sim.record(0)["phase"], sim.commands()),
        (held(Code::RecordTooLarge), &json!("idle"), vec![])
    );
}
