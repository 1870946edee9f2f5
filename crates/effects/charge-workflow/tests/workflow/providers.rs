//! Tessie's quirks, measurements, the fleet, and reads that fail.

use std::time::Duration;

use charge_sim::{Act, Car, PROSE, Plug, Sim};
use charge_types::Code;
use charge_workflow::Kind;
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::rig::{Scenario, booked, held};

const RAISED: (Kind, Option<Code>) = (Kind::Raised, None);

#[test]
fn the_quirks_of_a_charge_state() {
    let unknown = held(Code::ChargingUnknown);
    // The fields, the item, and a part of the notice.
    for (fields, expected, says) in [
        (json!({ "charging_state": "NoPower" }), RAISED, "питания нет"),
        (
            json!({ "charging_state": "Stopped", "charge_port_latch": "Disengaged", "charge_port_cold_weather_mode": true }),
            RAISED,
            "она остановлена",
        ),
        (
            json!({ "charging_state": "Stopped", "charger_power": 0, "scheduled_charging_pending": true }),
            RAISED,
            "обычный — 80%.$",
        ),
        (
            json!({ "charging_state": "Disconnected", "charge_enable_request": true, "charge_port_latch": "Engaged" }),
            (Kind::Unplugged, None),
            "Поставьте машину на зарядку",
        ),
        (json!({ "charging_state": "Starting", "charger_power": 0 }), RAISED, "обычный — 80%.$"),
        (json!({ "charging_state": "Complete" }), RAISED, "не возобновилась"),
        (
            json!({ "charger_phases": 2, "charger_voltage": 230, "charger_actual_current": 1, "charge_energy_added": 0 }),
            RAISED,
            "обычный — 80%.$",
        ),
        (
            json!({ "charger_voltage": "", "charger_power": "", "charger_phases": null, "usable_battery_level": null }),
            RAISED,
            "обычный — 80%.$",
        ),
        (json!({ "charging_state": false }), unknown, "не сообщает, подключена ли"),
        (json!({ "charging_state": "Calibrating" }), unknown, "не сообщает, подключена ли"),
    ] {
        let sim = booked();
        sim.world().advance_to(0, "22:00");
        sim.world().cars[0].level = 60.0;
        let patch = fields.as_object().unwrap().clone();
        sim.patch_state(move |state| {
            state["charge_state"].as_object_mut().unwrap().extend(patch.clone())
        });
        assert_eq!(sim.item(), expected, "{fields}");
        // A car that stays `Complete` is given until the next poll.
        sim.poll();
        assert!((sim.notice() + "$").contains(says), "{fields}: {}", sim.notice());
    }
}

#[test]
fn a_state_with_only_its_charge_section_is_enough_to_raise() {
    let sim = booked();
    sim.patch_state(|state| *state = json!({ "charge_state": state["charge_state"] }));
    assert_eq!(sim.item(), RAISED);
}

#[test]
fn a_state_without_its_figures_holds() {
    let patches: [fn(&mut Value); 7] = [
        |state| *state = json!({ "state": "asleep" }),
        |state| *state = json!({ "response": "" }),
        |state| state["vin"] = json!("5YJ3E1EA7KF000002"),
        |state| state["charge_state"]["battery_level"] = json!(""),
        |state| state["charge_state"]["usable_battery_level"] = json!(101),
        |state| state["charge_state"]["charge_limit_soc"] = json!("80"),
        |state| state["charge_state"]["timestamp"] = json!(1e300),
    ];
    for patch in patches {
        let sim = booked();
        sim.patch_state(patch);
        assert_eq!(sim.item(), held(Code::TessieUnavailable));
        assert!(sim.record(0).is_null());
    }
}

#[test]
fn the_age_limit_depends_on_the_status_route() {
    let (quarter, two_weeks) = (15 * 60_000, 14 * 24 * 3_600_000);
    for (status, age_ms, is_fresh) in [
        ("awake", quarter, true),
        ("awake", quarter + 1, false),
        ("offline", quarter + 1, false),
        ("waiting_for_sleep", two_weeks, true),
        ("asleep", two_weeks, true),
        ("asleep", two_weeks + 1, false),
        ("asleep", -120_000, true),
        ("asleep", -120_001, false),
    ] {
        let sim = booked();
        let stamp = sim.world().now.timestamp_millis() - age_ms;
        sim.world().always("/status", Act::json(200, &json!({ "status": status })));
        sim.patch_state(move |state| state["charge_state"]["timestamp"] = json!(stamp));
        let is_stale = sim.item() == held(Code::StateStale);
        assert_eq!(
            (is_stale, sim.record(0).is_null(), sim.commands().is_empty()),
            (!is_fresh, !is_fresh, !is_fresh),
            "{status} {age_ms}"
        );
        assert_eq!(sim.world().requests("maps").len(), if is_fresh { 3 } else { 1 });
    }
}

