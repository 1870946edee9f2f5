//! When the one notice is spent.

use charge_sim::{HOME, Plug};
use charge_workflow::Notice;

use super::{Evening, VENUE, evening, fast_charger_when_away, the_trip, the_trip_at};
use crate::rig::{Scenario, park_at};

#[test]
fn a_raise_is_made_at_once_and_told_at_bedtime() {
    let sim = the_trip();
    assert_eq!((sim.poll().notice, sim.commands()), (Notice::Waiting, vec![91]));
    sim.told_at("22:05", "raised", "The trip, and all goes well");
}

#[test]
fn a_car_that_has_reached_its_raised_limit_has_enough() {
    let sim = the_trip();
    sim.car(|car| (car.level, car.power_kw) = (78.0, 11.0));
    sim.told_at("22:05", "raised_and_full", "The trip; the car has finished charging by bedtime");
}

#[test]
fn bedtime_is_eight_hours_before_an_early_departure() {
    let sim = evening();
    sim.leg("trip", "meeting_outbound", [HOME, VENUE], 1, "05:00");
    sim.leg("trip", "meeting_return", [VENUE, HOME], 1, "16:00");
    sim.told_at("21:05", "early_departure", "The trip, leaving at 05:00");
}

#[test]
fn a_wallbox_that_trips_after_the_raise_is_in_the_same_notice() {
    let sim = the_trip();
    sim.poll();
    assert_eq!(sim.poll_at(0, "21:05"), Notice::Waiting);
    sim.car(|car| car.plug = Plug::NoPower);
    sim.told_at("22:05", "wallbox_trips", "The trip; raised, and the wallbox trips at 21:05");
}

#[test]
fn a_slider_that_is_moved_after_the_raise_is_told_instead_of_a_restore() {
    let sim = the_trip();
    sim.poll();
    sim.world().advance_to(0, "21:05");
    sim.car(|car| car.limit = 100);
    let notice = sim.told_at("21:05", "slider_to_full", "The trip; raised, then set to 100%");
    assert!(notice.contains("Автоматика выключена") && !notice.contains("верну "));
}

#[test]
fn a_charger_that_is_throttled_only_until_half_past_nine_is_no_alarm() {
    let sim = the_trip();
    sim.car(|car| (car.limit, car.power_kw) = (100, 1.0));
    assert_eq!([sim.poll().notice, sim.poll_at(0, "21:20")], [Notice::Waiting; 2]);
    sim.car(|car| car.power_kw = 7.0);
    assert_eq!(sim.run_evening(), None);
}

#[test]
fn a_car_at_a_fast_charger_is_told_of_once_it_is_home() {
    let sim = the_trip();
    fast_charger_when_away(&sim);
    park_at(&sim, 20.0, Plug::In);
    assert_eq!(sim.poll().notice, Notice::Waiting);
    sim.world().advance_to(0, "21:05");
    park_at(&sim, 0.0, Plug::Out);
    sim.told_at("21:05", "home_from_a_fast_charger", "The trip; raised at a Supercharger");
}

#[test]
fn an_unplugged_car_is_told_at_once_that_we_will_raise_it() {
    let sim = the_trip();
    sim.car(|car| car.plug = Plug::Out);
    let notice = sim.told_at("20:05", "unplugged", "The trip, unplugged");
    assert!(notice.contains("подниму сам"));
}

#[test]
fn a_complete_car_that_is_raised_after_bedtime_gets_one_poll_to_resume() {
    let sim = the_trip_at("22:20");
    sim.car(|car| car.level = 80.0);
    let from = sim.world().at(0, "22:25").timestamp_millis();
    sim.patch_state(move |state| {
        if state["charge_state"]["timestamp"].as_i64().unwrap() < from {
            state["charge_state"]["charging_state"] = "Complete".into();
        }
    });
    let notice = sim.told_at("22:35", "booked_late", "The trip, booked at 22:20; full at 80%");
    assert!(!notice.contains("Проверьте"));
}

#[test]
fn a_car_that_does_not_resume_after_its_raise_is_told() {
    let sim = the_trip();
    sim.car(|car| (car.level, car.power_kw) = (80.0, 0.0));
    sim.patch_state(|state| state["charge_state"]["charging_state"] = "Complete".into());
    sim.told_at("22:05", "not_resumed", "The trip; raised, and the car stays full at 80%");
}

#[test]
fn a_stopped_car_with_no_schedule_is_told_at_bedtime() {
    let sim = the_trip();
    sim.car(|car| car.plug = Plug::Stopped);
    sim.told_at("22:05", "stopped", "The trip; charging is stopped, with no schedule in the car");
}

#[test]
fn a_schedule_is_urgent_only_when_it_is_too_late() {
    for (starts, time, name) in
        [("06:30", "20:05", "schedule_late"), ("01:00", "22:05", "schedule_in_time")]
    {
        let sim = the_trip();
        sim.schedule(starts);
        sim.told_at(time, name, &format!("The trip; a schedule at {starts}"));
    }
}
