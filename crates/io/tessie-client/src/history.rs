//! A car's measurements: capacity points and driving. Tessie counts distance in miles.

use std::collections::BTreeMap;

use charge_types::{Code, Timestamp, Vin};
use energy_estimate::{CapacitySample, Celsius, Drive, Km, Kwh};
use gateway::Read;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{BASE, Results, read, seconds};

/// The drives that Tessie lists for a span of time.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Those that are finished and have a distance and an energy.
    pub drives: Vec<Drive>,
    /// How many drives ended at each saved place.
    pub saved_places: BTreeMap<String, usize>,
    /// The latest time that any listed drive covers.
    latest: Option<Timestamp>,
}

impl History {
    /// The drives, and the driving since the last charge unless it is among them already.
    pub fn with(mut self, since_charge: Option<Drive>) -> Vec<Drive> {
        self.drives.extend(
            since_charge
                .filter(|drive| self.latest.is_none_or(|latest| latest <= drive.started_at)),
        );
        self.drives
    }
}

fn ranged<Body: DeserializeOwned, T>(
    path: &str,
    from: Timestamp,
    to: Timestamp,
    understand: impl FnOnce(Body) -> Option<T> + 'static,
) -> Read<T> {
    let [from, to] = [from, to].map(|instant| instant.timestamp().to_string());
    read(path, &[("from", &from), ("to", &to)], understand)
}

/// The dated capacity points. An answer without `results` is undated, and so holds none.
pub fn capacities(vin: &Vin, from: Timestamp, to: Timestamp) -> Read<Vec<CapacitySample>> {
    #[derive(Deserialize)]
    struct Health {
        #[serde(default)]
        results: Vec<Value>,
    }
    let sample = |row: &Value| {
        Some(CapacitySample {
            at: seconds(&row["timestamp"])?,
            capacity: Kwh(row["capacity"].as_f64()?),
        })
    };
    ranged(&format!("{vin}/battery_health"), from, to, move |body: Health| {
        Some(body.results.iter().filter_map(sample).collect())
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DriveRow {
    started_at: Value,
    ended_at: Value,
    odometer_distance: Value,
    energy_used: Value,
    average_outside_temperature: Value,
    ending_saved_location: Value,
}

impl DriveRow {
    /// `None` for a drive in progress, which has no end yet.
    fn drive(&self) -> Option<Drive> {
        let (started_at, ended_at) = (seconds(&self.started_at)?, seconds(&self.ended_at)?);
        Some(Drive {
            started_at,
            distance: Km::from_miles(self.odometer_distance.as_f64()?),
            energy: Kwh(self.energy_used.as_f64()?),
            duration: (ended_at - started_at).to_std().ok().filter(|duration| !duration.is_zero()),
            outside: self.average_outside_temperature.as_f64().map(Celsius),
        })
    }
}

/// The drives in a span of time.
pub fn drives(vin: &Vin, from: Timestamp, to: Timestamp) -> Read<History> {
    ranged(&format!("{vin}/drives"), from, to, |body: Results<DriveRow>| {
        let mut history = History::default();
        for row in &body.results {
            history.drives.extend(row.drive());
            history.latest =
                history.latest.max(seconds(&row.started_at)).max(seconds(&row.ended_at));
            if let Some(place) = row.ending_saved_location.as_str() {
                *history.saved_places.entry(place.to_owned()).or_default() += 1;
            }
        }
        Some(history)
    })
}

/// The driving since the last charge as one drive, without the parked drain. `None` when Tessie
/// has no charge on record.
pub fn since_charge(vin: &Vin) -> Read<Option<Drive>> {
    let drive = |body: Value| {
        Some(Drive {
            started_at: seconds(&body["last_charge_at"])?,
            distance: Km::from_miles(body["distance_driven"].as_f64()?),
            energy: Kwh(body["energy_used_by_driving"].as_f64()?),
            duration: None,
            outside: None,
        })
    };
    Read::new(format!("{BASE}/{vin}/consumption_since_charge"), move |reply| match reply.status {
        404 => Ok(None),
        _ => reply.ok().map(drive).ok_or(Code::TessieUnavailable),
    })
}
