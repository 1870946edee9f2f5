//! How a battery fills. The timeline and [`ChargeState::after`](crate::ChargeState::after) both
//! charge this way.

use std::ops::RangeInclusive;

use crate::error::{Error, within};
use crate::units::{Celsius, Kw, Kwh};

/// The share of the power at the charge port that reaches the battery.
const EFFICIENCY: f64 = 0.90;
/// What keeping the battery warm takes from the charger below 0 °C.
const HEATING_KW: f64 = 0.5;
/// From this displayed charge on, the car takes its time whatever the charger can give.
pub(crate) const TAPER_FROM: f64 = 95.0;
const TAPER_POINTS_PER_HOUR: f64 = 5.0;
const POWER_KW: RangeInclusive<f64> = 0.0..=2000.0;

/// How fast a battery fills, in points of displayed charge an hour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace(f64);

impl Pace {
    /// From the power `measured` at the port, or else from a `rate` into the battery. `None` when
    /// neither is above zero.
    pub(crate) fn of(
        measured: Option<Kw>,
        rate: Option<Kw>,
        outside: Option<Celsius>,
        capacity: Kwh,
    ) -> Result<Option<Self>, Error> {
        let kw = positive(measured)?.map(|kw| kw * EFFICIENCY).or(positive(rate)?);
        let heating = if outside.is_some_and(|outside| outside.0 < 0.0) { HEATING_KW } else { 0.0 };
        Ok(kw.map(|kw| Self((kw - heating).max(0.0) * 100.0 / capacity.0)))
    }

    fn tapered(self) -> f64 {
        self.0.min(TAPER_POINTS_PER_HOUR)
    }

    /// The charge after `hours`. One that is above the limit already stays as it is.
    pub(crate) fn level_after(self, level: f64, limit: f64, hours: f64) -> f64 {
        let at_full_pace = self.hours_between(level, TAPER_FROM).min(hours);
        let gained = self.0 * at_full_pace + self.tapered() * (hours - at_full_pace);
        (level + gained).min(limit).max(level)
    }

    /// How long it takes from one charge to another, which is for ever with no power to spare.
    pub(crate) fn hours_between(self, from: f64, to: f64) -> f64 {
        let hours = |points: f64, pace: f64| if points > 0.0 { points / pace } else { 0.0 };
        hours(to.min(TAPER_FROM) - from, self.0) + hours(to - from.max(TAPER_FROM), self.tapered())
    }
}

fn positive(power: Option<Kw>) -> Result<Option<f64>, Error> {
    let kw = power.map(|kw| within(kw.0, POWER_KW, Error::InvalidPower)).transpose()?;
    Ok(kw.filter(|&kw| kw > 0.0))
}
