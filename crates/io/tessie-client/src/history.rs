//! A car's measurements: capacity points and driving. Tessie counts distance in miles.

use std::collections::BTreeMap;
use std::time::Duration;

use charge_types::{Code, Timestamp, Vin, limits, text};
use energy_estimate::{CapacitySample, Celsius, Drive, DriveLevels, Km, Kwh, Percent};
use gateway::{Loose, Read};
use serde::Deserialize;

use crate::api::{for_each_row, results, seconds, url};

/// Saved places are only offered to the operator as candidates for the home, so a few will do.
const MOST_SAVED_PLACES: usize = 64;
/// A longer label could not be enrolled.
const LONGEST_LABEL: usize = 200;

/// The drives that Tessie lists for a span of time.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Those that are finished and have a distance and an energy.
    pub drives: Vec<Drive>,
    /// The battery at each end of the finished ones.
    pub levels: Vec<DriveLevels>,
    /// How many drives ended at each saved place.
    pub saved_places: BTreeMap<String, usize>,
    /// The latest time that any listed drive covers.
    pub latest: Option<Timestamp>,
}

impl History {
    /// The drives, and the driving since the last charge unless it is among them already.
    pub fn with(mut self, since_charge: Option<Drive>) -> Vec<Drive> {
        let is_unlisted = |drive: &Drive| self.latest.is_none_or(|at| at <= drive.started_at);
        self.drives.extend(since_charge.filter(is_unlisted));
        self.drives
    }

    fn add(&mut self, row: DriveRow) {
        push_up_to_limit(&mut self.drives, row.drive());
        push_up_to_limit(&mut self.levels, row.levels());
        self.latest = self.latest.max(seconds(row.started_at)).max(seconds(row.ended_at));
        if let Some(place) = row.ending_saved_location.get()
            && text::fits(&place, LONGEST_LABEL)
            && (self.saved_places.len() < MOST_SAVED_PLACES
                || self.saved_places.contains_key(&place))
        {
            *self.saved_places.entry(place).or_default() += 1;
        }
    }
}

/// Keeps one row more than the limit allows, which is how [`check_row_limit`] knows.
fn push_up_to_limit<T>(rows: &mut Vec<T>, row: Option<T>) {
    if rows.len() <= limits::REPLY_ROWS {
        rows.extend(row);
    }
}

fn check_row_limit<T>(rows: &[T]) -> Result<(), Code> {
    if rows.len() > limits::REPLY_ROWS { Err(Code::ReplyTooLarge) } else { Ok(()) }
}

fn ranged_url(path: &str, from: Timestamp, to: Timestamp) -> String {
    let [from, to] = [from, to].map(|instant| instant.timestamp().to_string());
    url(path, &[("from", &from), ("to", &to)])
}

/// The dated capacity points. An answer without `results` is undated, and so holds none.
pub fn capacities(vin: &Vin, from: Timestamp, to: Timestamp) -> Read<Vec<CapacitySample>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Row {
        timestamp: Loose<f64>,
        capacity: Loose<f64>,
    }
    let sample = |row: Row| {
        Some(CapacitySample { at: seconds(row.timestamp)?, capacity: Kwh(row.capacity.get()?) })
    };
    Read::new(ranged_url(&format!("{vin}/battery_health"), from, to), move |reply| {
        let mut samples = Vec::new();
        if let Some(rows) = results(reply)? {
            for_each_row(rows, |row| push_up_to_limit(&mut samples, sample(row)))?;
        }
        check_row_limit(&samples)?;
        Ok(samples)
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DriveRow {
    started_at: Loose<f64>,
    ended_at: Loose<f64>,
    odometer_distance: Loose<f64>,
    energy_used: Loose<f64>,
    average_outside_temperature: Loose<f64>,
    starting_battery: Loose<f64>,
    ending_battery: Loose<f64>,
    ending_saved_location: Loose<String>,
}

impl DriveRow {
    fn levels(&self) -> Option<DriveLevels> {
        Some(DriveLevels {
            started_at: seconds(self.started_at)?,
            ended_at: seconds(self.ended_at)?,
            at_start: self.starting_battery.get().map(Percent),
            at_end: self.ending_battery.get().map(Percent),
        })
    }

    /// `None` for a drive in progress, which has no end yet.
    fn drive(&self) -> Option<Drive> {
        let (started_at, ended_at) = (seconds(self.started_at)?, seconds(self.ended_at)?);
        Some(Drive {
            started_at,
            distance: Km::from_miles(self.odometer_distance.get()?),
            energy: Kwh(self.energy_used.get()?),
            // A drive that takes no time, or less, is impossibly fast, and the forecast skips it.
            duration: Some((ended_at - started_at).to_std().unwrap_or(Duration::ZERO)),
            outside: self.average_outside_temperature.get().map(Celsius),
        })
    }
}

/// The drives in a span of time.
pub fn drives(vin: &Vin, from: Timestamp, to: Timestamp) -> Read<History> {
    Read::new(ranged_url(&format!("{vin}/drives"), from, to), |reply| {
        let mut history = History::default();
        for_each_row(results(reply)?.ok_or(Code::TessieUnavailable)?, |row| history.add(row))?;
        check_row_limit(&history.drives)?;
        Ok(history)
    })
}

/// The driving since the last charge as one drive, without the parked drain. It is only one more
/// sample, so a 400, a 404 or an unusable 2xx gives `None`. A denial or an outage is still an error.
pub fn since_charge(vin: &Vin) -> Read<Option<Drive>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Consumption {
        last_charge_at: Loose<f64>,
        distance_driven: Loose<f64>,
        energy_used_by_driving: Loose<f64>,
    }
    let drive = |body: Consumption| {
        Some(Drive {
            started_at: seconds(body.last_charge_at)?,
            distance: Km::from_miles(body.distance_driven.get()?),
            energy: Kwh(body.energy_used_by_driving.get()?),
            duration: None,
            outside: None,
        })
    };
    Read::new(url(&format!("{vin}/consumption_since_charge"), &[]), move |reply| {
        match reply.status {
            200..300 => Ok(reply.object().and_then(drive)),
            400 | 404 => Ok(None),
            _ => Err(Code::TessieUnavailable),
        }
    })
}
