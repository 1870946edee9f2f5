//! Random evenings, whose notices are read as an owner would and checked against the car and the
//! clock.

use std::collections::BTreeSet;

use charge_sim::{Act, HOME, Plug, Sim};
use chrono::{TimeDelta, Timelike};
use fastrand::Rng;
use serde_json::json;

use super::{Evening, evening};
use crate::rig::{Scenario, park_at};

/// The percent that follows each `phrase` in a notice.
fn figures_after(notice: &str, phrase: &str) -> Vec<u32> {
    let figure = |rest: &str| rest.split_once('%')?.0.parse().ok();
    notice.to_lowercase().split(phrase).skip(1).filter_map(figure).collect()
}

/// Checks the latest notice, and notes which kinds of advice it gave.
fn check(sim: &Sim, seed: u64, seen: &mut BTreeSet<&str>) {
    let world = sim.world();
    let (notice, car) = (world.notices.last().unwrap(), &world.cars[0]);
    let (now, context) = (world.home.local(world.now), format!("seed {seed}: {notice}"));
    let is_yet_to_drive_home = !car.at.is_home()
        && world.events.iter().any(|it| it.kind == "lodging_return" && it.end > world.now);

    for phrase in ["выставьте лимит ", "выставьте обычный лимит "]
    {
        for asked in figures_after(notice, phrase) {
            seen.insert("a limit");
            assert!(asked > car.limit, "it asks for no more than the car has; {context}");
        }
    }
    // The only lower limit that a notice names is the daily one, for later.
    if notice.to_lowercase().contains("верните") {
        assert!(notice.contains("Когда запас станет не нужен") || notice.contains("после поездки"));
    }
    if is_yet_to_drive_home {
        seen.insert("away");
        assert!(!notice.contains("всё ещё выше"), "it is rightly up; {context}");
    }
    if notice.contains("23:30") || notice.contains("подниму сам") {
        seen.insert("a deadline");
        assert!((now.hour(), now.minute()) < (23, 30), "it is too late for that; {context}");
    }
    if notice.contains("Поставьте машину на зарядку") {
        seen.insert("a cable");
        assert_eq!(car.plug, Plug::Out, "{context}");
    }
    if notice.contains("Запустите зарядку") {
        seen.insert("a schedule");
        assert!(car.charges_from.is_some_and(|starts| starts > world.now), "{context}");
    }
}

fn book(sim: &Sim, rng: &mut Rng) {
    let (km, time) = (rng.u32(40..320), rng.choice(["04:30", "08:00", "15:00"]).unwrap());
    let place = format!("Venue, km {km}");
    if rng.bool() {
        sim.book_hotel(km, rng.i64(2..4));
    } else {
        sim.leg("trip", "meeting_outbound", [HOME, &place], 1, time);
        sim.leg("trip", "meeting_return", [&place, HOME], 1, "19:00");
    }
}

fn disturb(sim: &Sim, rng: &mut Rng) {
    let now = sim.world().now;
    let km = sim.world().cars[0].at.km;
    sim.world().rules.clear();
    match rng.u8(..9) {
        0 | 1 => sim.car(|car| car.set_limit(rng.choice([60, 80, 90, 100]).unwrap(), now)),
        2 => sim.world().always("POST", Act::json(200, &json!({ "result": false }))),
        3 => sim.world().always("/drives", Act::error(400)),
        4 => sim.schedule(rng.choice(["01:00", "07:00"]).unwrap()),
        5 => park_at(sim, km + 10.0, Plug::Out),
        6 => park_at(sim, km, Plug::Out),
        _ => park_at(sim, km, rng.choice([Plug::In, Plug::Stopped, Plug::NoPower]).unwrap()),
    }
}

#[test]
fn no_line_asks_for_what_is_done_is_too_late_or_would_strand_the_car() {
    let mut seen = BTreeSet::new();
    for seed in 0..80 {
        let (sim, rng) = (evening(), &mut Rng::with_seed(seed));
        sim.car(|car| (car.level, car.power_kw) = (rng.u32(15..80).into(), rng.u32(1..12).into()));
        book(&sim, rng);
        for day in [0, 1, 1] {
            sim.world().advance_to(day, "20:06");
            for _ in 0..2 {
                disturb(&sim, rng);
                let wait = TimeDelta::minutes(rng.choice([1, 100, 110, 115]).unwrap());
                sim.world().advance(wait.to_std().unwrap());
                let told = sim.notices().len();
                let _ = sim.try_poll();
                if sim.notices().len() > told {
                    check(&sim, seed, &mut seen);
                }
            }
        }
    }
    assert_eq!(seen.len(), 5, "the evenings must draw every kind of advice: {seen:?}");
}
