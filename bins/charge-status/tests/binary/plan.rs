//! `plan` says what the next poll does.

use std::collections::BTreeSet;

use charge_sim::{Act, Car, Event, HOME, Plug, Presence, Sim};
use chrono::TimeDelta;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{booked, poll, run, undated};

fn disturb(sim: &Sim, rng: &mut Rng, round: u32) {
    let mut world = sim.world();
    let car = rng.usize(..world.cars.len());
    match rng.u8(..12) {
        0 => world.cars[car].limit = rng.u32(50..=100),
        1 => world.finish_drives(),
        2 => world.remove("trip", rng.choice([Presence::Deleted, Presence::Missing]).unwrap()),
        3 => world.cars[car].at.km = rng.choice([40.0, 900.0]).unwrap(),
        4 => world.cars[car].forget_drives(),
        5 => world.always(
            rng.choice(["events?", "origins=trip1", "000001/state"]).unwrap(),
            Act::error(500),
        ),
        6 => {
            let start = world.at(1, "18:00");
            world.events.push(Event::drive(
                &format!("rental{round}"),
                "outbound",
                "A overseas, km 0",
                "B overseas, km 90",
                start,
            ));
        }
        7 | 8 => world.book(0, &format!("more{round}"), rng.u32(5..200)),
        _ => {
            world.cars[car].plug =
                rng.choice([Plug::Out, Plug::In, Plug::Stopped, Plug::NoPower]).unwrap()
        }
    }
}

#[test]
fn the_plan_and_the_next_poll_agree() {
    // Most of the time goes in the pauses between retries, so the households run side by side.
    let runs = [0, 10, 20, 30].map(|first| std::thread::spawn(move || compare(first..first + 10)));
    let kinds: BTreeSet<_> = runs.into_iter().flat_map(|run| run.join().unwrap()).collect();
    assert_eq!(kinds.len(), 7, "every kind but unconfirmed and deferred: {kinds:?}");
}

/// Compares each plan with the poll after it, and returns the kinds of item that came up.
fn compare(seeds: std::ops::Range<u64>) -> BTreeSet<charge_workflow::Kind> {
    let mut kinds = BTreeSet::new();
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let sim = Sim::serve(rng.choice([19, 19, 22]).unwrap());
        sim.world().book(0, "trip", rng.u32(100..220));
        (0..rng.u8(..3)).for_each(|_| sim.add_car(rng.u32(20..300)));
        // Almost at a standstill, so that no percent changes between the two runs.
        sim.world().cars.iter_mut().for_each(|car| {
            (car.power_kw, car.level, car.hidden) = (0.001, rng.u32(20..90).into(), rng.u32(..3))
        });
        for round in 0..4 {
            disturb(&sim, rng, round);
            if round == 3 && rng.bool() {
                sim.host.enroll("evening_hour", 23);
                sim.world().finish_drives();
            }
            let plan = run(&sim, &["plan", "--json"]).json()["data"].take();
            let mut world = sim.world();
            (world.log, world.notices) = Default::default();
            let is_full = |car: &Car| car.plug == Plug::In && car.level >= car.limit.into();
            let has_full_car = world.cars.iter().any(is_full);
            drop(world);
            let report = poll(&sim);

            let items = plan["items"].as_array().unwrap();
            let commands: Vec<_> =
                items.iter().filter_map(|item| item["next_poll_command"].get("percent")).collect();
            assert_eq!(json!(sim.world().commands()), json!(commands), "seed {seed}");
            if plan["evening"] == false {
                continue;
            }
            let sent = sim.world().notices.pop();
            assert_eq!(sent.is_some(), plan["notice"] == "due", "seed {seed}");
            // Only a poll sees the power at which a full car resumes after its raise.
            if sent.is_some() && (commands.is_empty() || !has_full_car) {
                assert_eq!(json!(sent), plan["notice_text"], "seed {seed}");
            }
            assert_eq!(
                json!(report.as_ref().err().map(|refusal| refusal.code)),
                plan["hold"]["code"],
                "seed {seed}"
            );
            let Ok(report) = report else { continue };
            assert_eq!(report.items.len(), items.len());
            for (polled, planned) in report.items.iter().zip(items) {
                assert!(
                    json!(polled)
                        .as_object()
                        .unwrap()
                        .iter()
                        .all(|(field, value)| planned[field] == *value),
                    "seed {seed}: {polled:?} {planned}"
                );
                kinds.insert(polled.kind);
            }
        }
    }
    kinds
}

