//! Replays a drive log to measure the forecast and the plan.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};

use crate::curve;
use crate::drive::{self, Drive, Sample};
use crate::error::Error;
use crate::history::{self, LeastDriving, WINDOW_DAYS};
use crate::margin::{Allowances, margin};
use crate::model::Model;
use crate::score::{BacktestDay, BacktestSummary};
use crate::skipped::Skipped;
use crate::stats::weighted_mean;
use crate::trip::{Leg, priced_km, total_distance};
use crate::units::{KM_SLACK, Kwh};

const SHORTEST_DAY_KM: f64 = 50.0;
const LEAST_HISTORY: LeastDriving = LeastDriving { drives: 5, km: 100.0 };
/// An error relative to an energy outside these bounds means nothing, and may not be finite.
const SCORABLE_KWH: RangeInclusive<f64> = 0.1..=1e6;

/// How the forecast and the plan would have done on a drive log.
///
/// ```
/// # use energy_estimate::*;
/// // Five days of 64 km at 8 kWh, and then one that takes 10 kWh.
/// # let drives: Vec<Drive> = (0..6)
/// #     .map(|day| Drive {
/// #         started_at: DateTime::UNIX_EPOCH + TimeDelta::days(day),
/// #         distance: Km(64.0),
/// #         energy: Kwh(if day < 5 { 8.0 } else { 10.0 }),
/// #         duration: None,
/// #         outside: None,
/// #     })
/// #     .collect();
/// let result = backtest(&drives, NaiveDate::MIN, |at| at.date_naive());
/// assert_eq!(result.days.len(), 1);
/// assert_eq!(result.skipped.total(), 0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Backtest {
    /// The days that were scored, oldest first.
    pub days: Vec<BacktestDay>,
    /// `None` when there are no such days.
    pub summary: Option<BacktestSummary>,
    /// The rows that no day could learn from. Outliers are not counted here, because each day
    /// judges them afresh against its own 30 days.
    pub skipped: Skipped,
}

/// Forecasts each day of 50 km or more, from `from` on, using the 30 days before it.
///
/// `day_of` names the calendar day of an instant, so the caller chooses the time zone. A day's
/// drives are its legs, and their mean temperature is its own. Its energy is used only to score it.
///
/// A day is left out when its history has under 5 usable drives or 100 km, or its energy does not
/// sum to between 0.1 and a million kWh. A row without a valid distance, faster than 200 km/h
/// or repeating another is ignored.
///
/// Each day is planned with no allowances. [`backtest_plan`] takes the owner's.
///
/// ```
/// # use energy_estimate::*;
/// // Five days of 64 km at 8 kWh, and then one that takes 10 kWh.
/// let drives: Vec<Drive> = (0..6)
///     .map(|day| Drive {
///         started_at: DateTime::UNIX_EPOCH + TimeDelta::days(day),
///         distance: Km(64.0),
///         energy: Kwh(if day < 5 { 8.0 } else { 10.0 }),
///         duration: None,
///         outside: None,
///     })
///     .collect();
/// let result = backtest(&drives, NaiveDate::MIN, |at| at.date_naive());
/// assert_eq!(result.days[0].forecast, Kwh(8.0));
/// ```
pub fn backtest(
    drives: &[Drive],
    from: NaiveDate,
    day_of: impl Fn(DateTime<Utc>) -> NaiveDate,
) -> Backtest {
    replay(drives, from, day_of, 0.0)
}

/// Does what [`backtest()`] does, and plans each day with `allowances`.
///
/// The reserve plays no part: a day is short as soon as it would have eaten into it.
///
/// # Errors
///
/// [`Error::InvalidAllowance`] when an allowance is out of range or not finite.
///
/// ```
/// # use energy_estimate::*;
/// // Five days of 64 km at 8 kWh, and then one that takes 10 kWh.
/// # let drives: Vec<Drive> = (0..6)
/// #     .map(|day| Drive {
/// #         started_at: DateTime::UNIX_EPOCH + TimeDelta::days(day),
/// #         distance: Km(64.0),
/// #         energy: Kwh(if day < 5 { 8.0 } else { 10.0 }),
/// #         duration: None,
/// #         outside: None,
/// #     })
/// #     .collect();
/// let allowances = Allowances { cold: 0.25, highway: 0.25, reserve: Percent(10.0) };
/// let result = backtest_plan(&drives, NaiveDate::MIN, |at| at.date_naive(), allowances)?;
/// assert_eq!(result.days[0].planned, Kwh(12.0));
/// # Ok::<(), Error>(())
/// ```
pub fn backtest_plan(
    drives: &[Drive],
    from: NaiveDate,
    day_of: impl Fn(DateTime<Utc>) -> NaiveDate,
    allowances: Allowances,
) -> Result<Backtest, Error> {
    Ok(replay(drives, from, day_of, allowances.sum()?))
}

/// A day's drives as logged, and those of them that later days may learn from.
#[derive(Default)]
struct LoggedDay<'a> {
    drives: Vec<&'a Drive>,
    samples: Vec<Sample>,
}

fn replay(
    drives: &[Drive],
    from: NaiveDate,
    day_of: impl Fn(DateTime<Utc>) -> NaiveDate,
    allowance: f64,
) -> Backtest {
    let mut skipped = Skipped::default();
    let mut log = BTreeMap::<NaiveDate, LoggedDay>::new();
    for drive in drive::real_drives(drives.iter().collect(), &mut skipped) {
        let logged = log.entry(day_of(drive.started_at)).or_default();
        logged.drives.push(drive);
        match Sample::of(drive) {
            Ok(sample) => logged.samples.push(sample),
            Err(reason) => skipped.count(reason),
        }
    }
    let days: Vec<_> = log
        .range(from..)
        .filter_map(|(&day, logged)| replay_day(day, &logged.drives, &log, allowance))
        .collect();
    Backtest { summary: BacktestSummary::of(&days), days, skipped }
}

fn replay_day(
    day: NaiveDate,
    drives: &[&Drive],
    log: &BTreeMap<NaiveDate, LoggedDay>,
    allowance: f64,
) -> Option<BacktestDay> {
    let legs: Vec<_> = drives
        .iter()
        .map(|drive| Leg { distance: drive.distance, duration: drive.duration })
        .collect();
    let distance = total_distance(&legs).ok().filter(|km| km.0 >= SHORTEST_DAY_KM - KM_SLACK)?;
    let actual: Kwh = drives.iter().map(|drive| drive.energy).sum();
    if !SCORABLE_KWH.contains(&actual.0) {
        return None;
    }
    let cold_cost =
        weighted_mean(drives.iter().filter_map(|drive| {
            Some((drive.outside.and_then(curve::cold_cost)?, drive.distance.0))
        }));
    let model = model_before(day, log)?;
    let model_factor = model.factor(&legs, cold_cost);
    let usual = Kwh(priced_km(&legs) * model.kwh_per_km);
    Some(BacktestDay {
        day,
        distance,
        actual,
        forecast: usual * model_factor,
        planned: usual * margin(allowance, model_factor),
        model_factor,
    })
}

/// What the 30 days before `day` teach, or `None` when they hold too little usable driving.
fn model_before(day: NaiveDate, log: &BTreeMap<NaiveDate, LoggedDay>) -> Option<Model> {
    let first = day.checked_sub_signed(TimeDelta::days(WINDOW_DAYS)).unwrap_or(NaiveDate::MIN);
    let samples = log.range(first..day).flat_map(|(_, logged)| &logged.samples).copied().collect();
    history::learn(samples, LEAST_HISTORY, &mut Skipped::default()).ok()
}
