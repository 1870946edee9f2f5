//! Why there is no forecast.

use std::ops::RangeInclusive;

use crate::skipped::Skipped;

/// Why there is no forecast.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
/// # let capacities = [CapacitySample { at: now, capacity: Kwh(75.0) }];
/// let in_watt_hours = drive(40.0, 8000.0);
/// let error = Measurements::new(now, &[in_watt_hours], &capacities).unwrap_err();
/// assert!(matches!(error, Error::UnusableDrives(_)));
/// assert!(error.to_string().contains("in Wh, not kWh"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No capacity sample is both plausible and recent.
    #[error("no battery capacity of 2 to 500 kWh was measured in the last 90 days")]
    NoCapacity,
    /// The usable drives are too short to measure consumption.
    #[error("under 20 km of usable driving was recorded in the last 30 days")]
    TooLittleDriving,
    /// Too little driving was left after drives with wrong numbers were skipped.
    #[error("too few of the drives are usable; skipped {0}")]
    UnusableDrives(Skipped),
    /// The drives' total, or their typical drive, used less energy than any car does.
    #[error("the drives used under 0.05 kWh/km; check that their energy is logged, and in kWh")]
    ConsumptionTooLow,
    /// A consumption that was given as known is out of range.
    #[error(
        "the consumption must be 0.05 to 2 kWh/km; divide Wh/km by 1,000 and kWh/100 km by 100"
    )]
    InvalidConsumption,
    /// The departure is in the past or too far ahead.
    #[error("the departure must be between 5 minutes ago and 14 days from now")]
    DepartureOutOfRange,
    /// A leg's distance, or the trip's total, is out of range.
    #[error("a trip and each of its legs must be 0 to 100,000 km")]
    InvalidDistance,
    /// The trip's temperature is out of range.
    #[error("the outside temperature must be -90 to 90 °C")]
    InvalidTemperature,
    /// The cold or highway allowance is out of range.
    #[error("an allowance must be a fraction from 0 to 5")]
    InvalidAllowance,
    /// The reserve is out of range.
    #[error("the reserve must be 0 to 99%")]
    InvalidReserve,
    /// The charge level, its hidden part or the limit is out of range.
    #[error("the charge level and limit must be 0 to 100%, and the hidden part at most the level")]
    InvalidCharge,
    /// The charging power, measured or fallback, is out of range.
    #[error("the charging power must be 0 to 2,000 kW")]
    InvalidPower,
    /// A capacity that was given as known is out of range.
    #[error("the battery capacity must be 2 to 500 kWh")]
    InvalidCapacity,
    /// A parked loss that was given as known is out of range.
    #[error("the parked loss must be 0 to 400 points a day")]
    InvalidParkedLoss,
    /// A tour has nothing on its first day, and so no departure.
    #[error("the first day of a tour needs at least one leg")]
    NoLegs,
}

/// Gives `value` back when it is in `range`, which NaN never is.
pub(crate) fn within(value: f64, range: RangeInclusive<f64>, error: Error) -> Result<f64, Error> {
    if range.contains(&value) { Ok(value) } else { Err(error) }
}
