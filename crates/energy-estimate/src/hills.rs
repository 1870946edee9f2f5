//! Tells a hill from a mistake in the log.
//!
//! A climb and a mistyped energy look alike, and so do a descent and a missing one. The difference
//! is that a hill gives back what it took, so a nearby drive is off in the other direction.

use crate::drive::Sample;
use crate::stats::weighted_mean;

/// What lifting a three-tonne car up a 12% slope takes.
const STEEPEST_KWH_PER_KM: f64 = 1.0;
/// What lifting that car by 3,000 m takes.
const HIGHEST_KWH: f64 = 25.0;
/// The way back is looked for among this many drives on either side, to allow for errands between.
const NEARBY_DRIVES: usize = 8;
/// A nearby drive is more than everyday scatter when it is off by this share of its usual energy,
const CLEAR_SHARE_OF_USUAL: f64 = 0.25;
/// or when it gives back this share of the hill by itself.
const CLEAR_SHARE_OF_HILL: f64 = 0.5;

/// The consumption of consecutive drives taken together, if slopes could explain their differences.
pub(crate) fn joint_consumption<'a>(
    mut run: impl Iterator<Item = &'a Sample> + Clone,
) -> Option<f64> {
    let together = weighted_mean(run.clone().map(|sample| (sample.kwh_per_km, sample.km)))?;
    run.all(|sample| slope_explains(sample, together)).then_some(together)
}

/// Evens out the drive at `index` against the nearest drives that are off in the other direction.
/// Energy only moves between drives, so their total stays as logged.
pub(crate) fn level(samples: &mut [Sample], index: usize, typical_kwh_per_km: f64) {
    if !slope_explains(&samples[index], typical_kwh_per_km) {
        return;
    }
    let hill_kwh = samples[index].kwh_above(typical_kwh_per_km);
    let direction = hill_kwh.signum();
    let mut unmatched_kwh = hill_kwh.abs();
    for nearby in nearest_first(index, samples.len()) {
        let other = samples[nearby];
        let opposite_kwh = -direction * other.kwh_above(typical_kwh_per_km);
        let clear_kwh = f64::min(
            CLEAR_SHARE_OF_USUAL * typical_kwh_per_km * other.km,
            CLEAR_SHARE_OF_HILL * hill_kwh.abs(),
        );
        if opposite_kwh >= clear_kwh && slope_explains(&other, typical_kwh_per_km) {
            let moved_kwh = opposite_kwh.min(unmatched_kwh);
            samples[nearby].kwh_per_km += direction * moved_kwh / other.km;
            samples[index].kwh_per_km -= direction * moved_kwh / samples[index].km;
            unmatched_kwh -= moved_kwh;
            // What is left is that day's own driving, and must not use up another day's hill.
            if unmatched_kwh < CLEAR_SHARE_OF_USUAL * typical_kwh_per_km * samples[index].km {
                return;
            }
        }
    }
}

/// Whether some real road is steep and high enough to put the drive this far from level driving.
fn slope_explains(sample: &Sample, level_kwh_per_km: f64) -> bool {
    sample.kwh_above(level_kwh_per_km).abs() <= (STEEPEST_KWH_PER_KM * sample.km).min(HIGHEST_KWH)
}

/// The positions around `index` in a list of `len` drives, with the later one first at each step.
fn nearest_first(index: usize, len: usize) -> impl Iterator<Item = usize> {
    (1..=NEARBY_DRIVES)
        .flat_map(move |step| [index.checked_add(step), index.checked_sub(step)])
        .flatten()
        .filter(move |&position| position < len)
}
