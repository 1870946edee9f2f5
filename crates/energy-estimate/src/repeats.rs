//! Tells a drive that a logger has listed more than once.

use chrono::{NaiveTime, TimeDelta};

use crate::drive::Drive;

/// Two rows of one drive differ in length by at most this share of the longer.
const LENGTH_TOLERANCE: f64 = 0.1;
/// A row is compared with no more than this many that are under way, which keeps the time linear
/// for a log whose rows all overlap.
const MOST_UNDER_WAY: usize = 16;

/// Remembers the drives that are under way, as it is shown a log in time order.
#[derive(Default)]
pub(crate) struct Repeats<'a> {
    under_way: Vec<&'a Drive>,
}

impl<'a> Repeats<'a> {
    /// Whether the row overlaps an earlier one in time and agrees with it in length.
    pub(crate) fn is_repeat(&mut self, drive: &'a Drive) -> bool {
        // A log of bare dates starts all of a day's drives at midnight, the way back too.
        if drive.started_at.time() == NaiveTime::MIN {
            return false;
        }
        self.under_way.retain(|earlier| overlaps(earlier, drive));
        if self.under_way.iter().any(|earlier| has_same_length(earlier, drive)) {
            return true;
        }
        if self.under_way.len() == MOST_UNDER_WAY {
            self.under_way.remove(0);
        }
        self.under_way.push(drive);
        false
    }
}

/// A row with no duration covers no time, so only an exact copy can overlap it.
fn overlaps(earlier: &Drive, later: &Drive) -> bool {
    let length = |duration| TimeDelta::from_std(duration).unwrap_or(TimeDelta::MAX);
    match earlier.duration {
        Some(duration) => later.started_at - earlier.started_at < length(duration),
        None => earlier == later,
    }
}

fn has_same_length(one: &Drive, other: &Drive) -> bool {
    let (one, other) = (one.distance.0, other.distance.0);
    (one - other).abs() <= LENGTH_TOLERANCE * one.max(other)
}
