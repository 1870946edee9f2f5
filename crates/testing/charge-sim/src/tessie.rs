//! Tessie's routes: miles, seconds, and milliseconds inside a state.

use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::call::{Call, text};
use crate::{Car, PROSE, Plug, Wiring};

pub(crate) fn answer(cars: &mut [Car], now: Timestamp, call: &Call) -> (u16, String) {
    if call.path == "/vehicles" {
        let row = |car: &Car| {
            let mut row = json!({ "vin": car.vin, "is_active": car.is_active });
            row["last_state"] = state(car, now);
            row
        };
        return (
            200,
            text(&Value::from_iter([("results", Value::from_iter(cars.iter().map(row)))])),
        );
    }
    let (vin, route) = call.path[1..].split_once('/').unwrap_or_default();
    let Some(car) = cars.iter_mut().find(|car| car.vin == vin) else {
        return (404, text(&json!({ "error": PROSE })));
    };
    let seconds = |name| call.query(name).and_then(|it| it.parse::<i64>().ok());
    let span = seconds("from").unwrap_or(i64::MIN)..=seconds("to").unwrap_or(i64::MAX);
    let in_range = |at: Timestamp| span.contains(&at.timestamp());
    let body = match route {
        "state" => state(car, now),
        "status" => {
            json!({ "status": if car.asleep_since(now).is_some() { "asleep" } else { "awake" } })
        }
        "location" => {
            let ((latitude, longitude), label) =
                (car.at.coordinates(), car.at.is_home().then_some("Home"));
            json!({ "latitude": latitude, "longitude": longitude, "address": PROSE, "saved_location": label })
        }
        "battery_health" if seconds("from").is_none() => {
            json!({ "result": { "capacity": car.capacity_kwh } })
        }
        "battery_health" => {
            let point = |at: Timestamp| json!({ "timestamp": at.timestamp(), "max_ideal_range": 1196, "capacity": car.capacity_kwh });
            let dates = [40, 12, 3].map(|days| now - TimeDelta::days(days));
            json!({ "results": dates.into_iter().filter(|at| in_range(*at)).map(point).collect::<Vec<_>>() })
        }
        "drives" => {
            let in_km = call.query("distance_format") == Some("km");
            return (200, crate::drives::list(&car.history, in_range, in_km));
        }
        "consumption_since_charge" => json!({
            "last_charge_at": (now - TimeDelta::hours(1)).timestamp(),
            "distance_driven": 0,
            "energy_used": 0.4,
            "energy_used_by_driving": 0,
        }),
        "charges" => crate::charges::list(car, now),
        "command/set_charge_limit" => set_charge_limit(car, call, now),
        _ => return (404, text(&json!({ "error": PROSE }))),
    };
    (200, text(&body))
}

fn set_charge_limit(car: &mut Car, call: &Call, now: Timestamp) -> Value {
    // A percent that is passed wrongly is reported as a success, and sets 50.
    let percent = call.query("percent").and_then(|it| it.parse().ok()).unwrap_or(50);
    if percent == car.limit {
        return json!({ "result": false, "reason": "already_set" });
    }
    car.lagging = Some((state(car, now), now + car.cache_lag));
    car.set_limit(percent, now);
    json!({ "result": true })
}

pub(crate) fn state(car: &Car, now: Timestamp) -> Value {
    if let Some((old, _)) = car.lagging.as_ref().filter(|(_, until)| now < *until) {
        return old.clone();
    }
    let timestamp = car.asleep_since(now).unwrap_or(now).timestamp_millis();
    let ((latitude, longitude), level) = (car.at.coordinates(), car.level.round() as u32);
    let Wiring { volts, phases, is_fast } = car.wiring;
    let amps = car.power_kw * 1000.0 / volts / f64::from(phases);
    json!({
        "vin": car.vin,
        // A snapshot goes on saying this while the car sleeps.
        "state": "online",
        "display_name": car.name,
        "access_type": car.access,
        "tokens": [PROSE],
        "charge_state": {
            "timestamp": timestamp,
            "battery_level": level,
            "usable_battery_level": level.saturating_sub(car.hidden),
            "charge_limit_soc": car.limit,
            "charge_limit_soc_std": 90,
            "charging_state": match car.plug {
                Plug::Out => "Disconnected",
                Plug::NoPower => "NoPower",
                Plug::Stopped | Plug::Scheduled => "Stopped",
                Plug::In if car.is_charging() => "Charging",
                Plug::In => "Complete",
            },
            "charger_power": if car.is_charging() { car.power_kw.round() as u32 } else { 0 },
            "charger_voltage": if car.is_charging() { volts } else { 2.0 },
            "charger_actual_current": if car.is_charging() { amps } else { 0.0 },
            "charger_phases": car.is_charging().then_some(phases),
            "fast_charger_present": is_fast && car.plug != Plug::Out,
            "charge_rate": 30.6,
            "charge_port_latch": "Engaged",
            "scheduled_charging_pending": car.plug == Plug::Scheduled,
            "scheduled_charging_start_time": car.charges_from.filter(|_| car.plug == Plug::Scheduled).map(|at| at.timestamp()),
            "battery_range": 999,
        },
        "drive_state": {
            "timestamp": timestamp,
            "latitude": latitude,
            "longitude": longitude,
            "shift_state": car.moving.then_some("D"),
            "speed": car.moving.then_some(50),
        },
        "climate_state": { "timestamp": timestamp, "outside_temp": car.outside },
    })
}
