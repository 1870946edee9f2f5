//! Which drives count, and for which car.

use charge_sim::{Act, Car, Event, HOME, Sim, World};
use charge_types::Code;
use charge_workflow::Kind;
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::rig::{Scenario, booked, held, raised};

pub(crate) fn add(
    world: &mut World,
    journey: &str,
    kind: &str,
    from: &str,
    to: &str,
    day: i64,
    time: &str,
) {
    let start = world.at(day, time);
    world.events.push(Event { driven_by: None, ..Event::drive(journey, kind, from, to, start) });
}

fn private(event: &mut Value) -> &mut Value {
    &mut event["extendedProperties"]["private"]
}

pub(crate) fn required(sim: &Sim) -> Option<u32> {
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
    let patches: [fn(&mut Value); 7] = [
        |event| private(event)["dengine_a"] = json!("noon"),
        |event| event["summary"] = json!([7]),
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
    let patches: [fn(&mut Value); 12] = [
        |event| private(event)["dengine_schema_version"] = json!("2"),
        |event| private(event)["dengine_schema_version"] = json!(1),
        |event| private(event)["dengine_schema_version"] = Value::Null,
        |event| private(event)["dengine_leg"] = json!(""),
        |event| private(event)["dengine_leg"] = json!("x".repeat(990)),
        |event| private(event)["dengine_o"] = json!(" "),
        |event| private(event)["dengine_b"] = json!("soon"),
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
    let changes: [(fn(&mut Event), Option<u32>); 9] = [
        (|_| {}, Some(92)),
        (|twin| twin.from = format!("  {}", twin.from.to_uppercase()), Some(92)),
        (|twin| twin.start -= TimeDelta::seconds(29), Some(92)),
        (|twin| twin.shift(TimeDelta::minutes(15)), Some(92)),
        (|twin| twin.shift(TimeDelta::minutes(-15)), Some(92)),
        (|twin| twin.start -= TimeDelta::seconds(901), None),
        (|twin| twin.end += TimeDelta::seconds(901), None),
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
        (1, "other", 2, "01:00", Some(65)),
        (0, "gala", 1, "05:59", None),
        (0, "gala", 1, "06:00", Some(38)),
        (0, "other", 1, "01:00", None),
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

#[test]
fn an_intent_is_not_begun_unless_whatever_it_can_become_fits_too() {
    // Each letter of a leg's identity adds two bytes to the record.
    let padded = |letters: usize| {
        let sim = shuttle(560, 800);
        sim.world()
            .events
            .iter_mut()
            .enumerate()
            .for_each(|(leg, event)| event.journey += &"x".repeat((letters + leg) / 560));
        sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
        sim
    };
    let sim = padded(0);
    sim.poll();
    let accepted = sim.host.snapshot()[&sim.record_name(0)].len();
    // An override of that is 19 bytes longer.
    let room = ((1 << 20) - accepted - 19) / 2;
    assert_eq!(
        [padded(room).item().1, padded(room + 1).item().1],
        [Some(Code::Unconfirmed), Some(Code::RecordTooLarge)]
    );
}
