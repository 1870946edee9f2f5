//! The fleet, and a car's present condition. Real replies put nulls, empty text and booleans
//! where numbers belong, so only the fields that a decision rests on are required.

use charge_types::{CarState, Charging, FleetEntry, Location, Position, Sleep, Vin, Whereabouts};
use gateway::Read;
use serde::Deserialize;
use serde_json::Value;

use crate::{Results, millis, read};

/// Every vehicle in the account that has a valid VIN.
pub fn inventory() -> Read<Vec<FleetEntry>> {
    let entry = |row: &Value| {
        let text = |field: &str| row["last_state"][field].as_str().map(str::to_owned);
        let vin = Vin::parse(row["vin"].as_str()?)?;
        Some(FleetEntry {
            vin,
            is_active: row["is_active"] == true,
            access: text("access_type"),
            name: text("display_name"),
        })
    };
    read("vehicles", &[], move |body: Results<Value>| {
        Some(body.results.iter().filter_map(entry).collect())
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    vin: Value,
    charge_state: Value,
    drive_state: Value,
    climate_state: Value,
}

/// The cached state. An uncached read would keep the car awake.
pub fn state(vin: &Vin) -> Read<CarState> {
    let asked = vin.clone();
    read(&format!("{vin}/state"), &[("use_cache", "true")], move |state: State| {
        let charge = &state.charge_state;
        let percent =
            |value: &Value| value.as_f64().filter(|percent| (0.0..=100.0).contains(percent));
        let (level, usable) = (percent(&charge["battery_level"])?, &charge["usable_battery_level"]);
        (state.vin.is_null() || state.vin == asked.as_str()).then_some(CarState {
            at: millis(&charge["timestamp"])?,
            level,
            usable: if usable.is_null() { level } else { percent(usable)?.min(level) },
            limit: charge["charge_limit_soc"].as_f64()?,
            charging: charging(charge),
            whereabouts: whereabouts(&state.drive_state),
            outside: state.climate_state["outside_temp"]
                .as_f64()
                .filter(|celsius| (-60.0..=60.0).contains(celsius)),
        })
    })
}

/// The latch, the cable type and the charge switch all misreport the plug; this field does not.
fn charging(charge: &Value) -> Charging {
    match charge["charging_state"].as_str() {
        Some("Disconnected") => Charging::Disconnected,
        Some("NoPower") => Charging::NoPower,
        Some("Starting" | "Charging") => Charging::Flowing(
            charge["charger_power"].as_f64().filter(|kw| *kw > 0.0 && *kw <= 1000.0),
        ),
        Some("Stopped") if charge["scheduled_charging_pending"] == true => Charging::Scheduled,
        Some("Stopped") => Charging::Stopped,
        Some("Complete") => Charging::Complete,
        _ => Charging::Unknown,
    }
}

fn whereabouts(drive: &Value) -> Whereabouts {
    // A car that is switched off reports no gear.
    let in_gear = !(drive["shift_state"].is_null() || drive["shift_state"] == "P");
    let rolling = drive["speed"].as_f64().is_some_and(|speed| speed != 0.0);
    Whereabouts {
        at: millis(&drive["timestamp"]),
        position: position(drive),
        moving: in_gear || rolling,
    }
}

fn position(object: &Value) -> Option<Position> {
    Position::new(object["latitude"].as_f64(), object["longitude"].as_f64())
}

/// Whether the car sleeps. The cached state goes on saying `online`, so only this route tells.
pub fn sleep(vin: &Vin) -> Read<Sleep> {
    read(&format!("{vin}/status"), &[], |body: Value| match body["status"].as_str()? {
        "asleep" | "waiting_for_sleep" => Some(Sleep::Asleep),
        _ => Some(Sleep::Awake),
    })
}

/// The saved place that the car is at.
pub fn location(vin: &Vin) -> Read<Location> {
    read(&format!("{vin}/location"), &[], |body: Value| {
        let label = body["saved_location"].as_str().filter(|label| !label.is_empty());
        Some(Location { position: position(&body), label: label.map(str::to_owned) })
    })
}