#[test]
fn a_sleeping_car_is_raised_from_its_snapshot() {
    let sim = Sim::evening();
    sim.world().advance_to(2, "19:00");
    sim.world().book(0, "trip", 150);
    assert_eq!(sim.item(), RAISED);
}

#[test]
fn a_failed_read_holds_its_car_and_no_other() {
    let failures = [
        (Act::error(401), Code::TessieUnavailable),
        (Act::error(408), Code::TessieUnavailable),
        (Act::error(500), Code::TessieUnavailable),
        (Act::Reply(200, format!("<html>{PROSE}").into_bytes()), Code::TessieUnavailable),
        (Act::Reply(200, b"[]".to_vec()), Code::TessieUnavailable),
        (Act::gateway(403, "blocked_by_policy"), Code::GatewayDenied),
        (Act::gateway(502, "resolution_failed"), Code::TessieUnavailable),
        (Act::Delay(Duration::from_secs(180)), Code::ProviderTimeout),
        (Act::Flood, Code::ReplyTooLarge),
    ];
    for route in ["state", "status", "battery_health", "drives", "consumption_since_charge"] {
        let sim = booked();
        sim.add_car(160);
        for (act, code) in failures.clone() {
            // That reply is optional, so only an outage or a denial holds.
            let is_answer = matches!(act, Act::Reply(200..500, _)) && code != Code::GatewayDenied;
            if route == "consumption_since_charge" && is_answer {
                continue;
            }
            sim.world().rules.clear();
            sim.world().always(&format!("000001/{route}"), act);
            assert_eq!(
                (sim.poll().items[0].code, sim.commands()),
                (Some(code), vec![98]),
                "{route}"
            );
        }
        assert_eq!(
            sim.world().requests("origins=trip venue").len(),
            0,
            "a length that could not be used"
        );
    }
}

#[test]
fn a_car_that_needs_nothing_is_not_held_by_a_failed_read() {
    let sim = Sim::evening();
    sim.world().always("/state", Act::error(500));
    assert_eq!(sim.item(), (Kind::Unchanged, Some(Code::TessieUnavailable)));
}

#[test]
fn an_unreadable_calendar_or_fleet_holds_the_plan() {
    for (route, act, code) in [
        ("/vehicles", Act::error(500), Code::TessieUnavailable),
        ("/vehicles", Act::json(200, &json!({})), Code::TessieUnavailable),
        ("events?", Act::error(200), Code::CalendarUnavailable),
        ("events?", Act::json(200, &json!({ "items": {} })), Code::CalendarUnavailable),
        ("events?", Act::gateway(401, "app_not_connected"), Code::GatewayDenied),
    ] {
        let sim = booked();
        sim.world().always(route, act);
        assert_eq!((sim.refusal(), sim.commands()), (code, vec![]));
    }
}

#[test]
fn capacity_is_the_median_of_recent_dated_points() {
    let now = booked().world().now.timestamp();
    let point = |days: i64, capacity: f64| json!({ "timestamp": now - days * 86_400, "capacity": capacity });
    for (health, required) in [
        (json!({ "results": [point(2, 20.0), point(80, 76.0), point(1, 75.0)] }), Some(92)),
        (json!({ "results": [point(90, 75.0), { "capacity": 40 }] }), Some(92)),
        (json!({ "results": [point(91, 75.0)] }), None),
        (json!({ "result": { "capacity": 75 } }), None),
    ] {
        let sim = booked();
        sim.world().always("battery_health", Act::json(200, &health));
        let item = sim.poll().items.remove(0);
        assert_eq!(
            (item.required_percent, item.code),
            (required, required.is_none().then_some(Code::CapacityUnknown))
        );
    }
}

#[test]
fn odd_drives_do_not_move_the_consumption() {
    let sim = booked();
    let mut world = sim.world();
    let start = world.now - TimeDelta::hours(5);
    for (km, kwh) in [(0.1, 0.4), (5.0, 0.0), (5.0, -1.0), (40.0, 68.0)] {
        world.cars[0].log_drive(start, km, kwh);
    }
    world.cars[0].log_drive(start - TimeDelta::days(31), 500.0, 150.0);
    let in_progress = json!({ "started_at": start.timestamp(), "ended_at": null, "odometer_distance": 300, "energy_used": 50 });
    world.always(
        "/drives",
        Act::patch(move |drives| {
            drives["results"].as_array_mut().unwrap().push(in_progress.clone())
        }),
    );
    drop(world);
    assert_eq!(sim.poll().items[0].required_percent, Some(92));
}

