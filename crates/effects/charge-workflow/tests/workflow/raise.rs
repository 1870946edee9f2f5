//! When a limit goes up, and how far.

use charge_sim::{Act, Event, HOME, Plug, Sim, Spot, StoreView};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use chrono::TimeDelta;
use serde_json::json;

use crate::rig::{Scenario, booked, fixtures, held, lines, raised, raised_and_told};

#[test]
fn a_trip_is_raised_for_told_once_and_restored() {
    let sim = booked();
    assert_eq!(
        serde_json::to_value(sim.poll()).unwrap(),
        json!({ "changed": 1, "held": 0, "notice": "waiting", "items": [{
            "kind": "raised", "vehicle": "Belka", "limit": 92, "stops": 0,
            "required_percent": 92, "shortfall_percent": 32, "round_trip_percent": 92,
            "expected_departure_percent": 92, "code": null,
        }]})
    );
    for _ in 0..(23 * 4) {
        sim.world().advance(std::time::Duration::from_secs(900));
        assert_eq!(sim.poll().held, 0);
    }
    assert_eq!((sim.commands(), sim.notices().len()), (vec![92, 80], 1));
    let world = sim.world();
    let restored_at =
        world.log.iter().rfind(|exchange| exchange.request.contains("POST")).unwrap().at;
    assert_eq!(world.home.local(restored_at).format("%H:%M").to_string(), "16:00");
}

#[test]
fn an_item_reads_as_a_line() {
    assert_eq!(
        booked().poll().items[0].to_string(),
        "raised, limit 92%, tomorrow takes 92%, 32% short"
    );
    let sim = Sim::evening();
    sim.world().book(0, "trip", 200);
    assert!(sim.poll().items[0].to_string().ends_with("59% short, charging stops: 1"));
}

#[test]
fn a_raise_takes_seven_round_trips_and_sixteen_requests() {
    let sim = raised();
    let world = sim.world();
    assert_eq!((world.round_trips, world.log.len()), (7, 16));
}

#[test]
fn a_raise_that_never_shows_stays_within_twenty_requests() {
    let sim = booked();
    sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
    assert_eq!(sim.item().0, Kind::Unconfirmed);
    assert_eq!(sim.world().log.len(), 19);
}

#[test]
fn the_stored_records_are_the_contracts() {
    let sim = raised();
    sim.world().advance_to(0, "22:00");
    sim.poll();
    let samples: Vec<_> = fixtures("gates").collect();
    let mut written = sim.host.snapshot();
    written.remove("policy.json");
    assert_eq!(written.len(), 3);
    for (name, bytes) in written {
        let (_, sample) = samples.iter().find(|(sample, _)| *sample == name).unwrap();
        let sample = String::from_utf8(sample.clone()).unwrap();
        // A notice's digest follows its words. The simulator checks it against what was sent.
        let digest = |text: &str| {
            let record: serde_json::Value = serde_json::from_str(text).unwrap();
            record["plan_sha256"].as_str().unwrap_or("none").to_owned()
        };
        let text = String::from_utf8(bytes).unwrap();
        assert_eq!(text.replace(&digest(&text), &digest(&sample)), sample);
    }
}

#[test]
fn outside_the_evening_nothing_is_asked() {
    let sim = Sim::at("America/Chicago", "2027-01-14T17:59:59");
    sim.world().book(0, "trip", 150);
    let report = sim.poll();
    assert_eq!((report.items, report.notice, sim.world().log.len()), (vec![], Notice::None, 0));
    sim.world().advance_to(0, "18:00");
    assert_eq!(sim.item().0, Kind::Raised);
}

#[test]
fn the_evening_follows_current_zone_rules() {
    // With rules from 2025, this would be 17:30.
    let sim = Sim::at("America/Vancouver", "2027-01-14T18:30:00");
    assert_eq!(sim.world().now.to_rfc3339(), "2027-01-15T01:30:00+00:00");
    sim.world().book(0, "trip", 150);
    assert_eq!(sim.item().0, Kind::Raised);
}

#[test]
fn tomorrow_may_be_short_long_or_without_a_midnight() {
    for (zone, day) in
        [("America/Chicago", "03-13"), ("America/Chicago", "11-06"), ("America/Santiago", "09-04")]
    {
        let sim = Sim::at(zone, &format!("2027-{day}T19:00:00"));
        let mut world = sim.world();
        let (late, after) = (world.at(1, "23:50"), world.at(2, "00:10"));
        world.events.push(Event::drive("late", "outbound", HOME, "Lake, km 300", late));
        world.events.push(Event::drive("after", "outbound", "Lake, km 300", HOME, after));
        drop(world);
        sim.poll();
        assert_eq!(sim.commands(), [92], "{zone} {day}");
    }
}

