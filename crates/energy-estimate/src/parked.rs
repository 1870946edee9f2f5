//! What a car loses while it stands unplugged.

use std::ops::RangeInclusive;

use chrono::{DateTime, TimeDelta, Utc};

use crate::error::{Error, within};
use crate::history::WINDOW_DAYS;
use crate::stats::median;
use crate::units::{CHARGE_PERCENT, Percent};

/// What any car loses in a day, with nothing switched on.
const LEAST_PER_DAY: f64 = 1.0;
/// The whole battery in the shortest rest that is measured.
const MOST_PER_DAY: f64 = 400.0;
/// Below this charge, a car turns off what drains it, such as Tesla's Sentry Mode.
const SAVES_POWER_BELOW: f64 = 20.0;
/// A shorter rest loses too little to show in whole points. A longer one may hide a charge.
const MEASURED_RESTS: RangeInclusive<TimeDelta> = TimeDelta::hours(6)..=TimeDelta::days(3);
const FEWEST_RESTS: usize = 3;

/// The battery at each end of one logged drive. The time between two drives is a *rest*.
///
/// List a drive even when its levels are unknown, so that it is not taken for part of a rest.
/// [`ParkedLoss::measure`] has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DriveLevels {
    /// When the drive began.
    pub started_at: DateTime<Utc>,
    /// When it ended.
    pub ended_at: DateTime<Utc>,
    /// The charge when it began.
    pub at_start: Option<Percent>,
    /// The charge when it ended.
    pub at_end: Option<Percent>,
}

/// What a car loses in a day while it stands unplugged. The default is one point, and so is the
/// loss of any car below 20%.
///
/// ```
/// # use energy_estimate::*;
/// let with_cameras_on = ParkedLoss::from_known(Percent(10.0))?;
/// assert_eq!(with_cameras_on.level_after(Percent(60.0), TimeDelta::days(2)), Percent(40.0));
/// assert_eq!(with_cameras_on.level_after(Percent(60.0), TimeDelta::days(6)), Percent(18.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParkedLoss(f64);

impl Default for ParkedLoss {
    fn default() -> Self {
        Self(LEAST_PER_DAY)
    }
}

impl ParkedLoss {
    /// A daily loss that is already known. Less than a point counts as one.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidParkedLoss`] when it is out of range or not finite.
    pub fn from_known(per_day: Percent) -> Result<Self, Error> {
        let per_day = within(per_day.0, 0.0..=MOST_PER_DAY, Error::InvalidParkedLoss)?;
        Ok(Self(per_day.max(LEAST_PER_DAY)))
    }

    /// The median loss over the rests of 6 hours to 3 days in which the charge did not rise. With
    /// under three such rests it is the default. The drives may be in any order.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// // A drive each day, which starts 7 points below where the last one ended.
    /// let drives: Vec<DriveLevels> = (0..4)
    ///     .map(|day| {
    ///         let at = DateTime::UNIX_EPOCH + TimeDelta::days(day);
    ///         let level = Some(Percent(90.0 - 7.0 * day as f64));
    ///         DriveLevels { started_at: at, ended_at: at, at_start: level, at_end: level }
    ///     })
    ///     .collect();
    /// assert_eq!(ParkedLoss::measure(&drives).per_day(), Percent(7.0));
    /// ```
    pub fn measure(drives: &[DriveLevels]) -> Self {
        Self::of_rests(&rests(drives)).unwrap_or_default()
    }

    fn of_rests(rests: &[Rest]) -> Option<Self> {
        let mut rates: Vec<_> = rests.iter().map(|rest| rest.lost / days(rest.length)).collect();
        let rate = median(&mut rates).filter(|_| rests.len() >= FEWEST_RESTS)?;
        Some(Self(rate.max(LEAST_PER_DAY)))
    }

    /// The points lost in a day at 20% or more.
    pub fn per_day(self) -> Percent {
        Percent(self.0)
    }

    /// What is left of `level` after a rest of that length.
    pub fn level_after(self, level: Percent, rest: TimeDelta) -> Percent {
        let at_full_rate = ((level.0 - SAVES_POWER_BELOW) / self.0).max(0.0).min(days(rest));
        let lost = self.0 * at_full_rate + LEAST_PER_DAY * (days(rest) - at_full_rate);
        Percent((level.0 - lost).max(0.0))
    }

