//! Tessie's list of past charges. The simulated cars do not log theirs, so this is a made-up
//! fortnight on the charger that the car has now.

use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::{Car, PROSE, Spot};

/// The share of the charger's power that reaches the battery.
const EFFICIENCY: f64 = 0.92;
const HOURS: i64 = 3;

/// A charge at home each night, newest first, after one at a Supercharger and one at a friend's.
pub(crate) fn list(car: &Car, now: Timestamp) -> Value {
    let row = |days_ago: i64, km: f64, kw: f64| {
        let (start, spot) = (now - TimeDelta::days(days_ago), Spot { km, ..Spot::default() });
        let (latitude, longitude) = spot.coordinates();
        json!({
            "id": days_ago,
            "started_at": start.timestamp(),
            "ended_at": (start + TimeDelta::hours(HOURS)).timestamp(),
            "location": PROSE,
            "saved_location": spot.is_home().then_some("Home"),
            "latitude": latitude,
            "longitude": longitude,
            "is_supercharger": kw > 22.0,
            "energy_added": kw * EFFICIENCY * HOURS as f64,
            "energy_used": kw * HOURS as f64,
        })
    };
    let at_home = (3..15).map(|days_ago| row(days_ago, 0.0, car.power_kw));
    let rows = [row(1, 90.0, 25.0), row(2, 40.0, 1.4)].into_iter().chain(at_home);
    json!({ "results": rows.collect::<Vec<_>>() })
}