#[test]
fn first_sight_remembers_the_baseline_and_is_not_rewritten() {
    let sim = Sim::evening();
    let report = sim.poll();
    let item = &report.items[0];
    assert_eq!(
        (item.kind, item.required_percent, item.shortfall_percent, item.stops),
        (Kind::Unchanged, None, Some(0), Some(0))
    );
    assert_eq!((report.changed, report.notice), (0, Notice::None));
    let record = sim.record(0);
    assert_eq!(
        json!([record["phase"], record["baseline_limit"], record["day"], record["last_end"]]),
        json!(["idle", 80, "2027-01-14", 0])
    );
    assert_eq!(sim.world().log.len(), 4, "no measurements, place or route");

    sim.host.edit(&sim.record_name(0), |_| {});
    let reformatted = sim.host.snapshot();
    sim.world().advance_to(1, "19:00");
    sim.poll();
    assert_eq!(sim.host.snapshot(), reformatted);
}

#[test]
fn the_daily_limit_must_be_the_observed_one() {
    let sim = booked();
    sim.host.enroll("daily_limit_percent", 70);
    assert_eq!(sim.item(), held(Code::BaselineMismatch));
    assert!(sim.record(0).is_null() && sim.commands().is_empty());
    sim.host.enroll("daily_limit_percent", 80);
    assert_eq!(sim.item().0, Kind::Raised);
}

#[test]
fn a_limit_outside_the_range_is_never_clamped() {
    for limit in [json!(49), json!(101), json!(80.5)] {
        let sim = Sim::evening();
        sim.patch_state(move |state| state["charge_state"]["charge_limit_soc"] = limit.clone());
        assert_eq!(sim.item(), held(Code::LimitOutOfRange));
        assert!(sim.record(0).is_null());
    }
}

#[test]
fn only_a_shortfall_behind_the_limit_is_raised_for() {
    // (km each way, level, hidden by the cold, limit) and the commands.
    let cases: [(u32, f64, u32, u32, &[u32]); 9] = [
        (100, 60.0, 0, 80, &[]),
        (150, 92.0, 0, 80, &[]),
        (150, 91.0, 0, 80, &[92]),
        (150, 60.0, 0, 92, &[]),
        (150, 60.0, 0, 91, &[92]),
        (150, 92.0, 3, 80, &[95]),
        (164, 60.0, 3, 80, &[100]),
        (400, 60.0, 0, 80, &[100]),
        // 250 km takes exactly 68%, and rounding error must not make it 79 with the reserve.
        (125, 60.0, 0, 70, &[78]),
    ];
    for (km, level, hidden, limit, commands) in cases {
        let sim = Sim::evening();
        let mut world = sim.world();
        world.book(0, "trip", km);
        (world.cars[0].level, world.cars[0].hidden, world.cars[0].limit) = (level, hidden, limit);
        drop(world);
        assert_eq!(sim.item().0, if commands.is_empty() { Kind::Unchanged } else { Kind::Raised });
        assert_eq!(sim.commands(), commands, "{km} km at {level}%");
    }
}

#[test]
fn todays_unfinished_legs_come_off_the_charge_on_hand() {
    let sim = booked();
    let mut world = sim.world();
    let start = world.at(0, "20:00");
    world.events.push(Event::drive("errand", "outbound", HOME, "Shop, km 12.5", start));
    let start = world.at(0, "21:00");
    world.events.push(Event::drive("errand", "return", "Shop, km 12.5", HOME, start));
    world.cars[0].level = 95.0;
    drop(world);
    // 25 km and two starts take 7.6%, which leaves 87.4%.
    assert_eq!(sim.poll().items[0].shortfall_percent, Some(5));
    assert_eq!(
        (sim.commands(), &sim.record(0)["leg_keys"]),
        (vec![92], &json!(["meeting_outbound:trip", "meeting_return:trip"]))
    );
}

#[test]
fn stops_start_from_a_full_battery_unless_the_car_cannot_charge_first() {
    // 800 km takes 217.6%: two stops from 100%, three from 30%.
    for (plug, km, is_round_trip, stops, required) in [
        (Plug::Out, 0.0, true, 2, 228),
        // The 5 km way home is tomorrow's, since a car that is plugged in stays where it is.
        (Plug::In, 5.0, true, 2, 230),
        // It is out on an errand, and tomorrow starts from its base.
        (Plug::Out, 5.0, true, 2, 228),
        (Plug::Out, 5.0, false, 3, 228),
    ] {
        let sim = Sim::evening();
        let mut world = sim.world();
        world.book(0, "trip", 400);
        (world.cars[0].level, world.cars[0].plug, world.cars[0].at.km) = (30.0, plug, km);
        if !is_round_trip {
            world.event("trip-outbound").kind = "lodging_return".into();
            world.event("trip-outbound").from = "Hotel, km 5".into();
            world.event("trip-return").to = "Garage, km -5".into();
        }
        drop(world);
        let item = sim.poll().items.remove(0);
        assert_eq!((item.stops, item.required_percent), (Some(stops), Some(required)));
    }
}