#[test]
fn driving_since_the_last_charge_counts_only_when_no_drive_covers_it() {
    // 100 miles at 0.2 kWh/km, and far more with the parked drain.
    let required = |has_drives: bool, charged_days_ago: i64| {
        let sim = booked();
        let mut world = sim.world();
        let charged = (world.now - TimeDelta::days(charged_days_ago)).timestamp();
        let since = json!({ "last_charge_at": charged, "distance_driven": 100, "energy_used": 60, "energy_used_by_driving": 32.18688 });
        world.always("consumption_since_charge", Act::json(200, &since));
        if !has_drives {
            world.cars[0].forget_drives();
        }
        drop(world);
        sim.poll().items[0].required_percent
    };
    assert_eq!(
        [required(false, 2), required(false, 31), required(true, 2), required(true, 0)],
        [Some(106), None, Some(92), Some(94)]
    );
}

#[test]
fn a_car_with_no_charge_on_record_is_planned_from_its_drives() {
    for act in [
        Act::error(400),
        Act::error(404),
        Act::Reply(200, b"<html>".to_vec()),
        Act::json(200, &json!([])),
        Act::json(200, &json!({})),
        Act::json(200, &json!({ "last_charge_at": null })),
    ] {
        let sim = booked();
        sim.world().always("consumption_since_charge", act);
        assert_eq!(sim.item(), RAISED);
    }
}

#[test]
fn under_twenty_kilometres_of_history_holds() {
    for (km, expected) in [(19.9, held(Code::ConsumptionUnknown)), (20.0, RAISED)] {
        let sim = booked();
        let mut world = sim.world();
        let start = world.now - TimeDelta::days(1);
        world.cars[0].forget_drives();
        world.cars[0].log_drive(start, km, km * 0.17);
        drop(world);
        assert_eq!(sim.item(), expected);
    }
}

#[test]
fn a_hundred_cars_are_admitted_and_one_more_is_refused() {
    let sim = booked();
    let now = sim.world().now;
    sim.world().cars.extend((1..=100).map(|index| Car::new(index, now)));
    assert_eq!(sim.refusal(), Code::TooManyVehicles);
    sim.world().cars[100].is_active = false;
    assert_eq!(sim.item(), RAISED);
}

#[test]
fn the_policy_admits_from_the_live_fleet() {
    fn add(cars: &mut Vec<Car>, vin: &str, name: &str) {
        cars.push(cars[0].clone());
        (cars[1].vin, cars[1].name) = (vin.into(), name.into());
    }
    let explicit =
        |shared| Some(json!([{ "vin": "5YJ3E1EA7KF000001", "alias": "Listed", "shared": shared }]));
    let cases: [(Option<Value>, fn(&mut Vec<Car>), Option<&str>); 11] = [
        (None, |cars| cars[0].access = "DRIVER", Some("Belka")),
        (None, |cars| cars[0].name = " Red \n  one ".into(), Some("Red one")),
        (None, |cars| cars[0].name = " ".into(), Some("Vehicle 5YJ3E1EA7KF000001")),
        (None, |cars| add(cars, "5YJ3E1EA7KF000002", "Belka"), Some("Belka (5YJ3E1EA7KF000001)")),
        (None, |cars| add(cars, "VINVINVIN", "Belka"), Some("Belka")),
        (None, |cars| add(cars, "5YJ3E1EA7KF000002", "5YJ3E1EA7KF000001"), None),
        (None, |cars| cars.push(cars[0].clone()), None),
        (None, |cars| cars[0].access = "GUEST", None),
        (explicit(false), |_| {}, Some("Listed")),
        (explicit(false), |cars| cars[0].access = "DRIVER", None),
        (explicit(true), |cars| cars[0].access = "DRIVER", Some("Listed")),
    ];
    for (listed, change, alias) in cases {
        let sim = booked();
        if let Some(listed) = listed {
            sim.host.edit("policy.json", |policy| {
                (policy["vehicle_selection"], policy["vehicles"]) = (json!("explicit"), listed)
            });
        }
        sim.world().cars[0].plug = Plug::Scheduled;
        change(&mut sim.world().cars);
        let result = sim
            .try_poll()
            .map(|report| report.items[0].vehicle.clone())
            .map_err(|refusal| refusal.code);
        assert_eq!(result, alias.map(str::to_owned).ok_or(Code::VehicleNotAdmitted));
    }
}

#[test]
fn another_car_without_a_state_does_not_spoil_the_fleet() {
    let sim = booked();
    let row = json!({ "vin": "5YJ3E1EA7KF000009", "is_active": true, "last_state": null });
    sim.world().always(
        "/vehicles",
        Act::patch(move |fleet| fleet["results"].as_array_mut().unwrap().push(row.clone())),
    );
    assert_eq!(sim.item(), RAISED);
}
