//! The owner's allowances, and the margin that they put on a trip.

use std::ops::RangeInclusive;

use crate::error::{Error, within};
use crate::units::Percent;

const ALLOWANCE: RangeInclusive<f64> = 0.0..=5.0;
/// The share of the allowances that a hard trip keeps on top of its model factor. The rest was
/// meant for speed and cold, which that factor has already priced.
const KEPT_ON_A_HARD_TRIP: f64 = 0.5;

/// What the owner adds to a forecast for safety. The default is nothing.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// # let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
/// # let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
/// let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
/// assert_eq!(car.demand(&trip, allowances)?.multiplier, 1.2);
/// # Ok::<(), Error>(())
/// ```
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

impl Allowances {
    /// `cold + highway`, when each is in range.
    pub(crate) fn sum(self) -> Result<f64, Error> {
        let cold = within(self.cold, ALLOWANCE, Error::InvalidAllowance)?;
        let highway = within(self.highway, ALLOWANCE, Error::InvalidAllowance)?;
        Ok(cold + highway)
    }
}

/// What a trip's energy at the car's usual consumption is multiplied by.
pub(crate) fn margin(allowance: f64, model_factor: f64) -> f64 {
    f64::max(1.0 + allowance, model_factor * (1.0 + allowance * KEPT_ON_A_HARD_TRIP))
}

/// The least allowance whose [`margin`] reaches `needed_margin`.
pub(crate) fn least_allowance(needed_margin: f64, model_factor: f64) -> f64 {
    let as_ordinary_trip = needed_margin - 1.0;
    let as_hard_trip = (needed_margin / model_factor - 1.0) / KEPT_ON_A_HARD_TRIP;
    as_ordinary_trip.min(as_hard_trip).max(0.0)
}
