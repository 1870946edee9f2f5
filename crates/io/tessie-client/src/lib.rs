//! The fixed Tessie GETs and their typed replies. All of them read Tessie's own stored data, so
//! none wakes a car. It never knows the store, another provider or any command.

mod history;
mod vehicle;

use charge_types::{Code, Timestamp};
use chrono::DateTime;
use gateway::Read;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use history::{History, capacities, drives, since_charge};
pub use vehicle::{inventory, location, sleep, state};

/// Where Tessie's API lives.
pub const BASE: &str = "https://api.tessie.com";

#[derive(Deserialize)]
struct Results<T> {
    results: Vec<T>,
}

fn read<Body: DeserializeOwned, T>(
    path: &str,
    query: &[(&str, &str)],
    understand: impl FnOnce(Body) -> Option<T> + 'static,
) -> Read<T> {
    let url = gateway::url(&format!("{BASE}/{path}"), query);
    Read::new(url, |reply| reply.ok().and_then(understand).ok_or(Code::TessieUnavailable))
}

/// Only the sections of a state count in milliseconds.
fn millis(value: &Value) -> Option<Timestamp> {
    DateTime::from_timestamp_millis(value.as_f64()? as i64)
}

fn seconds(value: &Value) -> Option<Timestamp> {
    DateTime::from_timestamp_millis((value.as_f64()? * 1000.0) as i64)
}
