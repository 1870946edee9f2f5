//! A world of two straight roads, one at home and one overseas, and its Distance Matrix.
//! An address ends in its kilometre post, as in `Lake, km 160` or `Hotel overseas, km 5`.
//! One that starts with a speed, as in `95 km/h Lake, km 160`, sets the speed of the road to it.

use serde_json::{Value, json};

use crate::PROSE;
use crate::call::Call;

/// The home address.
pub const HOME: &str = "12 Birch Lane, km 0";
/// A drive's usual mean speed.
pub(crate) const SPEED_KMH: f64 = 80.0;

const HOME_LATITUDE: f64 = 36.160_472;
const HOME_LONGITUDE: f64 = -86.781_603;
const OVERSEAS_LONGITUDE: f64 = 14.437_811;
const KM_PER_DEGREE: f64 = 111.195;

/// A point on one of the roads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// The kilometre post.
    pub km: f64,
    /// Which road.
    pub overseas: bool,
}

impl Spot {
    /// Geocodes an address or coordinates.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        if let Some((name, km)) = text.rsplit_once("km ") {
            return Some(Self { km: km.trim().parse().ok()?, overseas: name.contains("overseas") });
        }
        let (latitude, longitude) = text.split_once(',')?;
        let (latitude, longitude): (f64, f64) = (latitude.parse().ok()?, longitude.parse().ok()?);
        Some(Self { km: (latitude - HOME_LATITUDE) * KM_PER_DEGREE, overseas: longitude > 0.0 })
    }

    pub(crate) fn coordinates(self) -> (f64, f64) {
        (
            HOME_LATITUDE + self.km / KM_PER_DEGREE,
            if self.overseas { OVERSEAS_LONGITUDE } else { HOME_LONGITUDE },
        )
    }

    /// Whether this is the home's saved place.
    pub fn is_home(self) -> bool {
        !self.overseas && self.km.abs() < 0.05
    }
}

pub(crate) fn answer(call: &Call) -> (u16, Value) {
    if call.query("key") != Some("onecli-managed") {
        return (200, json!({ "status": "REQUEST_DENIED", "error_message": PROSE, "rows": [] }));
    }
    let places = |name| call.query(name).unwrap_or_default().split('|').collect::<Vec<_>>();
    let (origins, destinations) = (places("origins"), places("destinations"));
    let row = |origin: &&str| json!({ "elements": destinations.iter().map(|to| element(origin, to)).collect::<Vec<_>>() });
    let rows: Vec<_> = origins.iter().map(row).collect();
    (
        200,
        json!({ "status": "OK", "origin_addresses": origins, "destination_addresses": destinations, "rows": rows }),
    )
}

fn element(origin: &str, destination: &str) -> Value {
    let Some((from, to)) = Spot::parse(origin).zip(Spot::parse(destination)) else {
        return json!({ "status": "NOT_FOUND" });
    };
    if from.overseas != to.overseas {
        return json!({ "status": "ZERO_RESULTS" });
    }
    let km = (from.km - to.km).abs();
    let speed = |address: &str| address.split_once(" km/h ")?.0.parse::<f64>().ok();
    let kmh = speed(destination).or(speed(origin)).unwrap_or(SPEED_KMH);
    json!({
        "status": "OK",
        "distance": { "value": (km * 1000.0).round() as u64, "text": format!("{:.0} mi", km / 1.609_344) },
        "duration": { "value": (km / kmh * 3600.0).round() as u64, "text": PROSE },
    })
}
