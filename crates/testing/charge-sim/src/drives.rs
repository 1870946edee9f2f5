//! Tessie's list of past drives. Every evening poll reads a month of it, so a row is put into JSON
//! only once.

use std::sync::OnceLock;

use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::json;

use crate::{LoggedDrive, PROSE};

const KM_PER_MILE: f64 = 1.609_344;

#[derive(Clone, Debug)]
pub(crate) struct HistoryRow {
    drive: LoggedDrive,
    in_miles: OnceLock<String>,
}

impl HistoryRow {
    pub(crate) fn new(drive: LoggedDrive) -> Self {
        Self { drive, in_miles: OnceLock::new() }
    }

    pub(crate) fn move_back(&mut self, by: TimeDelta) {
        let LoggedDrive { start, end, .. } = self.drive;
        *self = Self::new(LoggedDrive { start: start - by, end: end - by, ..self.drive });
    }

    fn json(&self, km_per_unit: f64) -> String {
        let drive = &self.drive;
        let row = json!({
            "id": drive.start.timestamp(),
            "started_at": drive.start.timestamp(),
            "ended_at": drive.end.timestamp(),
            "starting_location": PROSE,
            "ending_saved_location": drive.ends_at_home.then_some("Home"),
            "average_outside_temperature": drive.outside,
            "rated_range_used": drive.kwh / 0.32,
            "odometer_distance": drive.km / km_per_unit,
            "energy_used": drive.kwh,
            "starting_battery": drive.levels.map(|[start, _]| start),
            "ending_battery": drive.levels.map(|[_, end]| end),
        });
        row.to_string()
    }
}

/// The body that lists the drives which began in a span, newest first.
pub(crate) fn list(
    history: &[HistoryRow],
    in_range: impl Fn(Timestamp) -> bool,
    in_km: bool,
) -> String {
    let mut body = String::from(r#"{"results":["#);
    for (index, row) in history.iter().rev().filter(|row| in_range(row.drive.start)).enumerate() {
        if index > 0 {
            body.push(',');
        }
        if in_km {
            body += &row.json(1.0);
        } else {
            body += row.in_miles.get_or_init(|| row.json(KM_PER_MILE));
        }
    }
    body + "]}"
}
