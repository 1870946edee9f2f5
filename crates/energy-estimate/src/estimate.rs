//! A trip's demand set against the charge at departure.

use chrono::{DateTime, TimeDelta, Utc};

use crate::charge::ChargeState;
use crate::demand::{Allowances, Demand, Trip};
use crate::error::Error;
use crate::measurements::Measurements;
use crate::units::{Kwh, KwhPerKm, Percent};

const LATEST_DEPARTURE: TimeDelta = TimeDelta::days(14);
/// "Now" on the caller's clock may be slightly past on ours.
const EARLIEST_DEPARTURE: TimeDelta = TimeDelta::minutes(-5);

/// The whole forecast for one trip. It promises neither a charge nor a charger.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
pub fn check_departure(now: DateTime<Utc>, departure: DateTime<Utc>) -> Result<(), Error> {
    let in_range = (EARLIEST_DEPARTURE..=LATEST_DEPARTURE).contains(&(departure - now));
    if in_range { Ok(()) } else { Err(Error::DepartureOutOfRange) }
}

impl Measurements {
    /// Forecasts `trip` for a car that stays as in `charge` until `departure`.
    ///
    /// # Errors
    ///
    /// Those of [`check_departure`], [`Measurements::demand`] and [`ChargeState::after`].
    pub fn estimate(
        &self,
        trip: &Trip,
        allowances: Allowances,
        charge: &ChargeState,
        departure: DateTime<Utc>,
    ) -> Result<Estimate, Error> {
        check_departure(self.now, departure)?;
        let demand = self.demand(trip, allowances)?;
        let wait = (departure - self.now).to_std().unwrap_or_default();
        let departure = charge.after(wait, self.capacity())?;
        Ok(Estimate {
            capacity: self.capacity(),
            consumption: self.consumption(),
            measured_at: self.measured_at(),
            demand,
            departure,
            stops: demand.stops(departure.unwrap_or(charge.level)),
        })
    }
}
