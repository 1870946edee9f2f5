//! What a trip asks of the battery.

use std::ops::RangeInclusive;

use crate::curve;
use crate::error::{Error, within};
use crate::margin::{Allowances, margin};
use crate::measurements::Measurements;
use crate::trip::{Trip, priced_km, total_distance};
use crate::units::{Km, Kwh, Percent};

const RESERVE_PERCENT: RangeInclusive<f64> = 0.0..=99.0;
/// Far above floating-point error at these magnitudes, and far below anything measurable.
pub(crate) const ROUNDING_SLACK: f64 = 1e-7;

/// What a trip asks of the battery.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// # let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
/// # let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
/// # let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
/// let demand = car.demand(&trip, allowances)?;
/// assert_eq!(format!("{:.0} is {:.0}", demand.energy, demand.trip), "72 kWh is 72%");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Demand {
    /// The sum of the legs.
    pub distance: Km,
    /// What the trip's speed and temperature cost relative to the history's.
    pub model_factor: f64,
    /// The margin: `max(1 + a, model_factor × (1 + a ÷ 2))`, where `a` is `cold + highway`.
    pub multiplier: f64,
    /// Whether speed and cold raised the margin above `1 + a`.
    pub is_hard: bool,
    /// Distance × consumption × `multiplier`, without the reserve. A leg under 50 km counts as up to
    /// 2 km longer here, for what starting up costs.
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
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
    /// let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
    /// let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
    /// assert_eq!(car.demand(&trip, allowances)?.required, 82);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn demand(&self, trip: &Trip, allowances: Allowances) -> Result<Demand, Error> {
        let allowance = allowances.sum()?;
        let reserve = within(allowances.reserve.0, RESERVE_PERCENT, Error::InvalidReserve)?;
        let distance = total_distance(&trip.legs)?;
        let sensor_cold = trip
            .outside
            .map(|outside| curve::cold_cost(outside).ok_or(Error::InvalidTemperature))
            .transpose()?;

        let expected_cold = sensor_cold.map(|sensor| self.model.expected_cold(sensor));
        let model_factor = self.model.factor(&trip.legs, expected_cold);
        let multiplier = margin(allowance, model_factor);
        let energy = priced_km(&trip.legs) * self.consumption().0 * multiplier;
        let percent = energy / self.capacity().0 * 100.0;
        Ok(Demand {
            distance,
            model_factor,
            multiplier,
            is_hard: multiplier > 1.0 + allowance + ROUNDING_SLACK,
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
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
    /// # let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
    /// # let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
    /// let demand = car.demand(&trip, allowances)?;
    /// assert_eq!(demand.required, 82);
    /// assert_eq!(demand.shortfall(Percent(60.5)), 22);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn shortfall(&self, on_hand: Percent) -> u32 {
        round_up(f64::from(self.required) - finite_or_empty(on_hand))
    }

    /// The fewest charging stops when leaving with `start`, if each charges from the reserve to
    /// 100%. `start` is read as in [`shortfall`](Self::shortfall).
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
    /// # let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
    /// # let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
    /// let demand = car.demand(&trip, allowances)?;
    /// assert_eq!(demand.stops(Percent(100.0)), 0);
    /// assert_eq!(demand.stops(Percent(50.0)), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn stops(&self, start: Percent) -> u32 {
        let missing = self.trip.0 - (finite_or_empty(start) - self.reserve.0);
        stops_to_cover(missing, self.reserve.0)
    }
}

/// How many charges from the reserve to 100% it takes to make up `missing` points.
pub(crate) fn stops_to_cover(missing: f64, reserve: f64) -> u32 {
    round_up(missing / (100.0 - reserve))
}

fn finite_or_empty(charge: Percent) -> f64 {
    if charge.0.is_finite() { charge.0 } else { 0.0 }
}

/// Rounds up without letting rounding error add one. The cast saturates, so a negative is 0.
pub(crate) fn round_up(value: f64) -> u32 {
    (value - ROUNDING_SLACK).ceil() as u32
}
