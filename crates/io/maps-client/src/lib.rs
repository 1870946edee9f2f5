//! The one fixed GET to Google's Distance Matrix: the length and duration of the drive between two
//! places. It never knows the store, another provider, any command or the real API key.

use std::time::Duration;

use charge_types::{Code, Place, Road};
use gateway::{Loose, Read};
use serde::Deserialize;

const MATRIX: &str = "https://maps.googleapis.com/maps/api/distancematrix/json";

#[derive(Deserialize)]
struct Matrix {
    status: String,
    /// Exactly one row of one element: more would mean that a place was split.
    rows: [Row; 1],
}

#[derive(Deserialize)]
struct Row {
    elements: [Element; 1],
}

#[derive(Deserialize)]
struct Element {
    status: String,
    distance: Option<Measure>,
    #[serde(default)]
    duration: Loose<Measure>,
}

#[derive(Deserialize)]
struct Measure {
    value: f64,
}

/// The road from one place to another, for one billed element. `None` for a place that Maps would
/// read as several, which no escaping prevents.
pub fn road(origin: &Place, destination: &Place) -> Option<Read<Road>> {
    let is_single = |place: &Place| {
        !place.as_str().contains('|') && !place.as_str().trim_start().starts_with("enc:")
    };
    // No `departure_time`: it moves the request to a dearer tariff.
    let query = [
        ("origins", origin.as_str()),
        ("destinations", destination.as_str()),
        ("mode", "driving"),
        ("key", "onecli-managed"),
    ];
    (is_single(origin) && is_single(destination)).then(|| {
        Read::new(gateway::url(MATRIX, &query), |reply| {
            reply.ok().and_then(understand).ok_or(Code::MapsUnavailable)
        })
    })
}

/// Failures arrive as HTTP 200, so both statuses decide.
fn understand(Matrix { status, rows: [Row { elements: [element] }] }: Matrix) -> Option<Road> {
    match (status.as_str(), element.status.as_str()) {
        ("OK", "OK") => Some(Road::Found {
            km: Some(element.distance?.value / 1000.0).filter(|km| *km >= 0.0)?,
            duration: element
                .duration
                .get()
                .and_then(|seconds| Duration::try_from_secs_f64(seconds.value).ok()),
        }),
        ("OK", "ZERO_RESULTS" | "MAX_ROUTE_LENGTH_EXCEEDED") => Some(Road::Impassable),
        ("OK", "NOT_FOUND") => Some(Road::PlaceUnknown),
        _ => None,
    }
}
