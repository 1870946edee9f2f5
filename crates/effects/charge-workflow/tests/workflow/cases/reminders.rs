//! The evenings after a raise.

use charge_sim::{Act, Plug, Sim};
use chrono::TimeDelta;
use serde_json::json;

use super::{Evening, evening, the_trip};
use crate::rig::{NEXT_EPOCH, Scenario, park_at};

/// Raised to 91% for a hotel 280 km away, and plugged in there the next evening.
fn at_the_hotel() -> Sim {
    let sim = evening();
    sim.book_hotel(280, 5);
    assert!(sim.run_evening().is_some() && sim.commands() == [91]);
    sim.world().advance_to(1, "20:05");
    park_at(&sim, 280.0, Plug::In);
    sim
}

fn raised_and_told() -> Sim {
    let sim = the_trip();
    assert!(sim.run_evening().is_some() && sim.commands() == [91]);
    sim
}

#[test]
fn no_lower_limit_is_asked_for_before_the_drive_home() {
    let sim = at_the_hotel();
    for _ in 0..3 {
        assert_eq!(sim.run_evening(), None);
        sim.world().advance_to(1, "20:05");
    }
}

#[test]
fn an_owner_who_has_set_the_daily_limit_is_not_asked_to() {
    let sim = at_the_hotel();
    sim.car(|car| car.limit = 80);
    let notice = sim.told_at("20:05", "reset_by_hand", "Raised; the owner sets 80% at the hotel");
    assert!(!notice.contains("Выставьте") && !notice.contains("верните"));
}

#[test]
fn a_trip_that_moves_is_told_once() {
    let sim = raised_and_told();
    sim.world().events.iter_mut().for_each(|block| block.shift(TimeDelta::days(6)));
    sim.world().advance_to(1, "20:05");
    sim.told_at("22:05", "trip_moved", "Raised yesterday; the trip has moved six days later");
    for _ in 0..4 {
        sim.world().advance_to(1, "20:05");
        assert_eq!(sim.run_evening(), None);
    }
}

#[test]
fn a_limit_that_stays_up_after_the_trip_is_recalled() {
    let sim = raised_and_told();
    sim.world().advance_to(1, "19:00");
    park_at(&sim, 0.5, Plug::In);
    sim.world().advance_to(1, "20:05");
    sim.told_at("22:05", "still_raised", "A day after the trip, the car charges 500 m from home");
}

#[test]
fn a_restore_that_is_refused_turns_the_automation_off() {
    let sim = raised_and_told();
    sim.world().always("POST", Act::json(200, &json!({ "result": false })));
    sim.world().advance_to(1, "20:05");
    sim.told_at("20:05", "restore_refused", "After the trip, the car refuses the restore");
}

#[test]
fn a_raise_that_an_earlier_enrollment_left_is_recalled() {
    let sim = raised_and_told();
    sim.host.enroll("enrollment_id", NEXT_EPOCH);
    sim.world().advance_to(2, "20:05");
    sim.told_at("22:05", "earlier_enrollment", "The operator enrolled anew during the trip");
}
