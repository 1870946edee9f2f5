//! A car's present condition.

use charge_types::{CarState, Charging, Location, Position, Schedule, Sleep, Vin, Whereabouts};
use energy_estimate::{ChargerReading, Kw};
use gateway::{Loose, Read};
use serde::Deserialize;

use crate::api::{millis, read_object, seconds, url};

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    vin: Loose<String>,
    charge_state: Loose<ChargeState>,
    drive_state: Loose<DriveState>,
    climate_state: Loose<ClimateState>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChargeState {
    timestamp: Loose<f64>,
    battery_level: Loose<f64>,
    usable_battery_level: Loose<f64>,
    charge_limit_soc: Loose<f64>,
    charging_state: Loose<String>,
    charger_power: Loose<f64>,
    charger_voltage: Loose<f64>,
    charger_actual_current: Loose<f64>,
    charger_phases: Loose<u8>,
    scheduled_charging_pending: Loose<bool>,
    scheduled_charging_start_time: Loose<f64>,
    scheduled_charging_mode: Loose<String>,
    scheduled_departure_time: Loose<f64>,
    fast_charger_present: Loose<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DriveState {
    timestamp: Loose<f64>,
    latitude: Loose<f64>,
    longitude: Loose<f64>,
    shift_state: Loose<String>,
    speed: Loose<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClimateState {
    outside_temp: Loose<f64>,
}

/// The cached state. An uncached read would keep the car awake.
pub fn state(vin: &Vin) -> Read<CarState> {
    let asked = vin.clone();
    read_object(url(&format!("{vin}/state"), &[("use_cache", "true")]), move |state: State| {
        if state.vin != Loose::Missing && state.vin.text() != Some(asked.as_str()) {
            return None;
        }
        let charge = state.charge_state.get()?;
        let level = percent(charge.battery_level)?;
        let usable = match charge.usable_battery_level {
            // Some answers lack this field, and then all of the displayed charge counts as usable.
            Loose::Missing => level,
            usable => percent(usable)?.min(level),
        };
        let outside = state.climate_state.get().and_then(|climate| climate.outside_temp.get());
        Some(CarState {
            at: millis(charge.timestamp)?,
            level,
            usable,
            limit: charge.charge_limit_soc.get()?,
            charging: charging(&charge),
            whereabouts: whereabouts(&state.drive_state.get().unwrap_or_default()),
            outside: outside.filter(|celsius| (-60.0..=60.0).contains(celsius)),
        })
    })
}

fn percent(field: Loose<f64>) -> Option<f64> {
    field.get().filter(|percent| (0.0..=100.0).contains(percent))
}

/// The latch, the cable type and the charge switch all misreport the plug; `charging_state` does not.
fn charging(charge: &ChargeState) -> Charging {
    let is_zero = |field: Loose<f64>| field == Loose::Value(0.0);
    let charging = match charge.charging_state.text() {
        Some("Disconnected") => return Charging::Disconnected,
        Some("NoPower") => Charging::NoPower,
        // A car can go on saying that it charges while its wallbox gives nothing.
        Some("Charging")
            if is_zero(charge.charger_power) && is_zero(charge.charger_actual_current) =>
        {
            Charging::NoPower
        }
        Some("Starting" | "Charging") => Charging::Flowing(power(charge)),
        Some("Stopped") => schedule(charge).map_or(Charging::Stopped, Charging::Scheduled),
        Some("Complete") => Charging::Complete,
        _ => return Charging::Unknown,
    };
    if charge.fast_charger_present == Loose::Value(true) { Charging::FastCharger } else { charging }
}

fn schedule(charge: &ChargeState) -> Option<Schedule> {
    let is_pending = charge.scheduled_charging_pending == Loose::Value(true);
    let starts = seconds(charge.scheduled_charging_start_time).filter(|_| is_pending);
    // A car goes on reporting a departure time long after it has passed, and in any mode.
    let is_timed_by_departure = charge.scheduled_charging_mode.text() == Some("DepartBy");
    let ready_by = seconds(charge.scheduled_departure_time)
        .filter(|at| is_timed_by_departure && Some(*at) > millis(charge.timestamp));
    (is_pending || ready_by.is_some()).then_some(Schedule { starts, ready_by })
}

/// The car reports whole kW, which is 30% off on a household socket. Volts and amps are finer.
fn power(charge: &ChargeState) -> Option<f64> {
    let reading = ChargerReading {
        rounded_power: Kw(charge.charger_power.get()?),
        volts: charge.charger_voltage.get(),
        amps: charge.charger_actual_current.get(),
        phases: charge.charger_phases.get(),
    };
    Some(reading.power().0).filter(|kw| *kw > 0.0 && *kw <= 1000.0)
}

fn whereabouts(drive: &DriveState) -> Whereabouts {
    // A parked car may report no gear, an empty one, or a speed that is left over from its drive.
    let reports_motion = match drive.shift_state.text() {
        Some("D" | "R" | "N") => true,
        Some("P") => false,
        _ => drive.speed.get().is_some_and(|speed| speed != 0.0),
    };
    Whereabouts {
        at: millis(drive.timestamp),
        position: Position::new(drive.latitude.get(), drive.longitude.get()),
        reports_motion,
    }
}

/// Whether the car sleeps. The cached state goes on saying `online`, so only this route tells.
pub fn sleep(vin: &Vin) -> Read<Sleep> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Status {
        status: Loose<String>,
    }
    read_object(url(&format!("{vin}/status"), &[]), |body: Status| match body.status.text()? {
        "asleep" | "waiting_for_sleep" => Some(Sleep::Asleep),
        _ => Some(Sleep::Awake),
    })
}

/// Where the car is, and the owner's name for that place.
pub fn location(vin: &Vin) -> Read<Location> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Place {
        latitude: Loose<f64>,
        longitude: Loose<f64>,
        saved_location: Loose<String>,
    }
    read_object(url(&format!("{vin}/location"), &[]), |place: Place| {
        Some(Location {
            position: Position::new(place.latitude.get(), place.longitude.get()),
            label: place.saved_location.get().filter(|label| !label.is_empty()),
        })
    })
}
