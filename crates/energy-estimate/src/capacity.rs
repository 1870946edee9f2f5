//! The battery's capacity, from dated readings.

use chrono::{DateTime, Utc};

use crate::history::is_recent;
use crate::skipped::Skipped;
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
    latest.sort_unstable_by(|a, b| a.capacity.0.total_cmp(&b.capacity.0));
    let (low, high) = (latest[(latest.len() - 1) / 2], latest[latest.len() / 2]);
    Some(CapacitySample { at, capacity: Kwh(low.capacity.0.midpoint(high.capacity.0)) })
}