#[test]
fn before_the_evening_it_previews_the_evening() {
    let sim = Sim::serve(9);
    let mut world = sim.world();
    world.book(0, "trip", 150);
    let start = world.at(1, "20:00");
    world.events.push(Event::drive(
        "rental",
        "outbound",
        "Hotel overseas, km 0",
        "Fair overseas, km 9",
        start,
    ));
    drop(world);
    // The picture starts at the present minute, and the notice names its date. The demo's snapshot
    // has both, on a simulated clock.
    let plan = undated(&run(&sim, &["plan"]).out);
    let (tables, rest) = plan.split_once(" Its charge as expected:\n 100% ┤").unwrap();
    let decision = &rest[rest.find(" →").unwrap()..rest.find(" Вечер").unwrap()];
    insta::assert_snapshot!("plan", tables.split_once('\n').unwrap().1.to_owned() + decision);
    assert_eq!(
        run(&sim, &["--json", "plan"]).json()["data"]["items"][0]["next_poll_command"],
        Value::Null
    );
    sim.host.enroll("default_vehicle", Value::Null);
    assert!(run(&sim, &["plan"]).out.contains("no mapping or default_vehicle"));
}

#[test]
fn a_held_plan_names_its_block() {
    let sim = booked();
    sim.world().event("trip-return").driver = Some("Anna".into());
    assert!(run(&sim, &["plan", "--json"]).json()["data"]["items"][0]["stops"].is_null());
    let plan = run(&sim, &["plan"]);
    assert!(
        plan.code == Some(1)
            && plan.out.contains("driver_unmapped")
            && plan.out.contains("[block trip-return]"),
        "{plan:?}"
    );
}

#[test]
fn each_way_and_partly_driven_leg_is_shown() {
    let sim = booked();
    let mut world = sim.world();
    let (now, later) = (world.now, world.at(1, "20:00"));
    let mut leg = Event::drive("today", "return", "Lake, km 280", HOME, now - TimeDelta::hours(3));
    leg.driven_by = None;
    world.events.push(leg);
    world.events.push(Event::drive("taxi", "outbound", "Terminus, km 200", "Fair, km 205", later));
    world.event("trip-outbound").presence = Presence::Deleted;
    (world.cars[0].at.km, world.cars[0].plug) = (40.0, Plug::Out);
    drop(world);
    let plan = run(&sim, &["plan"]).out;
    for part in ["km left of 280.0", "150.0 km tomorrow, with no block", "200 km may be a train"] {
        assert!(plan.contains(part), "{part}: {plan}");
    }
}

#[test]
fn the_outlook_prices_each_day_and_a_fault_spoils_only_its_own() {
    let sim = booked();
    let mut world = sim.world();
    for (journey, day, time, km) in [
        ("late", 0, "23:58", 10),
        ("broken", 3, "09:00", 10),
        ("far", 5, "09:00", 400),
        ("beyond", 7, "09:00", 10),
    ] {
        let (start, venue) = (world.at(day, time), format!("Venue, km {km}"));
        world.events.push(Event::drive(journey, "outbound", HOME, &venue, start));
        let start = start + TimeDelta::minutes(if day == 0 { 30 } else { 360 });
        world.events.push(Event::drive(journey, "return", &venue, HOME, start));
    }
    world.event("broken-return").driver = Some("Anna".into());
    let today = world.home.day(world.now);
    drop(world);
    let row = |ahead: u32, km: Option<f64>, required: Option<u32>, stops: Option<u32>| {
        json!({
            "day": today.ahead(ahead), "vehicle": "Belka", "distance_km": km, "required_percent": required,
            "stops": stops, "code": km.is_none().then_some("driver_unmapped"),
        })
    };
    assert_eq!(
        run(&sim, &["plan", "--days", "6", "--json"]).json()["data"]["outlook"],
        json!([
            row(0, Some(20.0), Some(17), Some(0)),
            row(1, Some(300.0), Some(92), Some(0)),
            row(3, None, None, None),
            row(5, Some(800.0), Some(228), Some(2)),
        ])
    );
    assert!(run(&sim, &["plan", "--days", "6"]).out.contains("228%"));
    assert_eq!(run(&sim, &["plan", "--days", "15"]).code, Some(2));
}

#[test]
fn the_json_has_the_points_of_the_picture() {
    let plan = run(&booked(), &["plan", "--json"]).json();
    let line = &plan["data"]["items"][0]["timeline"];
    assert_eq!(
        json!([line["expected"], line["limit_percent"], line["reserve_percent"]]),
        json!([true, 92.0, 10.0])
    );
    let point = |it: &Value| json!([it["after"], it["percent"].as_f64().unwrap().round()]);
    let points: Vec<_> = line["points"].as_array().unwrap().iter().map(point).collect();
    // Each leg of 150 km takes 40.8 points.
    let legs = [("parked", 92.0), ("driving", 51.0), ("parked", 51.0), ("driving", 10.0)];
    assert!(points.ends_with(&legs.map(|it| json!(it))), "{points:?}");
    assert!(points[0][1] == 60.0 && points.contains(&json!(["charging", 92.0])), "{points:?}");
}