#[test]
fn a_fast_cold_trip_gets_more_than_small_allowances_give() {
    let sim = booked();
    sim.host.enroll("cold_buffer_fraction", 0);
    sim.host.enroll("highway_buffer_fraction", 0);
    sim.world().cars[0].outside = 5.0;
    // 150 km in 4,909 s is 110 km/h, against the history's 80: 68% × 1.3 ÷ 1.122 × 1.1 = 86.7%.
    sim.world().always(
        "distancematrix",
        Act::patch(|reply| reply["rows"][0]["elements"][0]["duration"]["value"] = json!(4909)),
    );
    sim.poll();
    assert_eq!(sim.commands(), [97]);
}

#[test]
fn a_second_raise_keeps_the_first_baseline_and_adds_its_legs() {
    let sim = raised_and_told();
    sim.world().book(0, "extra", 10);
    assert_eq!((sim.poll().notice, sim.commands()), (Notice::Spent, vec![92, 98]));
    let record = sim.record(0);
    assert_eq!(
        json!([
            record["baseline_limit"],
            record["managed_limit"],
            record["leg_keys"].as_array().unwrap().len()
        ]),
        json!([80, 98, 4])
    );
    sim.world().advance_to(1, "17:00");
    assert_eq!((sim.item().0, sim.commands()), (Kind::Restored, vec![92, 98, 80]));
}

#[test]
fn a_later_raise_away_from_home_keeps_the_unfinished_legs_and_the_last_that_ended() {
    let sim = raised();
    sim.world().event("trip-return").shift(TimeDelta::hours(6));
    sim.world().advance_to(1, "19:00");
    sim.world().cars[0].plug = Plug::In;
    sim.world().book(0, "next", 160);
    assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92, 98]));
    let record = sim.record(0);
    assert_eq!(
        record["leg_keys"],
        json!([
            "meeting_return:trip",
            "meeting_outbound:next",
            "meeting_return:next",
            "meeting_outbound:trip"
        ])
    );
    assert_eq!(
        json!([record["day"], record["last_end"]]),
        json!(["2027-01-15", sim.world().event("next-return").end.timestamp_millis()])
    );
}

#[test]
fn an_unplugged_car_is_raised_once_it_is_plugged_in() {
    let sim = booked();
    sim.world().cars[0].plug = Plug::Out;
    assert_eq!((sim.item().0, sim.commands()), (Kind::Unplugged, vec![]));
    assert!(sim.notice().contains("не хватает 32%. Лимит подниму сам"));
    sim.world().cars[0].plug = Plug::In;
    assert_eq!((sim.item().0, sim.commands(), sim.notices().len()), (Kind::Raised, vec![92], 1));
    sim.world().cars[0].plug = Plug::Out;
    assert_eq!(sim.item().0, Kind::Unplugged);
    sim.world().cars[0].level = 92.0;
    assert_eq!(sim.item().0, Kind::Waiting);
}

#[test]
fn from_half_past_eleven_an_unplugged_car_is_raised_unless_it_sleeps_away() {
    for (time, km, awake, kind) in [
        ("23:29:59", 0.0, false, Kind::Unplugged),
        ("23:30", 0.0, false, Kind::Raised),
        ("23:30", 5.0, true, Kind::Raised),
        ("23:30", 5.0, false, Kind::Unplugged),
    ] {
        let sim = booked();
        let mut world = sim.world();
        (world.cars[0].plug, world.cars[0].at) = (Plug::Out, Spot { km, overseas: false });
        world.advance_to(0, time);
        if awake {
            world.cars[0].busy_at = world.now;
        }
        drop(world);
        assert_eq!(sim.item().0, kind, "{time} {km} {awake}");
        assert!(sim.notice().contains("Поставьте машину на зарядку"));
    }
}

#[test]
fn each_car_is_raised_for_its_own_trip_and_others_are_not_asked() {
    let sim = booked();
    sim.add_car(160);
    sim.add_car(20);
    let mut world = sim.world();
    let stranger = charge_sim::Car::new(3, world.now);
    world.cars.push(stranger);
    drop(world);
    let report = sim.poll();
    assert_eq!(
        report.items.iter().map(|item| item.kind).collect::<Vec<_>>(),
        [Kind::Raised, Kind::Raised, Kind::Unchanged]
    );
    assert_eq!((report.changed, sim.commands(), lines(&sim).len()), (2, vec![92, 98], 2));
    assert!(
        sim.world().requests("000004").is_empty() && sim.host.names("charge-state-").len() == 3
    );
}

#[test]
fn the_charge_on_hand_is_never_below_empty() {
    let sim = booked();
    let start = sim.world().at(0, "19:30");
    sim.world().events.push(Event::drive("far", "return", "Far, km 290", HOME, start));
    assert_eq!(sim.poll().items[0].shortfall_percent, Some(92));
}
