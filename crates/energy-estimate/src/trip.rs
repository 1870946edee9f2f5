//! The driving to forecast.

use std::time::Duration;

use crate::curve;
use crate::error::{Error, within};
use crate::units::{Celsius, DISTANCE_KM, KM_SLACK, Km};

/// One stretch of a trip.
///
/// ```
/// # use energy_estimate::*;
/// use std::time::Duration;
///
/// let leg = Leg { distance: Km(140.0), duration: Some(Duration::from_secs(90 * 60)) };
/// assert_eq!(leg.distance.to_string(), "140 km");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Leg {
    /// Its length by road.
    pub distance: Km,
    /// Its driving time. Without one that gives 1–250 km/h, it is priced at the history's speed.
    pub duration: Option<Duration>,
}

impl Leg {
    pub(crate) fn priced_km(&self) -> f64 {
        curve::with_start_up(self.distance)
    }
}

/// The legs' distance with what starting each of them costs.
pub(crate) fn priced_km(legs: &[Leg]) -> f64 {
    legs.iter().fold(0.0, |sum, leg| sum + leg.priced_km())
}

/// The driving to forecast. A trip with no distance costs nothing.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// # let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
/// let one_way = Leg { distance: Km(140.0), duration: None };
/// let trip = Trip { legs: vec![one_way, one_way], outside: Some(Celsius(4.0)) };
/// assert_eq!(car.demand(&trip, Allowances::default())?.distance, Km(280.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trip {
    /// Its legs, in any order.
    pub legs: Vec<Leg>,
    /// The car's present reading. It may be a warm garage's, so the latest drives' temperature is
    /// used instead when that is colder. `None` leaves temperature out of the forecast.
    pub outside: Option<Celsius>,
}

/// The sum of the legs' distances, when it and each of them is in range.
pub(crate) fn total_distance(legs: &[Leg]) -> Result<Km, Error> {
    let mut total = 0.0;
    for leg in legs {
        total += within(leg.distance.0, DISTANCE_KM, Error::InvalidDistance)?;
    }
    within(total, 0.0..=DISTANCE_KM.end() + KM_SLACK, Error::InvalidDistance).map(Km)
}
