//! The charge that a parked car will have later.

use std::time::Duration;

use crate::charging::Pace;
use crate::error::{Error, within};
use crate::timeline::Plug;
use crate::units::{CAPACITY_KWH, CHARGE_PERCENT, Kw, Kwh, Percent};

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
    /// No cable.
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
    /// Charging goes up to the limit, and the last five points before 100 take an hour at least. A
    /// level above the limit stays as it is. A [timeline](crate::Measurements::timeline) also knows
    /// frost and what a parked car loses.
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
        let measured = if let Supply::Charging { power } = self.supply { power } else { None };
        let pace = Pace::of(measured, self.fallback_power, None, Kwh(capacity))?;
        let hours = wait.as_secs_f64() / 3600.0;
        Ok(match self.supply {
            Supply::Unplugged | Supply::Complete => Some(self.level),
            Supply::Unknown => None,
            Supply::Charging { .. } => {
                pace.map(|pace| Percent(pace.level_after(level, limit, hours)))
            }
        })
    }
}

impl From<Supply> for Plug {
    fn from(supply: Supply) -> Self {
        match supply {
            Supply::Unplugged => Self::Unplugged,
            Supply::Complete => Self::Complete,
            Supply::Charging { power } => Self::Charging { power },
            Supply::Unknown => Self::Waiting { until: None },
        }
    }
}
