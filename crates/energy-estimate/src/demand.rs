//! What a trip asks of the battery.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::curve;
use crate::error::{Error, within};
use crate::measurements::Measurements;
use crate::units::{Celsius, DISTANCE_KM, Km, Kwh, Percent};

const ALLOWANCE: RangeInclusive<f64> = 0.0..=5.0;
const RESERVE_PERCENT: RangeInclusive<f64> = 0.0..=99.0;
/// Far above floating-point error at these magnitudes, and far below anything measurable.
const ROUNDING_SLACK: f64 = 1e-7;

/// One stretch of a trip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Leg {
    /// Its length by road.
    pub distance: Km,
    /// Its driving time. Without one that gives 1–250 km/h, it is priced at the history's speed.
    pub duration: Option<Duration>,
}

/// The driving to forecast. A trip with no distance costs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trip {
    /// Its legs, in any order.
    pub legs: Vec<Leg>,
    /// The car's present reading. It may be a warm garage's, so the latest drives' temperature is
    /// used instead when that is colder. `None` leaves temperature out of the forecast.
    pub outside: Option<Celsius>,
}

/// The owner's margins. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Allowances {
    /// Extra energy for cold weather, as a fraction: 0.1 is 10%.
    pub cold: f64,
    /// Extra energy for fast roads, as a fraction.
    pub highway: f64,
    /// The charge to arrive with.
    pub reserve: Percent,
}

/// What a trip asks of the battery.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Demand {
    /// The sum of the legs.
    pub distance: Km,
    /// What the trip's speed and temperature cost relative to the history's.
    pub model_factor: f64,
    /// The larger of `1 + cold + highway` and `model_factor`, so that nothing is counted twice.
    pub multiplier: f64,
    /// Distance × consumption × `multiplier`, without the reserve.
    pub energy: Kwh,
    /// `energy` as a share of the capacity.
    pub trip: Percent,
    /// The charge to arrive with.
    pub reserve: Percent,
    /// `trip` plus `reserve` in whole percent, rounded up. It may pass 100.
    pub required: u32,
}

impl Measurements {
    /// Forecasts what `trip` asks of the battery.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidDistance`], [`Error::InvalidTemperature`], [`Error::InvalidAllowance`] or
    /// [`Error::InvalidReserve`] when that number is out of range or not finite.
    pub fn demand(&self, trip: &Trip, allowances: Allowances) -> Result<Demand, Error> {
        let cold = within(allowances.cold, ALLOWANCE, Error::InvalidAllowance)?;
        let highway = within(allowances.highway, ALLOWANCE, Error::InvalidAllowance)?;
        let reserve = within(allowances.reserve.0, RESERVE_PERCENT, Error::InvalidReserve)?;
        let distance = total_distance(&trip.legs)?;
        let sensor_cold = trip
            .outside
            .map(|outside| curve::cold(outside).ok_or(Error::InvalidTemperature))
            .transpose()?;

        let expected_cold = sensor_cold.map(|sensor| self.model.expected_cold(sensor));
        let model_factor = self.model.factor(&trip.legs, expected_cold);
        let multiplier = model_factor.max(1.0 + cold + highway);
        let energy = distance.0 * self.consumption().0 * multiplier;
        let percent = energy / self.capacity().0 * 100.0;
        Ok(Demand {
            distance,
            model_factor,
            multiplier,
            energy: Kwh(energy),
            trip: Percent(percent),
            reserve: Percent(reserve),
            required: round_up(percent + reserve),
        })
    }
}

impl Demand {
    /// The whole points by which `on_hand` falls short of [`required`](Self::required).
    ///
    /// `on_hand` may be negative, when earlier driving will use more than the battery holds.
    /// One that is not finite counts as an empty battery.
    pub fn shortfall(&self, on_hand: Percent) -> u32 {
        round_up(f64::from(self.required) - finite_or_empty(on_hand))
    }

    /// The fewest charging stops when leaving with `start`, if each charges from the reserve to
    /// 100%. `start` is read as in [`shortfall`](Self::shortfall).
    pub fn stops(&self, start: Percent) -> u32 {
        let missing = self.trip.0 - (finite_or_empty(start) - self.reserve.0);
        round_up(missing / (100.0 - self.reserve.0))
    }
}

/// The sum of the legs' distances, when it and each of them is in range.
pub(crate) fn total_distance(legs: &[Leg]) -> Result<Km, Error> {
    let mut total = 0.0;
    for leg in legs {
        total += within(leg.distance.0, DISTANCE_KM, Error::InvalidDistance)?;
    }
    within(total, 0.0..=DISTANCE_KM.end() + ROUNDING_SLACK, Error::InvalidDistance).map(Km)
}

fn finite_or_empty(charge: Percent) -> f64 {
    if charge.0.is_finite() { charge.0 } else { 0.0 }
}

/// Rounds up without letting rounding error add one. The cast saturates, so a negative is 0.
fn round_up(value: f64) -> u32 {
    (value - ROUNDING_SLACK).ceil() as u32
}
