//! A back-test's days, and the figures that sum them up.

use chrono::NaiveDate;

use crate::margin::least_allowance;
use crate::units::{Km, Kwh};

/// A milliwatt-hour, so that rounding error never makes a day short.
const KWH_SLACK: f64 = 1e-6;

/// One day's forecast and plan beside what happened.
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
/// let day = result.days[0];
/// assert_eq!(day.actual - day.forecast, Kwh(2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BacktestDay {
    /// The day on which its drives started.
    pub day: NaiveDate,
    /// The sum of its drives' distances.
    pub distance: Km,
    /// The sum of its drives' energy, as logged.
    pub actual: Kwh,
    /// The model's best guess, without allowances.
    pub forecast: Kwh,
    /// The energy that would have been set aside: with the margin, and without the reserve.
    pub planned: Kwh,
    /// What the day's speed and temperature cost relative to the 30 days before it.
    pub model_factor: f64,
}

impl BacktestDay {
    /// Whether the day needed more than was planned.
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
    /// assert!(result.days[0].is_short());
    /// ```
    pub fn is_short(&self) -> bool {
        self.actual.0 > self.planned.0 + KWH_SLACK
    }

    /// The least `cold + highway` with which the day would not have been short.
    fn needed_allowance(&self) -> f64 {
        let usual_kwh = self.forecast.0 / self.model_factor;
        least_allowance(self.actual.0 / usual_kwh, self.model_factor)
    }
}

/// The figures over all scored days. All but `days` are fractions: 0.05 is 5%.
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
/// assert_eq!(result.summary.map(|summary| summary.allowance_95), Some(0.25));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BacktestSummary {
    /// How many days were scored.
    pub days: usize,
    /// The share of days that needed more than was planned.
    pub short_days: f64,
    /// The mean of `(planned − actual) ÷ actual`: how much was charged for nothing.
    pub mean_margin: f64,
    /// The least `cold + highway` whose margin covers 95% of days. It is never negative, and does
    /// not depend on the allowances that the days were planned with.
    pub allowance_95: f64,
    /// The mean of `|forecast − actual| ÷ actual`.
    pub mean_absolute_error: f64,
    /// The mean of `(forecast − actual) ÷ actual`: negative when forecasts run low.
    pub bias: f64,
}

impl BacktestSummary {
    /// Sums up any choice of days, such as only the long ones. `None` when there are none.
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
    /// let mut days = backtest(&drives, NaiveDate::MIN, |at| at.date_naive()).days;
    /// days.retain(|day| day.distance >= Km(60.0));
    /// assert_eq!(BacktestSummary::of(&days).map(|summary| summary.short_days), Some(1.0));
    /// ```
    pub fn of(days: &[BacktestDay]) -> Option<Self> {
        let rank_95 = (days.len() * 95).div_ceil(100).checked_sub(1)?;
        let mut needed: Vec<f64> = days.iter().map(BacktestDay::needed_allowance).collect();
        let (_, &mut allowance_95, _) = needed.select_nth_unstable_by(rank_95, f64::total_cmp);
        let count = days.len() as f64;
        let mean = |value: fn(&BacktestDay) -> f64| days.iter().map(value).sum::<f64>() / count;
        Some(Self {
            days: days.len(),
            short_days: days.iter().filter(|day| day.is_short()).count() as f64 / count,
            mean_margin: mean(|day| day.planned.0 / day.actual.0 - 1.0),
            allowance_95,
            mean_absolute_error: mean(|day| (day.forecast.0 / day.actual.0 - 1.0).abs()),
            bias: mean(|day| day.forecast.0 / day.actual.0 - 1.0),
        })
    }
}
