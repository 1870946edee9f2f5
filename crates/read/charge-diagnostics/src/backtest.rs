//! The forecast and the plan, replayed on a car's own history. This is advice: a poll still uses
//! only the enrolled allowances and the last 30 days.

use charge_planner::{allowances, energy_code};
use charge_survey::{Authority, Sources};
use charge_types::{Code, Day, Result, limits};
use gateway::Batch;
use serde::Serialize;

use crate::drive_log::{DriveLog, DriveLogReads};

/// How the plan would have done.
#[derive(Serialize)]
pub struct Backtest {
    /// The car's alias.
    pub vehicle: String,
    /// Each day of 50 km or more that has enough driving before it.
    pub days: Vec<BacktestDay>,
    /// Those days taken together.
    pub summary: BacktestSummary,
    /// How well the loss while parked was forecast, if the log has enough rests to tell.
    pub parked_loss: Option<ParkedLossSummary>,
}

/// The rests between drives taken together. Each figure is a mean, in points of charge.
#[derive(Serialize)]
pub struct ParkedLossSummary {
    /// How many rests were scored.
    pub rests: usize,
    /// What a rest lost.
    pub mean_loss_points: f64,
    /// How far off the forecast was.
    pub mean_absolute_error_points: f64,
    /// How much too high it was.
    pub bias_points: f64,
}

/// One replayed day.
#[derive(Serialize)]
pub struct BacktestDay {
    /// The day, at home.
    pub day: Day,
    /// How far the car went.
    pub distance_km: f64,
    /// What it used.
    pub actual_kwh: f64,
    /// What the 30 days before it predicted.
    pub forecast_kwh: f64,
    /// What a poll would have planned for, with the margin and without the reserve.
    pub planned_kwh: f64,
    /// Whether it used more than that.
    pub is_short: bool,
}

/// The replayed days taken together.
#[derive(Serialize)]
pub struct BacktestSummary {
    /// How many there are.
    pub days: usize,
    /// The share of them that needed more than was planned.
    pub short_days_percent: f64,
    /// How much more was planned than used, on average.
    pub mean_margin_percent: f64,
    /// How far off the forecast was, on average.
    pub mean_absolute_error_percent: f64,
    /// How much too high the forecast was, on average.
    pub bias_percent: f64,
    /// The least sum of the two allowances whose margin covers 95% of the days.
    pub allowance_95_fraction: f64,
    /// The sum that is enrolled.
    pub enrolled_allowance_fraction: f64,
}

/// Replays that many days of one car.
pub fn backtest(sources: &Sources<'_>, selector: &str, days: u32) -> Result<Backtest> {
    let authority = Authority::establish(sources)?;
    let (fleet, enrollment) = (authority.fleet(sources)?, authority.enrollment());
    let (car, home, now) =
        (fleet.require(selector)?, enrollment.home_timezone, sources.clock.now());
    let (first, mut batch) = (home.day(now).back(days), Batch::default());
    let reads = DriveLogReads::ask(&mut batch, &car.vin, home, first, now);
    let DriveLog { drives, levels, .. } = reads.take(&batch.run(sources.network, limits::PLANNING));
    let drives = drives?;
    authority.fence(sources)?;

    let allowances = allowances(enrollment);
    let replay = energy_estimate::backtest_plan(&drives, first.0, |at| home.day(at).0, allowances)
        .map_err(energy_code)?;
    let summary = replay.summary.ok_or(Code::TooLittleHistory)?;
    let day = |day: &energy_estimate::BacktestDay| BacktestDay {
        day: Day(day.day),
        distance_km: day.distance.0,
        actual_kwh: day.actual.0,
        forecast_kwh: day.forecast.0,
        planned_kwh: day.planned.0,
        is_short: day.is_short(),
    };
    Ok(Backtest {
        vehicle: car.alias.clone(),
        days: replay.days.iter().map(day).collect(),
        parked_loss: energy_estimate::backtest_parked_loss(&levels, home.start(first, 0)).map(
            |score| ParkedLossSummary {
                rests: score.rests,
                mean_loss_points: score.mean_loss.0,
                mean_absolute_error_points: score.mean_absolute_error.0,
                bias_points: score.bias.0,
            },
        ),
        summary: BacktestSummary {
            days: summary.days,
            short_days_percent: summary.short_days * 100.0,
            mean_margin_percent: summary.mean_margin * 100.0,
            mean_absolute_error_percent: summary.mean_absolute_error * 100.0,
            bias_percent: summary.bias * 100.0,
            allowance_95_fraction: summary.allowance_95,
            enrolled_allowance_fraction: allowances.cold + allowances.highway,
        },
    })
}
