//! The one fixed GET to Google's Distance Matrix: the length and duration of the drive between two
//! places. It never knows the store, another provider, any command or the real API key.

use std::time::Duration;

use charge_types::{Code, Place, Road};
use gateway::{List, Loose, Read, Reply};
use serde::Deserialize;

const MATRIX: &str = "https://maps.googleapis.com/maps/api/distancematrix/json";

#[derive(Deserialize)]
struct Matrix<'a> {
    status: Loose<String>,
    #[serde(borrow)]
    rows: Option<List<'a>>,
}

#[derive(Deserialize)]
struct Row<'a> {
    #[serde(borrow)]
    elements: List<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Element {
    status: Loose<String>,
    distance: Loose<Measure>,
    duration: Loose<Measure>,
}

#[derive(Deserialize)]
struct Measure {
    value: Loose<f64>,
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
        .named("distancematrix")
        .tried_again_if(says_try_later)
    })
}

fn says_try_later(reply: &Reply) -> bool {
    reply.ok().is_some_and(|Matrix { status, .. }| {
        matches!(status.text(), Some("UNKNOWN_ERROR" | "OVER_QUERY_LIMIT"))
    })
}

/// Failures arrive as HTTP 200, so both statuses decide.
fn understand(Matrix { status, rows }: Matrix<'_>) -> Option<Road> {
    // More than one row or element would mean that a place was split.
    let row: Row<'_> = rows?.only()?.read().get()?;
    let element: Element = row.elements.only()?.read().get()?;
    let value = |measure: Loose<Measure>| measure.get()?.value.get();
    match (status.text()?, element.status.text()?) {
        ("OK", "OK") => Some(Road::Found {
            km: Some(value(element.distance)? / 1000.0).filter(|km| *km >= 0.0)?,
            duration: value(element.duration)
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
        }),
        ("OK", "ZERO_RESULTS" | "MAX_ROUTE_LENGTH_EXCEEDED") => Some(Road::Impassable),
        ("OK", "NOT_FOUND") => Some(Road::PlaceUnknown),
        _ => None,
    }
}
