//! Long sleeps, schedules, slow sockets, hills and impossible drives.

use charge_sim::{Act, HOME, Plug, Sim};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use chrono::TimeDelta;
use serde_json::json;

use crate::drives::add;
use crate::rig::{Scenario, booked, held, lines, park_at};

#[test]
fn a_car_that_has_slept_for_days_is_raised_until_two_weeks_have_passed() {
    for (days, expected) in
        [(4, (Kind::Raised, None)), (13, (Kind::Raised, None)), (15, held(Code::StateStale))]
    {
        let sim = booked();
        sim.world().cars[0].level = 80.0;
        sim.world().cars[0].busy_at -= TimeDelta::days(days);
        assert_eq!(sim.item(), expected, "{days} days");
    }
}

#[test]
fn a_stale_state_asks_only_for_the_app_to_be_opened() {
    let sim = booked();
    sim.world().cars[0].level = 80.0;
    sim.world().cars[0].busy_at -= TimeDelta::days(15);
    sim.world().advance_to(0, "22:00");
    assert!(lines(&sim)[0].contains("Откройте приложение Tesla"));
    assert!(!sim.notice().contains("лимит"), "{}", sim.notice());
}

#[test]
fn an_unplugged_car_loses_a_point_for_each_day_asleep() {
    let sim = booked();
    sim.world().cars[0].plug = Plug::Out;
    sim.world().cars[0].busy_at -= TimeDelta::hours(6 * 24 + 1);
    assert_eq!(sim.poll().items[0].shortfall_percent, Some(32 + 6));
}

#[test]
fn a_schedule_is_told_only_when_it_starts_too_late() {
    // The car leaves at 08:00, and is 52% or 39 kWh short.
    for (starts, rate_kw, is_told) in [
        ("10:00", None, true),
        ("06:30", None, true),
        ("05:00", None, true),
        ("01:00", None, false),
        ("01:00", Some(3.7), true),
    ] {
        let sim = booked();
        sim.host.enroll("charge_rate_kw", rate_kw);
        let mut world = sim.world();
        let at = world.at(1, starts);
        let car = &mut world.cars[0];
        (car.level, car.limit, car.plug, car.charges_from) = (40.0, 100, Plug::Scheduled, Some(at));
        drop(world);
        let line =
            format!("Запустите зарядку раньше: по расписанию она начнётся только в {starts}.");
        assert_eq!(lines(&sim).first(), is_told.then_some(&line), "{starts}");
    }
}

#[test]
fn a_charging_state_that_is_unknown_for_one_poll_costs_no_alarm() {
    let sim = booked();
    let unknown = Act::patch(|state| state["charge_state"]["charging_state"] = json!("Unknown"));
    sim.world().once("/state", 1, unknown);
    assert_eq!((sim.item(), sim.notices().len()), (held(Code::ChargingUnknown), 0));
    assert_eq!(lines(&sim), ["Лимит поднят до нужного. После поездки верну обычный — 80%."]);
}

/// A car that has finished at a limit of 70%, on a 1 kW socket.
fn complete_on_a_slow_socket() -> Sim {
    let sim = booked();
    let mut world = sim.world();
    let car = &mut world.cars[0];
    (car.level, car.limit, car.power_kw) = (70.0, 70, 1.0);
    drop(world);
    sim
}

#[test]
fn a_complete_car_is_given_a_poll_to_show_how_it_charges() {
    let sim = complete_on_a_slow_socket();
    let complete = Act::patch(|state| state["charge_state"]["charging_state"] = json!("Complete"));
    sim.world().once("/state", 3, complete);
    assert_eq!((sim.poll().notice, sim.commands()), (Notice::Waiting, vec![92]));
    sim.world().advance_to(0, "19:15");
    let told = lines(&sim);
    assert!(told[0].contains("будет около 86%") && told[1].starts_with("Лимит поднят"), "{told:?}");
}

#[test]
fn late_in_the_evening_a_complete_car_gets_a_few_seconds_to_resume() {
    for (looks, news) in [(2, "будет около"), (4, "не возобновилась")] {
        let sim = complete_on_a_slow_socket();
        sim.world().advance_to(0, "23:30");
        let act = Act::patch(|state| state["charge_state"]["charging_state"] = json!("Complete"));
        let rule = charge_sim::Rule { matching: "/state".into(), skip: 2, times: looks, act };
        sim.world().rules.push(rule);
        assert!(lines(&sim)[0].contains(news), "{}", sim.notice());
    }
}

#[test]
fn a_house_on_a_hill_does_not_change_the_forecast() {
    // Each day is 7.2 kWh for 40 km and two starts, as on the flat.
    for downhill_kwh in [3.4, 1.1, 0.0, -1.0] {
        let sim = booked();
        let mut world = sim.world();
        world.cars[0].forget_drives();
        for day in -25..0 {
            let (down, up) = (world.at(day, "08:00"), world.at(day, "17:00"));
            world.cars[0].log_drive(down, 20.0, downhill_kwh);
            world.cars[0].log_drive(up, 20.0, 7.2 - downhill_kwh);
        }
        drop(world);
        let required = sim.poll().items[0].required_percent.unwrap();
        assert!((92..=94).contains(&required), "{downhill_kwh} kWh down: {required}%");
    }
}

#[test]
fn an_impossible_drive_cannot_cancel_a_raise() {
    let sim = booked();
    let start = sim.world().at(-1, "12:00").timestamp();
    let row = json!({ "started_at": start, "ended_at": start + 37 * 60, "odometer_distance": 124.3, "energy_used": 10 });
    sim.world().always(
        "/drives",
        Act::patch(move |drives| drives["results"].as_array_mut().unwrap().push(row.clone())),
    );
    assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]));
}

#[test]
fn a_car_that_has_only_just_parked_is_given_time_to_be_plugged_in() {
    let sim = booked();
    let mut world = sim.world();
    let now = world.now;
    world.cars[0].plug = Plug::Out;
    world.cars[0].log_timed_drive(
        now - TimeDelta::minutes(32),
        now - TimeDelta::minutes(2),
        40.0,
        6.8,
    );
    drop(world);
    assert_eq!(sim.poll().notice, Notice::Waiting);
    sim.world().advance_to(0, "19:15");
    assert!(lines(&sim)[0].contains("Поставьте машину на зарядку"));
}

#[test]
fn a_car_under_a_home_label_with_no_coordinates_is_not_told_to_stop_on_the_way() {
    let sim = booked();
    sim.world().cars[0].plug = Plug::Out;
    sim.patch_state(|state| state["drive_state"] = json!(null));
    assert_eq!((lines(&sim).len(), sim.poll().items[0].stops), (1, Some(0)));
}

#[test]
fn a_car_that_sleeps_away_is_raised_for_a_late_drive_home_or_told_by_when_to_plug_in() {
    for (drives_home, commands) in [(true, vec![92]), (false, vec![])] {
        let sim = booked();
        park_at(&sim, 20.0, Plug::Out);
        if drives_home {
            add(&mut sim.world(), "party", "return", "Hall, km 20", HOME, 0, "23:55");
        }
        sim.world().advance_to(0, "23:15");
        let told = lines(&sim).concat();
        sim.world().advance_to(0, "23:30");
        sim.poll();
        assert_eq!((sim.commands(), told.contains("до 23:30")), (commands, !drives_home));
    }
}
