//! A back-test, for a person.

use charge_cli::Printout;
use charge_diagnostics::{Backtest, BacktestDay};

use crate::terminal::{facts, heading};

const CHART_WIDTH: usize = 40;

pub(crate) fn show(Backtest { vehicle, days, summary }: &Backtest, out: &mut Printout) {
    let short = days.iter().filter(|day| day.actual_kwh > day.planned_kwh).count();
    let spare_kwh: f64 = days.iter().map(|day| (day.planned_kwh - day.actual_kwh).max(0.0)).sum();
    out.line(heading(format_args!(
        "{vehicle}: the plan, replayed on {} days of 50 km or more",
        summary.days
    )));
    out.line(facts([
        (
            "Short",
            format!(
                "on {short} of them ({:.1}%), which would have dipped into the reserve",
                summary.short_days_percent
            ),
        ),
        (
            "Charged for nothing",
            format!(
                "{:.1} kWh a day; the plan was {:.1}% above what was used, on average",
                spare_kwh / days.len() as f64,
                summary.mean_margin_percent
            ),
        ),
        (
            "Allowances",
            format!(
                "a sum of {:.2} would have covered 95% of days; the enrolled ones add up to {:.2}",
                // Rounded up, since the figure is a least value.
                (summary.allowance_95_fraction * 100.0 - 1e-6).ceil().abs() / 100.0,
                summary.enrolled_allowance_fraction
            ),
        ),
        (
            "Forecast error",
            format!(
                "{:.1}% on average, with a bias of {:+.1}%",
                summary.mean_absolute_error_percent, summary.bias_percent
            ),
        ),
    ]));

    // Bins of five points, centred on zero, with open ends.
    let bin = |day: &BacktestDay| {
        ((day.forecast_kwh / day.actual_kwh - 1.0) * 20.0).round().clamp(-5.0, 5.0) as i32
    };
    let count = |step| days.iter().filter(|day| bin(day) == step).count();
    let tallest = (-5..=5).map(count).fold(CHART_WIDTH, usize::max);
    out.line("\nDays by the forecast's error, before the margin (below zero, it was too low):");
    for step in -5..=5 {
        let open_end = match step {
            -5 => '≤',
            5 => '≥',
            _ => ' ',
        };
        let bar = "█".repeat((count(step) * CHART_WIDTH).div_ceil(tallest));
        out.line(format_args!(" {open_end}{:>+4}% {:>4} {bar}", step * 5, count(step)));
    }
}
