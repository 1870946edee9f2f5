//! The cars in the account.

use std::collections::HashSet;

use charge_types::{Code, FleetEntry, Limit, ListedLimit, Position, Vin, limits};
use gateway::{Loose, Read};
use serde::Deserialize;

use crate::api::{for_each_row, millis, results, url};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    vin: Loose<String>,
    is_active: Loose<bool>,
    last_state: Loose<LastState>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LastState {
    access_type: Loose<String>,
    display_name: Loose<String>,
    charge_state: Loose<LastCharge>,
    drive_state: Loose<LastPlace>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LastCharge {
    timestamp: Loose<f64>,
    charge_limit_soc: Loose<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LastPlace {
    latitude: Loose<f64>,
    longitude: Loose<f64>,
}

/// The active cars that have a valid VIN. A VIN that the account lists twice is left out, since
/// there is no telling which row is right.
pub fn inventory() -> Read<Vec<FleetEntry>> {
    Read::new(url("vehicles", &[]), |reply| {
        let rows = results(reply)?.ok_or(Code::TessieUnavailable)?;
        let mut active = Vec::new();
        for_each_row(rows, |row: Row| {
            let vin = row.vin.text().and_then(Vin::parse);
            if let (Some(vin), Loose::Value(true)) = (vin, row.is_active)
                && active.len() <= limits::VEHICLES
            {
                let state = row.last_state.get().unwrap_or_default();
                let (access, name) = (state.access_type.get(), state.display_name.get());
                let place = state.drive_state.get().unwrap_or_default();
                let position = Position::new(place.latitude.get(), place.longitude.get());
                let limit = state.charge_state.get().and_then(|charge| {
                    let limit = Limit::new(charge.charge_limit_soc.get()?)?;
                    Some(ListedLimit { limit, at: millis(charge.timestamp)? })
                });
                active.push(FleetEntry { vin, access, name, position, limit });
            }
        })?;
        if active.len() > limits::VEHICLES {
            return Err(Code::TooManyVehicles);
        }
        // A second pass, so that the VINs of any number of archived cars need not be kept.
        let vins: HashSet<_> = active.iter().map(|car| car.vin.to_string()).collect();
        let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
        for_each_row(rows, |VinOnly { vin }| {
            if let Some(vin) = vin.text().and_then(|vin| vins.get(vin))
                && !seen.insert(vin)
            {
                repeated.insert(vin.as_str());
            }
        })?;
        active.retain(|car| !repeated.contains(car.vin.as_str()));
        Ok(active)
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VinOnly {
    vin: Loose<String>,
}
