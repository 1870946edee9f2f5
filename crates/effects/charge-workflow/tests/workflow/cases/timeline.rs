//! What the battery will hold when the car leaves.

use charge_sim::{Act, HOME, Plug, Sim};
use charge_survey::{Estimate, Question, estimate};
use serde_json::json;

use super::{Evening, evening, fast_charger_when_away, the_trip, the_trip_at};
use crate::rig::{Scenario, park_at};

fn ask(sim: &Sim, km: f64, departure: &str) -> Estimate {
    sim.with_sources(|sources| estimate(sources, &Question::new("Belka", km, departure)?)).unwrap()
}

#[test]
fn a_wall_socket_cannot_fill_the_car_overnight() {
    let sim = the_trip_at("22:05");
    sim.car(|car| (car.level, car.power_kw) = (40.0, 1.44));
    let item = sim.only_item();
    assert_eq!((item.expected_departure_percent, item.stops), (Some(57), Some(1)));
    sim.reviewed("wall_socket", "The trip, at 40% on a 1.44 kW socket at 22:05");
}

#[test]
fn a_late_schedule_at_a_slow_rate_is_a_bound_and_no_forecast() {
    let sim = the_trip();
    sim.host.enroll("charge_rate_kw", 2);
    sim.car(|car| (car.level, car.limit) = (40.0, 100));
    sim.schedule("02:00");
    let item = sim.only_item();
    assert_eq!((item.expected_departure_percent, item.stops), (None, Some(1)));
    let notice = sim.reviewed("slow_schedule", "The trip, at 40%; a schedule at 02:00, and 2 kW");
    assert!(notice.contains("не больше 56%"));
}

#[test]
fn a_schedule_that_aims_at_a_later_departure_is_told() {
    let sim = the_trip();
    sim.car(|car| (car.level, car.limit, car.plug) = (40.0, 100, Plug::Stopped));
    let ready_by = sim.world().at(1, "12:30").timestamp();
    sim.patch_state(move |state| {
        state["charge_state"]["scheduled_charging_mode"] = json!("DepartBy");
        state["charge_state"]["scheduled_departure_time"] = json!(ready_by);
    });
    sim.told_at("20:05", "depart_by_later", "The trip, at 40%; the car aims to be ready by 12:30");
}

#[test]
fn the_last_points_before_full_are_slow() {
    let sim = evening();
    sim.car(|car| (car.level, car.limit, car.power_kw) = (90.0, 100, 11.0));
    let expected = ask(&sim, 100.0, "2027-01-14T20:50-06:00").expected_departure_percent;
    assert_eq!(expected.map(f64::round), Some(97.0));
}

#[test]
fn charging_at_no_amps_is_no_power_whatever_the_enrolled_rate() {
    let sim = the_trip();
    sim.host.enroll("charge_rate_kw", 11);
    sim.car(|car| (car.limit, car.power_kw) = (100, 0.0));
    assert_eq!(sim.only_item().expected_departure_percent, None);
    sim.told_at("22:05", "charging_at_no_amps", "The trip; the car says that it charges, at 0 A");
}

#[test]
fn the_cars_own_parked_loss_comes_off_the_charge_on_hand() {
    let sim = the_trip();
    sim.car(|car| (car.level, car.limit, car.plug) = (95.0, 100, Plug::Out));
    assert_eq!(sim.poll().items[0].shortfall_percent, Some(0));
    // The car rests for 23 h 22.5 min between its drives, so this is 14 points a day.
    let sentry_mode = |reply: &mut serde_json::Value| {
        for row in reply["results"].as_array_mut().unwrap() {
            (row["starting_battery"], row["ending_battery"]) = (json!(56.37), json!(70));
        }
    };
    sim.world().always("/drives", Act::patch(sentry_mode));
    assert_eq!(sim.only_item().shortfall_percent, Some(2));
    sim.reviewed("sentry_mode", "The trip, unplugged at 95%; the car loses 14 points a day");
}

#[test]
fn an_estimate_from_a_stale_state_starts_from_a_full_battery() {
    let sim = evening();
    sim.car(|car| (car.level, car.plug) = (20.0, Plug::Out));
    let long_ago = sim.world().at(-20, "20:00").timestamp_millis();
    sim.patch_state(move |state| state["charge_state"]["timestamp"] = json!(long_ago));
    let answer = ask(&sim, 250.0, "2027-01-15T08:00:00-06:00");
    assert_eq!((answer.expected_departure_percent, answer.stops), (None, 0));
}

#[test]
fn a_fast_charger_gives_no_expected_charge() {
    let sim = evening();
    fast_charger_when_away(&sim);
    park_at(&sim, 20.0, Plug::In);
    assert_eq!(ask(&sim, 250.0, "2027-01-15T08:00:00-06:00").expected_departure_percent, None);
}

#[test]
fn a_drive_home_that_only_eats_into_the_reserve_is_tight() {
    let sim = evening();
    sim.leg("stay", "lodging_return", ["Hotel, km 140", HOME], 1, "10:00");
    park_at(&sim, 140.0, Plug::Out);
    sim.car(|car| car.level = 49.0);
    assert_eq!(sim.only_item().required_percent, Some(51));
    let notice = sim.told_at("22:05", "tight_at_a_hotel", "Unplugged at a hotel at 49%; needs 51%");
    assert!(notice.contains("впритык") && !notice.contains("останов"));
}

#[test]
fn a_cold_pack_is_raised_for_what_it_hides() {
    let sim = the_trip();
    sim.car(|car| car.hidden = 3);
    sim.told_at("22:05", "cold_pack", "The trip; a cold pack hides 3 points");
    assert_eq!(sim.commands(), [94]);
}

#[test]
fn a_day_beyond_one_charge_is_raised_to_full_and_told_its_stops() {
    let sim = evening();
    sim.world().book(0, "far", 350);
    sim.told_at("22:05", "beyond_one_charge", "A day trip of 700 km");
    assert_eq!(sim.commands(), [100]);
}
