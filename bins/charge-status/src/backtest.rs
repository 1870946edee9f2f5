//! The forecast, replayed on a car's own history.

use charge_cli::Output;
use charge_survey::{Authority, Sources};
use charge_types::{Code, Day, Result, Timestamp, Vin, limits};
use chrono::TimeDelta;
use energy_estimate::Drive;
use gateway::Batch;
use serde::Serialize;

use crate::terminal::{cell, heading, show, table, with_progress};

const LEARNING_DAYS: u32 = 30;
/// Tessie documents no paging and no row limit, so a long span is read in parts, side by side.
const PART: TimeDelta = TimeDelta::days(60);
/// Nor does it say which end of a drive it compares.
const OVERLAP: TimeDelta = TimeDelta::days(1);
const CHART_WIDTH: usize = 40;

#[derive(Serialize)]
struct Backtest {
    vehicle: String,
    days: Vec<TestedDay>,
    summary: Summary,
}

#[derive(Serialize)]
struct TestedDay {
    day: Day,
    distance_km: f64,
    actual_kwh: f64,
    forecast_kwh: f64,
}

#[derive(Serialize)]
struct Summary {
    days: usize,
    mean_absolute_error_percent: f64,
    bias_percent: f64,
    allowance_95_fraction: f64,
    enrolled_allowance_fraction: f64,
}

pub(crate) fn run(sources: &Sources<'_>, selector: &str, days: u32, output: Output) -> Result<()> {
    let backtest = with_progress("Reading the car's drives", || replay(sources, selector, days))?;
    output.answer(&backtest, present);
    Ok(())
}

fn replay(sources: &Sources<'_>, selector: &str, days: u32) -> Result<Backtest> {
    let authority = Authority::establish(sources)?;
    let (fleet, enrollment, now) =
        (authority.fleet(sources)?, authority.enrollment(), sources.clock.now());
    let (car, home) = (fleet.require(selector)?, enrollment.home_timezone);
    let first = home.day(now).back(days);
    let drives = history(sources, &car.vin, home.start(first.back(LEARNING_DAYS), 0), now)?;
    authority.fence(sources)?;

    let result = energy_estimate::backtest(&drives, first.0, |at| home.day(at).0);
    let summary = result.summary.ok_or(Code::TooLittleHistory)?;
    let tested = |day: &energy_estimate::BacktestDay| TestedDay {
        day: Day(day.day),
        distance_km: day.distance.0,
        actual_kwh: day.actual.0,
        forecast_kwh: day.forecast.0,
    };
    Ok(Backtest {
        vehicle: car.alias.clone(),
        days: result.days.iter().map(tested).collect(),
        summary: Summary {
            days: result.days.len(),
            mean_absolute_error_percent: summary.mean_absolute_error * 100.0,
            bias_percent: summary.bias * 100.0,
            allowance_95_fraction: summary.allowance_95,
            enrolled_allowance_fraction: enrollment.cold_buffer_fraction
                + enrollment.highway_buffer_fraction,
        },
    })
}

fn history(sources: &Sources<'_>, vin: &Vin, from: Timestamp, to: Timestamp) -> Result<Vec<Drive>> {
    let mut batch = Batch::default();
    let starts = (0..).map(|part| from + PART * part).take_while(|start| *start < to);
    let ask = |start| {
        (
            start..start + PART,
            batch.ask(tessie_client::drives(vin, start, to.min(start + PART + OVERLAP))),
        )
    };
    let parts: Vec<_> = starts.map(ask).collect();
    let (answers, mut drives) = (batch.run(sources.network, limits::PLANNING), Vec::new());
    for (part, ticket) in parts {
        drives.extend(
            answers
                .take(ticket)?
                .drives
                .into_iter()
                .filter(|drive| part.contains(&drive.started_at)),
        );
    }
    Ok(drives)
}

fn present(Backtest { vehicle, days, summary }: &Backtest) {
    heading(&format!("{vehicle}: forecast against actual energy, on days of 50 km or more"));
    let rows = [
        ("Days", summary.days.to_string()),
        ("Mean absolute error", format!("{:.1}%", summary.mean_absolute_error_percent)),
        ("Bias", format!("{:+.1}%", summary.bias_percent)),
    ];
    table(&[], rows.map(|(name, value)| [cell(name), cell(value)]));

    // Bins of five points, centred on zero, with open ends.
    let bin = |day: &TestedDay| {
        ((day.forecast_kwh / day.actual_kwh - 1.0) * 20.0).round().clamp(-5.0, 5.0) as i32
    };
    let counts: Vec<_> =
        (-5..=5).map(|step| (step, days.iter().filter(|day| bin(day) == step).count())).collect();
    let tallest = counts.iter().map(|(_, count)| *count).max().unwrap_or(0).max(CHART_WIDTH);
    show("\nDays by error (below zero, the forecast was too low):");
    for (step, count) in counts {
        let open = match step {
            -5 => '≤',
            5 => '≥',
            _ => ' ',
        };
        show(format_args!(
            " {open}{:>+4}% {count:>4} {}",
            step * 5,
            "█".repeat((count * CHART_WIDTH).div_ceil(tallest))
        ));
    }
    show(format_args!(
        "\nAllowances that add up to {:.2} would have covered 95% of these days.\n\
         The enrolled cold_buffer_fraction and highway_buffer_fraction add up to {:.2}.",
        (summary.allowance_95_fraction * 100.0 - 1e-6).ceil().abs() / 100.0,
        summary.enrolled_allowance_fraction
    ));
}
