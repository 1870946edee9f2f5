//! The charge that a parked car will have later.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::error::{Error, within};
use crate::units::{CAPACITY_KWH, Kw, Kwh, Percent};

/// The assumed share of measured input power that reaches the battery.
const CHARGING_EFFICIENCY: f64 = 0.90;
const CHARGE_PERCENT: RangeInclusive<f64> = 0.0..=100.0;
const POWER_KW: RangeInclusive<f64> = 0.0..=2000.0;

/// What the charge port is doing.
///
/// ```
/// # use energy_estimate::*;
/// # let charge = ChargeState {
/// #     level: Percent(40.0),
/// #     limit: Percent(80.0),
/// #     supply: Supply::Charging { power: Some(Kw(10.0)) },
/// #     fallback_power: None,
/// # };
/// let stopped = ChargeState { supply: Supply::Unknown, ..charge };
/// assert_eq!(stopped.after(std::time::Duration::from_secs(3600), Kwh(100.0))?, None);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Supply {
    /// No cable: the charge stays as it is.
    Unplugged,
    /// Charging has finished: the charge stays as it is.
    Complete,
    /// Charging, or starting to.
    Charging {
        /// Measured at the input, so 10% is taken off for losses. With `None` or zero, the
        /// [fallback](ChargeState::fallback_power) is used.
        power: Option<Kw>,
    },
    /// Anything else, such as stopped or without power: there is no forecast.
    Unknown,
}

/// A parked car's battery and charger.
///
/// ```
/// # use energy_estimate::*;
/// let charge = ChargeState {
///     level: Percent(40.0),
///     limit: Percent(80.0),
///     supply: Supply::Charging { power: Some(Kw(10.0)) },
///     fallback_power: None,
/// };
/// let overnight = std::time::Duration::from_secs(10 * 3600);
/// assert_eq!(charge.after(overnight, Kwh(100.0))?, Some(charge.limit));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChargeState {
    /// The charge on hand.
    pub level: Percent,
    /// Where charging stops.
    pub limit: Percent,
    /// What the charge port is doing.
    pub supply: Supply,
    /// The rate into the battery, with no loss taken off, for a charging car that measures none.
    pub fallback_power: Option<Kw>,
}

impl ChargeState {
    /// The charge after `wait`, or `None` when the supply or its power is unknown.
    ///
    /// Charging is at constant power up to the limit. A level above the limit stays as it is.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidCharge`], [`Error::InvalidPower`] or [`Error::InvalidCapacity`] when that
    /// number is out of range or not finite.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let charge = ChargeState {
    /// #     level: Percent(40.0),
    /// #     limit: Percent(80.0),
    /// #     supply: Supply::Charging { power: Some(Kw(10.0)) },
    /// #     fallback_power: None,
    /// # };
    /// // From 40% at 10 kW, of which 9 kW reach the battery.
    /// let two_hours = std::time::Duration::from_secs(2 * 3600);
    /// assert_eq!(charge.after(two_hours, Kwh(100.0))?, Some(Percent(58.0)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn after(&self, wait: Duration, capacity: Kwh) -> Result<Option<Percent>, Error> {
        let level = within(self.level.0, CHARGE_PERCENT, Error::InvalidCharge)?;
        let limit = within(self.limit.0, CHARGE_PERCENT, Error::InvalidCharge)?;
        let capacity = within(capacity.0, CAPACITY_KWH, Error::InvalidCapacity)?;
        let fallback = positive(self.fallback_power)?;
        Ok(match self.supply {
            Supply::Unplugged | Supply::Complete => Some(self.level),
            Supply::Unknown => None,
            Supply::Charging { power } => {
                positive(power)?.map(|kw| kw * CHARGING_EFFICIENCY).or(fallback).map(|kw| {
                    let gained = kw * wait.as_secs_f64() / 3600.0 / capacity * 100.0;
                    Percent((level + gained).min(limit).max(level))
                })
            }
        })
    }
}

fn positive(power: Option<Kw>) -> Result<Option<f64>, Error> {
    let kw = power.map(|kw| within(kw.0, POWER_KW, Error::InvalidPower)).transpose()?;
    Ok(kw.filter(|&kw| kw > 0.0))
}
