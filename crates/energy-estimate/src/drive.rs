//! A logged drive, and the checks that one row must pass by itself.

use std::ops::RangeInclusive;
use std::time::Duration;

use chrono::{DateTime, Utc};

use crate::curve;
use crate::repeats::Repeats;
use crate::skipped::{SkipReason, Skipped};
use crate::units::{Celsius, DISTANCE_KM, Km, Kwh};

/// Anything shorter is a manoeuvre, whose energy is mostly rounding.
const SHORTEST_KM: f64 = 1.0;
/// No drive averages more than 200 km/h. The extra millimetre an hour allows for rounding.
const FASTEST_MEAN_KMH: f64 = 200.0 + 1e-6;
/// From a heavy car's steepest descent to its steepest climb with a trailer.
const POSSIBLE_KWH_PER_KM: RangeInclusive<f64> = -1.0..=2.0;

/// One logged drive, or any stretch of driving with a known distance and energy.
///
/// ```
/// # use energy_estimate::*;
/// use std::time::Duration;
///
/// let commute = Drive {
///     started_at: DateTime::UNIX_EPOCH,
///     distance: Km(40.0),
///     energy: Kwh(8.0),
///     duration: Some(Duration::from_secs(45 * 60)),
///     outside: Some(Celsius(12.0)),
/// };
/// assert_eq!(commute.energy / commute.distance, KwhPerKm(0.2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Drive {
    /// When it began. Exactly midnight UTC is taken for a bare date, whose rows never overlap.
    pub started_at: DateTime<Utc>,
    /// How far it went.
    pub distance: Km,
    /// What it took from the battery. A descent may take less than nothing.
    pub energy: Kwh,
    /// How long it took. Write an unknown duration as `None`, since zero means an impossible speed.
    pub duration: Option<Duration>,
    /// Its mean outside temperature, if known.
    pub outside: Option<Celsius>,
}

impl Drive {
    /// Checks that a car could have covered this distance in this time, whatever the energy.
    fn check_movement(&self) -> Result<(), SkipReason> {
        if !DISTANCE_KM.contains(&self.distance.0) {
            return Err(SkipReason::InvalidDistance);
        }
        let hours = self.duration.map(|duration| duration.as_secs_f64() / 3600.0);
        if hours.is_some_and(|hours| self.distance.0 > FASTEST_MEAN_KMH * hours) {
            return Err(SkipReason::TooFast);
        }
        Ok(())
    }
}

/// A drive that is possible by itself, in the form that the model learns from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) at: DateTime<Utc>,
    pub(crate) driven: Km,
    /// The distance with what starting up costs, which `kwh_per_km` is taken over.
    pub(crate) km: f64,
    pub(crate) kwh_per_km: f64,
    pub(crate) speed_cost: Option<f64>,
    pub(crate) cold_cost: Option<f64>,
}

impl Sample {
    /// For a drive that [`real_drives`] has let through.
    pub(crate) fn of(drive: &Drive) -> Result<Self, SkipReason> {
        if drive.distance.0 < SHORTEST_KM {
            return Err(SkipReason::TooShort);
        }
        if !POSSIBLE_KWH_PER_KM.contains(&(drive.energy / drive.distance).0) {
            return Err(SkipReason::ImpossibleEnergy);
        }
        let km = curve::with_start_up(drive.distance);
        Ok(Self {
            at: drive.started_at,
            driven: drive.distance,
            km,
            kwh_per_km: drive.energy.0 / km,
            speed_cost: curve::speed_cost(drive.distance, drive.duration),
            cold_cost: drive.outside.and_then(curve::cold_cost),
        })
    }

    /// The energy that it used beyond `kwh_per_km`, which is negative when it used less.
    pub(crate) fn kwh_above(&self, kwh_per_km: f64) -> f64 {
        (self.kwh_per_km - kwh_per_km) * self.km
    }
}

/// The rows that stand for driving that took place, in time order and each drive once. The others
/// are counted in `skipped`.
pub(crate) fn real_drives<'a>(mut rows: Vec<&'a Drive>, skipped: &mut Skipped) -> Vec<&'a Drive> {
    sort(&mut rows);
    let mut repeats = Repeats::default();
    rows.retain(|row| {
        let reason = match row.check_movement() {
            Ok(()) if repeats.is_repeat(row) => SkipReason::Repeated,
            Ok(()) => return true,
            Err(reason) => reason,
        };
        skipped.count(reason);
        false
    });
    rows
}

/// Puts drives in time order, and breaks ties so that the order they came in changes no result.
/// Energy is compared last, so that it never decides the order of a day's distances.
fn sort(drives: &mut [&Drive]) {
    let ties = |drive: &Drive| {
        let outside = drive.outside.map(|celsius| celsius.0.to_bits());
        (drive.distance.0.to_bits(), drive.duration, outside, drive.energy.0.to_bits())
    };
    drives.sort_unstable_by(|a, b| {
        a.started_at.cmp(&b.started_at).then_with(|| ties(a).cmp(&ties(b)))
    });
}
