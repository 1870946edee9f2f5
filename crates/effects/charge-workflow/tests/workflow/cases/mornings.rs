//! Evenings after which simulated households were surprised, or misled.

use charge_sim::{Act, HOME, Plug, Sim};
use serde_json::json;

use super::whose_drive::add_red;
use super::{Evening, VENUE, evening_at, the_trip_at};
use crate::rig::{Scenario, park_at};

fn notice(sim: &Sim) -> String {
    assert!(sim.run_evening().is_some(), "no notice was sent");
    sim.notices().pop().unwrap()
}

#[track_caller]
fn says(notice: &str, words: &str) {
    assert!(notice.contains(words), "{notice}");
}

#[test]
fn a_raise_that_never_showed_is_not_counted_on_for_the_next_trip() {
    let sim = the_trip_at("22:05");
    sim.world().once("POST", 1, Act::json(200, &json!({ "result": true })));
    sim.poll();
    sim.world().advance_to(1, "22:05");
    sim.leg("next", "meeting_outbound", [HOME, VENUE], 1, "08:00");
    sim.leg("next", "meeting_return", [VENUE, HOME], 1, "16:00");
    says(&notice(&sim), "Выставьте лимит 91%");
}

#[test]
fn a_way_with_no_block_leaves_at_no_known_time() {
    let sim = evening_at("22:05");
    sim.car(|car| (car.level, car.plug) = (20.0, Plug::Out));
    sim.leg("trip", "meeting_return", ["Office, km 40", HOME], 1, "17:00");
    says(&notice(&sim), "Завтра 80 км, время выезда неизвестно");
}

#[test]
fn a_late_schedule_is_told_with_what_starting_now_would_give() {
    let sim = the_trip_at("22:00");
    sim.host.enroll("charge_rate_kw", 1.5);
    sim.car(|car| (car.level, car.limit) = (40.0, 100));
    sim.schedule("02:00");
    // Two points an hour, for six hours or for ten.
    says(&notice(&sim), "не больше 52%, а если начать сейчас — 60%");
}

#[test]
fn a_night_on_a_hotels_charger_is_told_with_its_charge() {
    let sim = evening_at("22:05");
    park_at(&sim, 200.0, Plug::Out);
    sim.car(|car| car.level = 30.0);
    sim.leg("stay", "lodging_return", ["Hotel, km 200", HOME], 1, "10:00");
    says(&notice(&sim), "Ночь на зарядке до лимита 80% избавит от этого.");
}

#[test]
fn a_car_that_is_not_ours_to_raise_is_told_its_stops() {
    let sim = evening_at("22:05");
    add_red(&sim, 400.0, 30.0, Plug::Out);
    sim.leg("stay", "lodging_return", ["Hotel, km 400", HOME], 1, "10:00");
    // 400 km take 115 points, and it has 20 above its reserve.
    says(&notice(&sim), "Запланируйте 2 остановки для зарядки: к выезду будет около 30%");
    assert!(sim.world().commands().is_empty());
}

#[test]
fn a_car_that_must_charge_on_its_way_home_starts_the_night_with_its_reserve() {
    let sim = the_trip_at("22:00");
    sim.host.enroll("charge_rate_kw", 1.5);
    park_at(&sim, 80.0, Plug::Out);
    sim.car(|car| (car.level, car.limit) = (15.0, 100));
    sim.leg("today", "meeting_return", ["Office, km 80", HOME], 0, "23:00");
    // It is home at midnight, and then gains two points an hour.
    says(&notice(&sim), "не больше 26%");
}

#[test]
fn of_two_overlapping_journeys_a_car_is_raised_for_the_longer_if_there_is_another_car() {
    for (has_red, shop, limit) in [(true, 15, 91), (false, 15, 100), (true, 150, 100)] {
        let sim = the_trip_at("22:05");
        if has_red {
            add_red(&sim, 0.0, 60.0, Plug::In);
        }
        let shop = format!("Shop, km {shop}");
        sim.leg("errand", "meeting_outbound", [HOME, &shop], 1, "11:00");
        sim.leg("errand", "meeting_return", [&shop, HOME], 1, "13:00");
        sim.poll();
        assert_eq!(sim.world().commands(), [limit], "{has_red}, {shop}");
    }
}
