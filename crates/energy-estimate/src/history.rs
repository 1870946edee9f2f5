//! Learns a model from a month of drives. The forecast and the back-test both learn this way.

use chrono::{DateTime, TimeDelta, Utc};

use crate::drive::Sample;
use crate::error::Error;
use crate::model::Model;
use crate::outliers;
use crate::skipped::Skipped;
use crate::units::{CONSUMPTION_KWH_PER_KM, KM_SLACK};

/// How many days of drives a forecast looks back on.
pub(crate) const WINDOW_DAYS: i64 = 30;
/// Keeps rounding error from deciding whether a consumption is high enough.
const KWH_PER_KM_SLACK: f64 = 1e-12;

/// Whether `at` lies in the `days` before `now`, both ends included.
pub(crate) fn is_recent(at: DateTime<Utc>, now: DateTime<Utc>, days: i64) -> bool {
    (TimeDelta::zero()..=TimeDelta::days(days)).contains(&(now - at))
}

/// The least driving that a model may be learnt from.
#[derive(Clone, Copy)]
pub(crate) struct LeastDriving {
    pub(crate) drives: usize,
    pub(crate) km: f64,
}

impl LeastDriving {
    fn is_met_by(self, samples: &[Sample]) -> bool {
        let km: f64 = samples.iter().map(|sample| sample.driven.0).sum();
        samples.len() >= self.drives && km >= self.km - KM_SLACK
    }
}

/// Learns from `samples`, which are in time order, and adds those that it drops to `skipped`.
pub(crate) fn learn(
    mut samples: Vec<Sample>,
    least: LeastDriving,
    skipped: &mut Skipped,
) -> Result<Model, Error> {
    if !least.is_met_by(&samples) {
        return Err(too_little_driving(*skipped));
    }
    let typical = outliers::typical_consumption(&samples).ok_or(Error::TooLittleDriving)?;
    check_high_enough(typical)?;

    let before = samples.len();
    outliers::remove(&mut samples, typical);
    skipped.outliers += before - samples.len();
    if !least.is_met_by(&samples) {
        return Err(too_little_driving(*skipped));
    }
    let model = Model::fit(&samples).ok_or(Error::TooLittleDriving)?;
    check_high_enough(model.kwh_per_km)?;
    Ok(model)
}

fn too_little_driving(skipped: Skipped) -> Error {
    if skipped.has_faulty_drives() {
        Error::UnusableDrives(skipped)
    } else {
        Error::TooLittleDriving
    }
}

fn check_high_enough(kwh_per_km: f64) -> Result<(), Error> {
    if kwh_per_km < CONSUMPTION_KWH_PER_KM.start() - KWH_PER_KM_SLACK {
        return Err(Error::ConsumptionTooLow);
    }
    Ok(())
}
