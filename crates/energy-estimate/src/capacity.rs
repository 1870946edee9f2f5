//! The battery's capacity, from dated readings.

use chrono::{DateTime, Utc};

use crate::history::is_recent;
use crate::skipped::Skipped;
use crate::stats;
use crate::units::{CAPACITY_KWH, Kwh};

const WINDOW_DAYS: i64 = 90;
/// Readings fluctuate from charge to charge, so the median of this many is taken.
const LATEST_SAMPLES: usize = 5;

/// One dated reading of the battery's usable capacity.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
/// let sample = CapacitySample { at: now - TimeDelta::days(3), capacity: Kwh(75.0) };
/// let car = Measurements::new(now, &[drive(40.0, 8.0)], &[sample])?;
/// assert_eq!(car.capacity(), Kwh(75.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CapacitySample {
    /// When it was measured.
    pub at: DateTime<Utc>,
    /// The energy between 0 and 100%.
    pub capacity: Kwh,
}

/// The median of the latest usable samples, dated by the newest of them.
pub(crate) fn median(
    now: DateTime<Utc>,
    samples: &[CapacitySample],
    skipped: &mut Skipped,
) -> Option<CapacitySample> {
    let mut latest: Vec<_> = samples
        .iter()
        .filter(|sample| is_recent(sample.at, now, WINDOW_DAYS))
        .filter(|sample| CAPACITY_KWH.contains(&sample.capacity.0))
        .collect();
    skipped.capacities += samples.len() - latest.len();
    latest.sort_unstable_by(|a, b| b.at.cmp(&a.at).then(a.capacity.0.total_cmp(&b.capacity.0)));
    latest.truncate(LATEST_SAMPLES);
    let at = latest.first()?.at;
    let mut kwh: Vec<_> = latest.iter().map(|sample| sample.capacity.0).collect();
    Some(CapacitySample { at, capacity: Kwh(stats::median(&mut kwh)?) })
}
