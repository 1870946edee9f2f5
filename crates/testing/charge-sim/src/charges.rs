//! Tessie's list of past charges.

use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::{Car, LoggedCharge, PROSE, Spot};

/// The share of the charger's power that reaches the battery.
const EFFICIENCY: f64 = 0.92;
const HOURS: i64 = 3;

/// A car's charges, newest first.
pub(crate) fn list(car: &Car, now: Timestamp) -> Value {
    let rows: Vec<_> = match &car.charges {
        Some(charges) => charges.iter().rev().map(row).collect(),
        None => made_up(car, now).iter().map(row).collect(),
    };
    json!({ "results": rows })
}

/// For a car that logs none: a charge at home each night for a fortnight, on the charger that it has
/// now, and since then one at a friend's and one at a Supercharger.
fn made_up(car: &Car, now: Timestamp) -> Vec<LoggedCharge> {
    let charge = |days_ago: i64, km: f64, kw: f64| {
        let start = now - TimeDelta::days(days_ago);
        LoggedCharge {
            start,
            end: start + TimeDelta::hours(HOURS),
            at: Spot { km, ..Spot::default() },
            kwh: kw * EFFICIENCY * HOURS as f64,
            is_fast: kw > 22.0,
        }
    };
    let at_home = (3..15).map(|days_ago| charge(days_ago, 0.0, car.power_kw));
    [charge(1, 90.0, 25.0), charge(2, 40.0, 1.4)].into_iter().chain(at_home).collect()
}

fn row(charge: &LoggedCharge) -> Value {
    let (latitude, longitude) = charge.at.coordinates();
    json!({
        "id": charge.start.timestamp(),
        "started_at": charge.start.timestamp(),
        "ended_at": charge.end.timestamp(),
        "location": PROSE,
        "saved_location": charge.at.is_home().then_some("Home"),
        "latitude": latitude,
        "longitude": longitude,
        "is_supercharger": charge.is_fast,
        "energy_added": charge.kwh,
        "energy_used": charge.kwh / EFFICIENCY,
    })
}
