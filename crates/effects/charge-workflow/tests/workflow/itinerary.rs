//! Driving that has no block, and blocks that are only partly ahead.

use charge_sim::{Act, Car, Event, HOME, Plug, Presence, Sim};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use serde_json::{Value, json};

use crate::drives::{add, required};
use crate::rig::{Scenario, booked, held, lines, park_at};

fn move_state_to(sim: &Sim, latitude: f64, longitude: f64) {
    sim.patch_state(move |state| {
        state["drive_state"]["latitude"] = json!(latitude);
        state["drive_state"]["longitude"] = json!(longitude);
    });
}

#[test]
fn an_impossible_position_leaves_no_leg_out() {
    for (latitude, longitude) in [(0.0, 0.0), (0.000_01, -0.0), (50.1, 14.4), (91.0, 0.0)] {
        let sim = booked();
        move_state_to(&sim, latitude, longitude);
        assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]), "{latitude}");
    }
}

#[test]
fn a_round_trip_with_one_block_missing_counts_whole() {
    let no_coordinates: fn(&Sim) = |sim| move_state_to(sim, 0.0, 0.0);
    for prepare in [|_: &Sim| {}, no_coordinates] {
        let sim = booked();
        prepare(&sim);
        sim.world().event("trip-outbound").presence = Presence::Deleted;
        assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]));
    }
}

#[test]
fn the_way_to_a_leg_counts_when_it_is_short_or_the_leg_is_named() {
    // Each 10 km takes 2.72%, on top of the reserve of 10%. Starting the 10 km leg takes 0.4% more.
    for (starts_at, is_named, expected) in [
        (1, false, 14),
        (3, false, 15),
        (49, false, 27),
        (60, false, 14),
        (145, false, 14),
        (145, true, 53),
        (310, true, 14),
    ] {
        let sim = Sim::evening();
        let (from, to) =
            (format!("Station, km {starts_at}"), format!("Fair, km {}", starts_at + 10));
        add(&mut sim.world(), "taxi", "outbound", &from, &to, 1, "10:00");
        if is_named {
            sim.host.enroll("event_vehicles", json!({ "taxi": "Belka" }));
        }
        assert_eq!(required(&sim), Some(expected), "{starts_at} km");
    }
}

#[test]
fn a_train_journey_or_a_rental_raises_nothing_and_says_nothing() {
    for (station, fair) in [
        ("Station, km 145", "Fair, km 155"),
        ("Airport, km 900", "Fair, km 1100"),
        ("Airport overseas, km 0", "Fair overseas, km 250"),
    ] {
        let sim = Sim::evening();
        add(&mut sim.world(), "fair", "outbound", station, fair, 1, "10:00");
        add(&mut sim.world(), "fair", "return", fair, station, 1, "16:00");
        for time in ["19:00", "22:00", "23:45"] {
            sim.world().advance_to(0, time);
            assert_eq!((sim.poll().notice, sim.item()), (Notice::None, (Kind::Unchanged, None)));
        }
    }
}

#[test]
fn a_car_left_at_the_station_does_not_follow_the_train() {
    let sim = Sim::evening();
    let mut world = sim.world();
    add(&mut world, "train", "outbound", HOME, "Station, km 20", 1, "07:00");
    add(&mut world, "taxi", "outbound", "Terminus, km 220", "Fair, km 225", 1, "10:00");
    add(&mut world, "train", "return", "Station, km 20", HOME, 1, "20:00");
    drop(world);
    // 45 km and 4.2 km for three starts, and neither way of the train's 200.
    assert_eq!(required(&sim), Some(24));
}

/// At 22:05 the car is at `km`, on a leg from `from` to `to` that ends at 22:15.
fn under_way(from: &str, to: &str, km: f64) -> Sim {
    let sim = Sim::at("America/Chicago", "2027-01-14T22:05:00");
    let mut leg = Event::drive("today", "return", from, to, sim.world().now);
    leg.shift(sim.world().at(0, "22:15") - leg.end);
    sim.world().events.push(Event { driven_by: None, ..leg });
    park_at(&sim, km, Plug::Out);
    sim.world().cars[0].moving = true;
    sim
}

