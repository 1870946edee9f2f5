//! From logged drives to the samples that can be trusted.

use std::ops::RangeInclusive;
use std::time::Duration;

use chrono::{DateTime, Utc};

use crate::curve;
use crate::stats::weighted_median;
use crate::units::{Celsius, DISTANCE_KM, Km, Kwh};

/// How many days of drives a forecast looks back on.
pub(crate) const WINDOW_DAYS: i64 = 30;

/// Anything shorter is a manoeuvre, whose energy is mostly rounding.
const SHORTEST_KM: f64 = 1.0;
const CREDIBLE_KWH_PER_KM: RangeInclusive<f64> = 0.02..=2.0;
/// Caps a drive's say in the median, so that one mistyped distance cannot outvote the rest.
const FULL_VOTE_KM: f64 = 50.0;
/// A drive this many times above or below the median is a mistake.
const MISTAKE_RATIO: f64 = 4.0;
/// A drive nearer than that may be real, such as towing, and counts for up to this ratio.
const EXTREME_RATIO: f64 = 2.0;

/// One logged drive, or any stretch of driving with a known distance and energy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Drive {
    /// When it began.
    pub started_at: DateTime<Utc>,
    /// How far it went.
    pub distance: Km,
    /// What it took from the battery.
    pub energy: Kwh,
    /// How long it took, if known.
    pub duration: Option<Duration>,
    /// Its mean outside temperature, if known.
    pub outside: Option<Celsius>,
}

/// A drive whose numbers are credible on their own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) at: DateTime<Utc>,
    pub(crate) km: f64,
    pub(crate) kwh_per_km: f64,
    pub(crate) drag: Option<f64>,
    pub(crate) cold: Option<f64>,
}

impl Sample {
    pub(crate) fn of(drive: &Drive) -> Option<Self> {
        let km = drive.distance.0;
        let kwh_per_km = drive.energy.0 / km;
        let credible = (SHORTEST_KM..=*DISTANCE_KM.end()).contains(&km)
            && CREDIBLE_KWH_PER_KM.contains(&kwh_per_km);
        credible.then(|| Self {
            at: drive.started_at,
            km,
            kwh_per_km,
            drag: curve::drag(drive.distance, drive.duration),
            cold: drive.outside.and_then(curve::cold),
        })
    }
}

/// Puts drives in one order whatever order they came in, so that sums round the same way.
/// Energy is compared last, so that it never decides the order of a day's distances.
pub(crate) fn sort(drives: &mut [&Drive]) {
    let ties = |drive: &Drive| {
        let outside = drive.outside.map(|celsius| celsius.0.to_bits());
        (drive.distance.0.to_bits(), drive.duration, outside, drive.energy.0.to_bits())
    };
    drives.sort_unstable_by(|a, b| {
        a.started_at.cmp(&b.started_at).then_with(|| ties(a).cmp(&ties(b)))
    });
}

/// Drops the samples that the others show to be mistakes, and reins in the extremes.
pub(crate) fn without_outliers(mut samples: Vec<Sample>) -> Vec<Sample> {
    let mut votes: Vec<_> =
        samples.iter().map(|sample| (sample.kwh_per_km, sample.km.min(FULL_VOTE_KM))).collect();
    if let Some(median) = weighted_median(&mut votes) {
        samples.retain_mut(|sample| {
            let logged = sample.kwh_per_km;
            sample.kwh_per_km = logged.clamp(median / EXTREME_RATIO, median * EXTREME_RATIO);
            (median / MISTAKE_RATIO..=median * MISTAKE_RATIO).contains(&logged)
        });
    }
    samples
}
