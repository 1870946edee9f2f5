//! Replays a drive log to measure the forecast.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};

use crate::curve;
use crate::demand::{Leg, total_distance};
use crate::history::{self, Drive, Sample, WINDOW_DAYS};
use crate::model::Model;
use crate::stats::weighted_mean;
use crate::units::{DISTANCE_KM, Km, Kwh};

/// 50 km and 100 km, less a millimetre for rounding in the sums.
const SHORTEST_DAY_KM: f64 = 50.0 - 1e-6;
const LEAST_HISTORY_KM: f64 = 100.0 - 1e-6;
const LEAST_HISTORY_DRIVES: usize = 5;
/// An error relative to an energy outside these bounds means nothing, and may not be finite.
const SCORABLE_KWH: RangeInclusive<f64> = 0.1..=1e6;

/// How the forecast would have done on a drive log.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Backtest {
    /// The days that were forecast, oldest first.
    pub days: Vec<BacktestDay>,
    /// `None` when there are no such days.
    pub summary: Option<BacktestSummary>,
}

/// One day's forecast beside what happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BacktestDay {
    /// The day on which its drives started.
    pub day: NaiveDate,
    /// The sum of its drives' distances.
    pub distance: Km,
    /// The sum of its drives' energy, as logged.
    pub actual: Kwh,
    /// The model's forecast, without allowances.
    pub forecast: Kwh,
}

/// The errors over all days, as fractions: 0.05 is 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BacktestSummary {
    /// The mean of `|forecast − actual| ÷ actual`.
    pub mean_absolute_error: f64,
    /// The mean of `(forecast − actual) ÷ actual`: negative when forecasts run low.
    pub bias: f64,
    /// The least allowance on top of the forecast that covers 95% of days. Never negative.
    pub allowance_95: f64,
}

/// Forecasts each day of 50 km or more, from `from` on, using the 30 days before it.
///
/// `day_of` names the calendar day of an instant, so the caller chooses the time zone. A day's
/// drives are its legs, and their mean temperature is its own. Its energy is used only to score it.
///
/// A day is left out when its history has under 5 usable drives or 100 km, or its energy does not
/// sum to between 0.1 and a million kWh. A row without a valid distance is ignored.
///
/// ```
/// # use chrono::{DateTime, TimeDelta};
/// # use energy_estimate::{Drive, Km, Kwh, backtest};
/// let start = DateTime::UNIX_EPOCH;
/// let drives: Vec<Drive> = (0..8)
///     .map(|days| Drive {
///         started_at: start + TimeDelta::days(days),
///         distance: Km(60.0),
///         energy: Kwh(9.0),
///         duration: None,
///         outside: None,
///     })
///     .collect();
/// let result = backtest(&drives, start.date_naive(), |at| at.date_naive());
/// assert_eq!(result.days.len(), 3);
/// assert_eq!(result.days[0].forecast, Kwh(9.0));
/// ```
pub fn backtest(
    drives: &[Drive],
    from: NaiveDate,
    day_of: impl Fn(DateTime<Utc>) -> NaiveDate,
) -> Backtest {
    let mut drives: Vec<&Drive> =
        drives.iter().filter(|drive| DISTANCE_KM.contains(&drive.distance.0)).collect();
    history::sort(&mut drives);
    let mut log = BTreeMap::<NaiveDate, LoggedDay>::new();
    for drive in drives {
        let logged = log.entry(day_of(drive.started_at)).or_default();
        logged.drives.push(drive);
        logged.samples.extend(Sample::of(drive));
    }
    let days: Vec<_> =
        log.range(from..).filter_map(|(&day, logged)| replay(day, &logged.drives, &log)).collect();
    Backtest { summary: summarize(&days), days }
}

/// A day's drives as logged, and those of them that later days may learn from.
#[derive(Default)]
struct LoggedDay<'a> {
    drives: Vec<&'a Drive>,
    samples: Vec<Sample>,
}

fn replay(
    day: NaiveDate,
    drives: &[&Drive],
    log: &BTreeMap<NaiveDate, LoggedDay>,
) -> Option<BacktestDay> {
    let legs: Vec<_> = drives
        .iter()
        .map(|drive| Leg { distance: drive.distance, duration: drive.duration })
        .collect();
    let distance = total_distance(&legs).ok().filter(|km| km.0 >= SHORTEST_DAY_KM)?;
    let cold = weighted_mean(
        drives.iter().filter_map(|drive| Some((curve::cold(drive.outside?)?, drive.distance.0))),
    );
    let model = model_before(day, log)?;
    let forecast = Kwh(distance.0 * model.kwh_per_km * model.factor(&legs, cold));
    let actual = Kwh(drives.iter().map(|drive| drive.energy.0).sum());
    SCORABLE_KWH.contains(&actual.0).then_some(BacktestDay { day, distance, actual, forecast })
}

fn model_before(day: NaiveDate, log: &BTreeMap<NaiveDate, LoggedDay>) -> Option<Model> {
    let first = day.checked_sub_signed(TimeDelta::days(WINDOW_DAYS)).unwrap_or(NaiveDate::MIN);
    let samples = log.range(first..day).flat_map(|(_, logged)| &logged.samples).copied().collect();
    let samples = history::without_outliers(samples);
    let km: f64 = samples.iter().map(|sample| sample.km).sum();
    if samples.len() < LEAST_HISTORY_DRIVES || km < LEAST_HISTORY_KM {
        return None;
    }
    Model::fit(&samples)
}

fn summarize(days: &[BacktestDay]) -> Option<BacktestSummary> {
    let mut allowances: Vec<f64> =
        days.iter().map(|day| day.actual.0 / day.forecast.0 - 1.0).collect();
    let rank = (days.len() * 95).div_ceil(100).checked_sub(1)?;
    let allowance_95 = allowances.select_nth_unstable_by(rank, f64::total_cmp).1.max(0.0);
    let errors = days.iter().map(|day| day.forecast.0 / day.actual.0 - 1.0);
    let count = days.len() as f64;
    Some(BacktestSummary {
        mean_absolute_error: errors.clone().map(f64::abs).sum::<f64>() / count,
        bias: errors.sum::<f64>() / count,
        allowance_95,
    })
}
