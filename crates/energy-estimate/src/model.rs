//! A car's measured consumption, and how a trip's speed and temperature scale it.

use chrono::{DateTime, Utc};

use crate::curve;
use crate::drive::Sample;
use crate::stats::{cap_weights, weighted_mean};
use crate::trip::Leg;

/// With temperatures the curve follows the weather, so a longer memory can average out noise.
const HALF_LIFE_DAYS: f64 = 14.0;
/// Without them, only the latest drives show the weather.
const HALF_LIFE_DAYS_WITHOUT_TEMPERATURES: f64 = 7.0;
/// How fast a drive's temperature stops telling us about today's.
const WEATHER_HALF_LIFE_DAYS: f64 = 2.0;

/// What a history says, with its conditions averaged under the same weights as its consumption.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    pub(crate) kwh_per_km: f64,
    pub(crate) newest: DateTime<Utc>,
    speed_cost: Option<f64>,
    cold_cost: Option<f64>,
    recent_cold_cost: Option<f64>,
}

impl Model {
    /// A consumption whose speed and temperature are unknown, so that every trip's factor is 1.
    pub(crate) fn known(kwh_per_km: f64, now: DateTime<Utc>) -> Self {
        Self { kwh_per_km, newest: now, speed_cost: None, cold_cost: None, recent_cold_cost: None }
    }

    /// `None` when there are no samples.
    pub(crate) fn fit(samples: &[Sample]) -> Option<Self> {
        let newest = samples.iter().map(|sample| sample.at).max()?;
        let weight = |sample: &Sample, half_life_days: f64| {
            let age_days = (newest.timestamp() - sample.at.timestamp()) as f64 / 86_400.0;
            sample.km * (-age_days / half_life_days).exp2()
        };
        let recent_cold_cost = weighted_mean(
            samples.iter().filter_map(|s| Some((s.cold_cost?, weight(s, WEATHER_HALF_LIFE_DAYS)))),
        );
        let with_temperature = samples.iter().filter(|sample| sample.cold_cost.is_some()).count();
        let half_life_days = if with_temperature * 2 > samples.len() {
            HALF_LIFE_DAYS
        } else {
            HALF_LIFE_DAYS_WITHOUT_TEMPERATURES
        };
        let mut weights: Vec<f64> = samples.iter().map(|s| weight(s, half_life_days)).collect();
        cap_weights(&mut weights);
        let mean = |field: fn(&Sample) -> Option<f64>| {
            weighted_mean(samples.iter().zip(&weights).filter_map(|(s, &w)| Some((field(s)?, w))))
        };
        Some(Self {
            kwh_per_km: mean(|sample| Some(sample.kwh_per_km))?,
            newest,
            speed_cost: mean(|sample| sample.speed_cost),
            cold_cost: mean(|sample| sample.cold_cost),
            recent_cold_cost,
        })
    }

    /// The cold to expect from a parked car's reading. A garage or the sun can only make the
    /// sensor read warm, so the latest drives overrule it when they were colder.
    pub(crate) fn expected_cold(&self, sensor_cold: f64) -> f64 {
        self.recent_cold_cost.map_or(sensor_cold, |recent| recent.max(sensor_cold))
    }

    /// The legs' consumption relative to the history's. Each leg is priced at its own speed, as
    /// each drive of the history was, and whatever either side does not know counts as 1.
    pub(crate) fn factor(&self, legs: &[Leg], cold_cost: Option<f64>) -> f64 {
        let for_speed = weighted_mean(legs.iter().map(|leg| {
            (
                relative(curve::speed_cost(leg.distance, leg.duration), self.speed_cost),
                leg.priced_km(),
            )
        }));
        for_speed.unwrap_or(1.0) * relative(cold_cost, self.cold_cost)
    }
}

fn relative(trip: Option<f64>, history: Option<f64>) -> f64 {
    trip.zip(history).map_or(1.0, |(trip, history)| trip / history)
}
