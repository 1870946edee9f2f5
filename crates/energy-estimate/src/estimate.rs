//! A trip's demand set against the charge at departure.

use chrono::{DateTime, TimeDelta, Utc};

use crate::charge::ChargeState;
use crate::demand::Demand;
use crate::error::Error;
use crate::margin::Allowances;
use crate::measurements::Measurements;
use crate::timeline::{Expected, Snapshot, TimedLeg, Tour};
use crate::trip::{Leg, Trip};
use crate::units::{Km, Kwh, KwhPerKm, Percent};

const LATEST_DEPARTURE: TimeDelta = TimeDelta::days(14);
/// "Now" on the caller's clock may be slightly past on ours.
const EARLIEST_DEPARTURE: TimeDelta = TimeDelta::minutes(-5);

/// The whole forecast for one trip. It promises neither a charge nor a charger.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// # let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
/// # let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
/// # let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
/// # let charge = ChargeState {
/// #     level: Percent(40.0),
/// #     limit: Percent(80.0),
/// #     supply: Supply::Charging { power: Some(Kw(10.0)) },
/// #     fallback_power: None,
/// # };
/// let estimate = car.estimate(&trip, allowances, &charge, now)?;
/// assert_eq!((estimate.demand.required, estimate.stops), (82, 1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Estimate {
    /// See [`Measurements::capacity`].
    pub capacity: Kwh,
    /// See [`Measurements::consumption`].
    pub consumption: KwhPerKm,
    /// See [`Measurements::measured_at`].
    pub measured_at: DateTime<Utc>,
    /// What the trip asks of the battery.
    pub demand: Demand,
    /// The charge at departure, when it can be forecast.
    pub departure: Option<Percent>,
    /// The fewest charging stops, from the departure charge or else from the charge on hand.
    pub stops: u32,
}

/// Checks a departure time as [`Measurements::estimate`] does, before any data is fetched.
///
/// # Errors
///
/// [`Error::DepartureOutOfRange`] when it is over 14 days after `now` or over 5 minutes before it.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// assert_eq!(check_departure(now, now + TimeDelta::days(1)), Ok(()));
/// assert_eq!(check_departure(now, now + TimeDelta::days(15)), Err(Error::DepartureOutOfRange));
/// ```
pub fn check_departure(now: DateTime<Utc>, departure: DateTime<Utc>) -> Result<(), Error> {
    let in_range = (EARLIEST_DEPARTURE..=LATEST_DEPARTURE).contains(&(departure - now));
    if in_range { Ok(()) } else { Err(Error::DepartureOutOfRange) }
}

impl Measurements {
    /// Forecasts `trip` for a car that stays as in `charge` until `departure`. It is the
    /// [timeline](Self::timeline) of a one-day trip, summed up.
    ///
    /// # Errors
    ///
    /// Those of [`check_departure`] and [`Measurements::timeline`].
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
    /// let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
    /// let charge = ChargeState {
    ///     level: Percent(40.0),
    ///     limit: Percent(80.0),
    ///     supply: Supply::Charging { power: Some(Kw(10.0)) },
    ///     fallback_power: None,
    /// };
    /// let departure = now + TimeDelta::hours(2);
    /// let estimate = car.estimate(&trip, Allowances::default(), &charge, departure)?;
    /// assert_eq!(estimate.departure, Some(Percent(58.0)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn estimate(
        &self,
        trip: &Trip,
        allowances: Allowances,
        charge: &ChargeState,
        departure: DateTime<Utc>,
    ) -> Result<Estimate, Error> {
        check_departure(self.now, departure)?;
        let snapshot = Snapshot {
            limit: charge.limit,
            plug: charge.supply.into(),
            usual_rate: charge.fallback_power,
            outside: trip.outside,
            ..Snapshot::unplugged(self.now, charge.level)
        };
        // A trip with no legs still has a departure.
        let no_driving = [Leg { distance: Km(0.0), duration: None }];
        let legs = if trip.legs.is_empty() { &no_driving[..] } else { &trip.legs };
        let day = legs.iter().map(|&leg| TimedLeg { departs: departure, arrives: departure, leg });
        let tour = Tour { errands: Vec::new(), days: vec![day.collect()] };
        let timeline = self.timeline(&snapshot, &tour, allowances)?;
        Ok(Estimate {
            capacity: self.capacity(),
            consumption: self.consumption(),
            measured_at: self.measured_at(),
            demand: timeline.first_day,
            departure: timeline.expected.map(Expected::percent),
            stops: timeline.as_it_stands.stops,
        })
    }
}
