//! Compares drives with each other, to drop mistakes and limit extremes.

use std::ops::RangeInclusive;

use crate::drive::Sample;
use crate::hills;
use crate::stats::weighted_median;

/// For a house on a hill every single drive is too high or too low. A pair of drives takes in the
/// way there and back, and eight take in a round trip with stops.
const RUN_LENGTHS: [usize; 3] = [1, 2, 8];
/// Caps a drive's weight in the median, so that one mistyped distance cannot outweigh the rest.
const FULL_WEIGHT_KM: f64 = 50.0;
/// A drive this many times above or below the typical consumption is a mistake.
const MISTAKE_RATIO: f64 = 4.0;
/// A drive nearer than that may be real, such as towing, and counts for up to this ratio.
const EXTREME_RATIO: f64 = 2.0;

/// The median consumption of single drives and of runs of consecutive ones. `None` with no drives.
pub(crate) fn typical_consumption(samples: &[Sample]) -> Option<f64> {
    let mut candidates = Vec::with_capacity(samples.len() * RUN_LENGTHS.len());
    for length in RUN_LENGTHS.into_iter().filter(|&length| length <= samples.len()) {
        for first in 0..samples.len() {
            // A run wraps around from the last drive to the first, so that all drives count alike.
            let run = samples[first..].iter().chain(samples).take(length);
            let weight: f64 = run.clone().map(|sample| sample.km.min(FULL_WEIGHT_KM)).sum();
            if let Some(kwh_per_km) = hills::joint_consumption(run) {
                candidates.push((kwh_per_km, weight / length as f64));
            }
        }
    }
    weighted_median(&mut candidates)
}

/// Evens out hills, then drops the mistakes and limits the extremes that are left.
///
/// `samples` are in time order, and `typical_kwh_per_km` is positive.
pub(crate) fn remove(samples: &mut Vec<Sample>, typical_kwh_per_km: f64) {
    let within = |ratio: f64| -> RangeInclusive<f64> {
        typical_kwh_per_km / ratio..=typical_kwh_per_km * ratio
    };
    let (ordinary, believable) = (within(EXTREME_RATIO), within(MISTAKE_RATIO));
    // Going from the newest leaves any unmatched half of a hill at the old end, where it weighs least.
    for index in (0..samples.len()).rev() {
        if !ordinary.contains(&samples[index].kwh_per_km) {
            hills::level(samples, index, typical_kwh_per_km);
        }
    }
    samples.retain(|sample| believable.contains(&sample.kwh_per_km));
    for sample in samples {
        sample.kwh_per_km = sample.kwh_per_km.clamp(*ordinary.start(), *ordinary.end());
    }
}
