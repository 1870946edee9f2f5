//! Evenings on which the limit cannot be raised.

use charge_sim::{Act, Plug};
use chrono::TimeDelta;
use serde_json::json;

use super::{Evening, evening, the_trip, the_trip_at};
use crate::rig::{Scenario, park_at};

#[test]
fn no_deadline_is_given_once_it_has_passed() {
    let sim = the_trip_at("23:45");
    park_at(&sim, 10.0, Plug::Out);
    sim.car(|car| car.busy_at -= TimeDelta::hours(1));
    let notice =
        sim.told_at("23:45", "away_late", "The trip; asleep and unplugged 10 km away, at 23:45");
    assert!(!notice.contains("23:30") && sim.commands().is_empty());
}

#[test]
fn a_car_that_is_unplugged_away_is_told_what_a_cable_would_do() {
    let sim = the_trip();
    park_at(&sim, 10.0, Plug::Out);
    sim.told_at("22:05", "away_in_time", "The trip; unplugged 10 km away");
}

#[test]
fn a_car_that_fell_silent_in_gear_is_never_commanded() {
    let sim = the_trip();
    let fell_silent = sim.world().now - TimeDelta::minutes(150);
    sim.car(|car| (car.plug, car.busy_at) = (Plug::Out, fell_silent));
    sim.patch_state(|state| state["drive_state"]["shift_state"] = json!("D"));
    sim.told_at("20:05", "no_signal", "The trip, unplugged; the car lost its signal in gear");
    assert_eq!((sim.run_evening(), sim.commands()), (None, vec![]));
}

#[test]
fn a_raise_that_fails_is_told_at_once() {
    let refusal = Act::json(200, &json!({ "result": false }));
    for (answer, name, situation) in [
        (refusal, "raise_refused", "The trip; the car refuses the raise"),
        (Act::Drop, "raise_uncertain", "The trip; the raise gets no answer"),
    ] {
        let sim = the_trip();
        sim.world().always("POST", answer);
        sim.told_at("20:05", name, situation);
    }
}

#[test]
fn a_raise_that_does_not_show_is_told_at_bedtime() {
    let sim = the_trip();
    sim.patch_state(|state| state["charge_state"]["charge_limit_soc"] = json!(80));
    sim.told_at("22:05", "raise_unconfirmed", "The trip; the raise is accepted and never shows");
}

#[test]
fn a_drive_that_cannot_be_planned_is_told_with_its_cause() {
    let sim = the_trip();
    sim.patch_state(|state| state["charge_state"]["timestamp"] = json!(1.7e12));
    sim.told_at("22:05", "stale_state", "The trip; the cached state is years old");

    let sim = the_trip();
    sim.world().event("trip-meeting_outbound").to = "Nowhere".into();
    sim.told_at("22:05", "address_not_found", "The trip; Maps cannot find the venue");

    let sim = the_trip();
    sim.car(|car| car.forget_drives());
    sim.told_at("22:05", "no_history", "The trip; the car has no drives on record");
}

#[test]
fn a_held_plan_is_told_at_bedtime() {
    let sim = the_trip();
    sim.world().always("events?", Act::error(500));
    sim.told_at("22:05", "calendar_down", "The calendar does not answer all evening");
}

#[test]
fn a_car_that_is_not_at_its_daily_limit_is_left_to_its_owner() {
    let sim = the_trip();
    sim.host.enroll("daily_limit_percent", 70);
    sim.told_at("22:05", "not_at_daily_limit", "The trip; the limit is 80%, the daily one 70%");
}

#[test]
fn a_car_that_does_not_report_its_cable_is_left_to_its_owner() {
    let sim = the_trip();
    sim.patch_state(|state| state["charge_state"]["charging_state"] = json!(null));
    sim.told_at("22:05", "plug_unknown", "The trip; the car reports no charging state");
}

#[test]
fn a_command_that_cannot_be_sent_is_tried_until_bedtime() {
    let sim = the_trip();
    sim.world().tunnel_faults.extend([charge_sim::TunnelFault::Refused; 100]);
    sim.told_at("22:05", "command_not_sent", "The trip; the gateway opens no tunnel for commands");
}

#[test]
fn a_trip_for_a_car_whose_automation_is_off_is_urgent() {
    let sim = evening();
    sim.poll();
    sim.car(|car| car.limit = 70);
    sim.told_at("20:05", "slider_lowered", "No trip; the owner sets 70%");
    sim.world().advance_to(1, "20:05");
    sim.book_the_trip();
    sim.told_at("20:05", "trip_while_off", "The trip, a day after the owner set 70%");
}
