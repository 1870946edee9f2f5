//! A car's measured consumption, and how a trip's speed and temperature scale it.

use chrono::{DateTime, Utc};

use crate::curve;
use crate::demand::Leg;
use crate::history::Sample;
use crate::stats::weighted_mean;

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
    drag: Option<f64>,
    cold: Option<f64>,
    recent_cold: Option<f64>,
}

impl Model {
    /// `None` when there are no samples.
    pub(crate) fn fit(samples: &[Sample]) -> Option<Self> {
        let newest = samples.iter().map(|sample| sample.at).max()?;
        let weight = |sample: &Sample, half_life_days: f64| {
            let age_days = (newest.timestamp() - sample.at.timestamp()) as f64 / 86_400.0;
            sample.km * (-age_days / half_life_days).exp2()
        };
        let recent_cold = weighted_mean(
            samples.iter().filter_map(|s| Some((s.cold?, weight(s, WEATHER_HALF_LIFE_DAYS)))),
        );
        let with_temperature = samples.iter().filter(|sample| sample.cold.is_some()).count();
        let half_life_days = if with_temperature * 2 > samples.len() {
            HALF_LIFE_DAYS
        } else {
            HALF_LIFE_DAYS_WITHOUT_TEMPERATURES
        };
        let weights: Vec<f64> = samples.iter().map(|s| weight(s, half_life_days)).collect();
        let mean = |field: fn(&Sample) -> Option<f64>| {
            weighted_mean(samples.iter().zip(&weights).filter_map(|(s, &w)| Some((field(s)?, w))))
        };
        Some(Self {
            kwh_per_km: mean(|sample| Some(sample.kwh_per_km))?,
            newest,
            drag: mean(|sample| sample.drag),
            cold: mean(|sample| sample.cold),
            recent_cold,
        })
    }

    /// The cold to expect from a parked car's reading. A garage or the sun can only make the
    /// sensor read warm, so the latest drives overrule it when they were colder.
    pub(crate) fn expected_cold(&self, sensor_cold: f64) -> f64 {
        self.recent_cold.map_or(sensor_cold, |recent| recent.max(sensor_cold))
    }

    /// The legs' consumption relative to the history's. Each leg is priced at its own speed, as
    /// each drive of the history was, and whatever either side does not know counts as 1.
    pub(crate) fn factor(&self, legs: &[Leg], cold: Option<f64>) -> f64 {
        let for_speed = weighted_mean(legs.iter().map(|leg| {
            (relative(curve::drag(leg.distance, leg.duration), self.drag), leg.distance.0)
        }));
        for_speed.unwrap_or(1.0) * relative(cold, self.cold)
    }
}

fn relative(trip: Option<f64>, history: Option<f64>) -> f64 {
    trip.zip(history).map_or(1.0, |(trip, history)| trip / history)
}
