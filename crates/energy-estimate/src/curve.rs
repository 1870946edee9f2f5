//! How starting up, speed and cold change consumption.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::units::{Celsius, Km, OUTSIDE_CELSIUS};

const TOWN_KMH: f64 = 50.0;
const MOTORWAY_KMH: f64 = 110.0;
/// What the motorway costs over town. It is fixed because a month of drives is too noisy to fit it.
const MOTORWAY_COST: f64 = 0.30;
/// The curve is not extrapolated past this mean speed.
const FASTEST_KMH: f64 = 130.0;
/// A mean speed outside these bounds comes from a wrong duration.
const CREDIBLE_KMH: RangeInclusive<f64> = 1.0..=250.0;

const MILD_CELSIUS: f64 = 15.0;
const COST_PER_DEGREE: f64 = 0.01;

/// Waking the car and bringing it to temperature costs about this much driving.
const START_UP_KM: f64 = 2.0;
/// The cost fades out towards this length, from which a row may be several drives in one.
const START_UP_FADES_BY_KM: f64 = 50.0;

/// The kilometres that a drive counts as. Without this, a history of short drives would make a
/// long one look much dearer than it is.
pub(crate) fn with_start_up(Km(km): Km) -> f64 {
    if km > 0.0 { km + START_UP_KM * (1.0 - km / START_UP_FADES_BY_KM).max(0.0) } else { 0.0 }
}

/// Consumption relative to town driving, from air drag. `None` when the speed is unknown.
pub(crate) fn speed_cost(distance: Km, duration: Option<Duration>) -> Option<f64> {
    let kmh = distance.0 * 3600.0 / duration?.as_secs_f64();
    CREDIBLE_KMH.contains(&kmh).then(|| {
        let above_town = |kmh: f64| kmh.powi(2) - TOWN_KMH.powi(2);
        1.0 + MOTORWAY_COST * above_town(kmh.clamp(TOWN_KMH, FASTEST_KMH))
            / above_town(MOTORWAY_KMH)
    })
}

/// Consumption relative to a mild day. `None` when the temperature is not credible.
pub(crate) fn cold_cost(outside: Celsius) -> Option<f64> {
    OUTSIDE_CELSIUS
        .contains(&outside.0)
        .then(|| 1.0 + COST_PER_DEGREE * (MILD_CELSIUS - outside.0).max(0.0))
}
