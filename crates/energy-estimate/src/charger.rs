//! A charger's real power, from a car that reports only whole kilowatts.

use crate::units::Kw;

/// A reading below this is a sensor's noise on an idle port. The lowest mains voltage is 100 V.
const LEAST_VOLTS: f64 = 50.0;

/// What a car reports about the charger that it is plugged into.
///
/// ```
/// # use energy_estimate::*;
/// let socket = ChargerReading {
///     rounded_power: Kw(1.0),
///     volts: Some(120.0),
///     amps: Some(12.0),
///     phases: Some(1),
/// };
/// let supply = Supply::Charging { power: Some(socket.power()) };
/// assert_eq!(supply, Supply::Charging { power: Some(Kw(1.44)) });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChargerReading {
    /// The input power, rounded to whole kilowatts.
    pub rounded_power: Kw,
    /// The voltage of one phase.
    pub volts: Option<f64>,
    /// The current in one phase.
    pub amps: Option<f64>,
    /// The number of phases. Some cars report three as 2, so any number above 1 allows up to three.
    pub phases: Option<u8>,
}

impl ChargerReading {
    /// Volts × amps × phases when that rounds to the reported power, and otherwise the reported power.
    ///
    /// The rounding matters on a household socket, where 1.44 kW is reported as 1. When several
    /// numbers of phases would fit, the fewest is taken, so that the charge is never overstated.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// let fast_charger = ChargerReading { rounded_power: Kw(150.0), ..Default::default() };
    /// assert_eq!(fast_charger.power(), Kw(150.0));
    /// ```
    pub fn power(&self) -> Kw {
        let (Some(volts), Some(amps)) = (self.volts, self.amps) else {
            return self.rounded_power;
        };
        let most_phases = if self.phases.is_some_and(|phases| phases > 1) { 3 } else { 1 };
        let is_flowing = volts >= LEAST_VOLTS && amps > 0.0;
        (1..=most_phases)
            .map(|phases| volts * amps * f64::from(phases) / 1000.0)
            .find(|kw| is_flowing && kw.round() == self.rounded_power.0)
            .map_or(self.rounded_power, Kw)
    }
}