    /// The charge that a rest must begin with to leave `level`. It may pass 100.
    pub(crate) fn level_before(self, level: f64, rest: TimeDelta) -> f64 {
        let saving_power = ((SAVES_POWER_BELOW - level) / LEAST_PER_DAY).max(0.0).min(days(rest));
        level + LEAST_PER_DAY * saving_power + self.0 * (days(rest) - saving_power)
    }
}

fn days(span: TimeDelta) -> f64 {
    span.as_seconds_f64().max(0.0) / 86_400.0
}

/// The time between two drives, in which the charge did not rise.
struct Rest {
    began: DateTime<Utc>,
    length: TimeDelta,
    level: Percent,
    lost: f64,
}

/// The rests that can be measured, oldest first.
fn rests(drives: &[DriveLevels]) -> Vec<Rest> {
    let mut drives: Vec<_> = drives.iter().collect();
    drives.sort_by_key(|drive| (drive.started_at, drive.ended_at));
    let sound = |level: Option<Percent>| level.filter(|level| CHARGE_PERCENT.contains(&level.0));
    let (mut rests, mut last_to_end) = (Vec::new(), None::<&DriveLevels>);
    for drive in drives {
        if let Some(last) = last_to_end
            && let Some((level, left)) = sound(last.at_end).zip(sound(drive.at_start))
            && let length = drive.started_at - last.ended_at
            && MEASURED_RESTS.contains(&length)
            && left <= level
        {
            rests.push(Rest { began: last.ended_at, length, level, lost: level.0 - left.0 });
        }
        // Rows can overlap, so the one that started last need not be the one that ended last.
        if last_to_end.is_none_or(|last| last.ended_at <= drive.ended_at) {
            last_to_end = Some(drive);
        }
    }
    rests
}

/// How well the parked loss was forecast. Each figure is a mean over the rests, in points of charge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ParkedLossScore {
    /// How many rests were scored.
    pub rests: usize,
    /// What a rest really lost.
    pub mean_loss: Percent,
    /// How far off the forecast was.
    pub mean_absolute_error: Percent,
    /// How much too high the forecast was.
    pub bias: Percent,
}

/// Forecasts each rest from `from` on, using the rests of the 30 days before it. `None` when no
/// rest follows three others.
///
/// ```
/// # use energy_estimate::*;
/// # let drives: Vec<DriveLevels> = (0..6)
/// #     .map(|day| {
/// #         let at = DateTime::UNIX_EPOCH + TimeDelta::days(day);
/// #         let level = Some(Percent(90.0 - 7.0 * day as f64));
/// #         DriveLevels { started_at: at, ended_at: at, at_start: level, at_end: level }
/// #     })
/// #     .collect();
/// // Six drives, with 7 points lost between each and the next.
/// let score = backtest_parked_loss(&drives, DateTime::UNIX_EPOCH).unwrap();
/// assert_eq!((score.rests, score.mean_absolute_error), (2, Percent(0.0)));
/// ```
pub fn backtest_parked_loss(
    drives: &[DriveLevels],
    from: DateTime<Utc>,
) -> Option<ParkedLossScore> {
    let rests = rests(drives);
    let (mut count, mut lost, mut off, mut over) = (0, 0.0, 0.0, 0.0);
    for (index, rest) in rests.iter().enumerate().filter(|(_, rest)| rest.began >= from) {
        let is_too_old = |earlier: &Rest| rest.began - earlier.began > TimeDelta::days(WINDOW_DAYS);
        let history = &rests[rests.partition_point(is_too_old)..index];
        let Some(loss) = ParkedLoss::of_rests(history) else { continue };
        let error = (rest.level - loss.level_after(rest.level, rest.length)).0 - rest.lost;
        (count, lost, off, over) = (count + 1, lost + rest.lost, off + error.abs(), over + error);
    }
    let mean = |sum: f64| Percent(sum / count as f64);
    (count > 0).then(|| ParkedLossScore {
        rests: count,
        mean_loss: mean(lost),
        mean_absolute_error: mean(off),
        bias: mean(over),
    })
}