#[test]
fn only_the_rest_of_a_leg_under_way_counts() {
    for (km_left, shortfall) in [(10.0, 0), (100.0, 0), (200.0, 22)] {
        let sim = under_way("Lake, km 280", HOME, km_left);
        sim.world().book(0, "errand", 30);
        let report = sim.poll();
        assert_eq!(report.items[0].required_percent, Some(27));
        assert_eq!(report.items[0].shortfall_percent, Some(shortfall), "{km_left} km left");
        assert_eq!(report.notice == Notice::None, shortfall == 0);
    }
}

#[test]
fn a_car_halfway_along_a_long_leg_is_followed_on_from_its_end() {
    let sim = under_way(HOME, "Coast, km 700", 350.0);
    add(&mut sim.world(), "back", "return", "Coast, km 700", HOME, 1, "10:00");
    let item = sim.poll().items.remove(0);
    assert_eq!((item.required_percent, item.stops), (Some(201), Some(2)));
    assert!(sim.notice().contains("Запланируйте 2 остановки"));
}

#[test]
fn a_leg_that_has_started_without_the_car_is_not_under_way() {
    let sim = under_way("Hotel overseas, km 0", "Fair overseas, km 280", 0.0);
    sim.world().cars[0].moving = false;
    sim.world().book(0, "errand", 30);
    assert_eq!((sim.poll().notice, sim.item().0), (Notice::None, Kind::Unchanged));
}

#[test]
fn a_route_that_is_far_from_the_blocks_own_time_holds_and_is_told_from_ten() {
    // The blocks say 6,750 s. Maps is believed within fourfold, or within an hour.
    for (seconds, is_held) in
        [(135, true), (1_687, true), (1_688, false), (26_999, false), (27_000, true)]
    {
        let sim = booked();
        sim.world().always(
            "destinations=trip venue",
            Act::patch(move |reply| {
                reply["rows"][0]["elements"][0]["duration"]["value"] = json!(seconds)
            }),
        );
        assert_eq!(sim.item() == held(Code::RouteMismatch), is_held, "{seconds} s");
        if is_held {
            assert!(sim.notices().is_empty() && sim.commands().is_empty());
            sim.world().advance_to(0, "22:00");
            assert!(lines(&sim)[0].contains("нашли не то место"));
        }
    }
}

#[test]
fn overlapping_journeys_go_on_one_car_and_the_notice_says_so() {
    for (cars, second_starts, says_so) in
        [(2, "09:00", true), (1, "09:00", false), (2, "17:00", false)]
    {
        let sim = Sim::evening();
        let mut world = sim.world();
        let now = world.now;
        world.cars.extend((1..cars).map(|index| Car::new(index, now)));
        world.book(0, "his", 60);
        add(&mut world, "hers", "outbound", HOME, "School, km -90", 1, second_starts);
        add(
            &mut world,
            "hers",
            "return",
            "School, km -90",
            HOME,
            1,
            if says_so { "12:00" } else { "19:00" },
        );
        drop(world);
        let told = lines(&sim);
        assert_eq!(told.iter().any(|line| line.contains("пересекаются по времени")), says_so);
        if cars == 2 {
            assert_eq!(sim.commands(), [92]);
        }
    }
}

#[test]
fn a_row_that_no_decision_rests_on_cannot_hold_the_plan() {
    let rows = [
        r#"{"id":"a","extendedProperties":{"private":{"note":"cut \ud83d"}}}"#,
        r#"{"id":"a","extendedProperties":{"private":{"cut \ud83d":"x"}}}"#,
        r#"{"id":"\udc00","start":{"dateTime":1e999},"etag":[[[]]]}"#,
        r#"{"id":"a","id":"b"}"#,
        "null",
        "7",
    ];
    for row in rows {
        let sim = booked();
        let listing = std::sync::Arc::new(std::sync::Mutex::new(Value::Null));
        let seen = listing.clone();
        sim.world().once(
            "events?",
            1,
            Act::patch(move |page| *seen.lock().unwrap() = page.clone()),
        );
        sim.world().cars[0].plug = Plug::Out;
        sim.poll();
        let page = listing.lock().unwrap().to_string().replacen("[", &format!("[{row},"), 1);
        sim.world().always("events?", Act::Reply(200, page.into_bytes()));
        sim.world().cars[0].plug = Plug::In;
        assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]), "{row}");
    }
}
