//! A car's capacity and consumption, as of one moment.

use chrono::{DateTime, TimeDelta, Utc};

use crate::error::Error;
use crate::history::{self, Drive, Sample, WINDOW_DAYS};
use crate::model::Model;
use crate::units::{CAPACITY_KWH, Kwh, KwhPerKm};

const CAPACITY_WINDOW_DAYS: i64 = 90;
/// Readings fluctuate from charge to charge, so the median of this many is taken.
const CAPACITY_SAMPLES: usize = 5;
/// 20 km, less a millimetre for rounding in the sum.
const LEAST_DRIVING_KM: f64 = 20.0 - 1e-6;

/// One dated reading of the battery's usable capacity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CapacitySample {
    /// When it was measured.
    pub at: DateTime<Utc>,
    /// The energy between 0 and 100%.
    pub capacity: Kwh,
}

/// A car's capacity and consumption as of one moment, from which trips are forecast.
#[derive(Clone, Debug)]
pub struct Measurements {
    pub(crate) now: DateTime<Utc>,
    pub(crate) model: Model,
    capacity: CapacitySample,
}

impl Measurements {
    /// Measures a car from 30 days of drives and 90 days of capacity samples, in any order.
    ///
    /// Rows outside those windows or after `now` are skipped. So are capacities outside 2–500 kWh,
    /// and drives under 1 km, outside 0.02–2 kWh/km, or over four times off the median drive.
    ///
    /// # Errors
    ///
    /// [`Error::NoCapacity`] when no sample is left, and [`Error::TooLittleDriving`] when under
    /// 20 km of driving is.
    pub fn new(
        now: DateTime<Utc>,
        drives: &[Drive],
        capacities: &[CapacitySample],
    ) -> Result<Self, Error> {
        let capacity = median_capacity(now, capacities).ok_or(Error::NoCapacity)?;
        let mut recent: Vec<&Drive> =
            drives.iter().filter(|drive| is_recent(drive.started_at, now, WINDOW_DAYS)).collect();
        history::sort(&mut recent);
        let samples =
            history::without_outliers(recent.into_iter().filter_map(Sample::of).collect());
        if samples.iter().map(|sample| sample.km).sum::<f64>() < LEAST_DRIVING_KM {
            return Err(Error::TooLittleDriving);
        }
        let model = Model::fit(&samples).ok_or(Error::TooLittleDriving)?;
        Ok(Self { now, model, capacity })
    }

    /// The median of the latest five capacity samples.
    pub fn capacity(&self) -> Kwh {
        self.capacity.capacity
    }

    /// Total energy over total distance, weighted toward recent drives and with no trip's factor.
    pub fn consumption(&self) -> KwhPerKm {
        KwhPerKm(self.model.kwh_per_km)
    }

    /// The older of the newest capacity sample used and the start of the newest drive used.
    pub fn measured_at(&self) -> DateTime<Utc> {
        self.capacity.at.min(self.model.newest)
    }
}

fn is_recent(at: DateTime<Utc>, now: DateTime<Utc>, days: i64) -> bool {
    at <= now && now.checked_sub_signed(TimeDelta::days(days)).is_none_or(|oldest| oldest <= at)
}

/// The median of the latest usable samples, dated by the newest of them.
fn median_capacity(now: DateTime<Utc>, samples: &[CapacitySample]) -> Option<CapacitySample> {
    let mut latest: Vec<_> = samples
        .iter()
        .filter(|sample| is_recent(sample.at, now, CAPACITY_WINDOW_DAYS))
        .filter(|sample| CAPACITY_KWH.contains(&sample.capacity.0))
        .collect();
    latest.sort_unstable_by(|a, b| b.at.cmp(&a.at).then(a.capacity.0.total_cmp(&b.capacity.0)));
    latest.truncate(CAPACITY_SAMPLES);
    let at = latest.first()?.at;
    latest.sort_unstable_by(|a, b| a.capacity.0.total_cmp(&b.capacity.0));
    let (low, high) = (latest[(latest.len() - 1) / 2], latest[latest.len() / 2]);
    Some(CapacitySample { at, capacity: Kwh(low.capacity.0.midpoint(high.capacity.0)) })
}
