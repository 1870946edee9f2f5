//! A back-test, for a person.

use charge_charts::planned_against_used;
use charge_cli::Printout;
use charge_diagnostics::Backtest;

use crate::terminal::{facts, heading};

pub(crate) fn show(
    Backtest { vehicle, days, summary, parked_loss }: &Backtest,
    out: &mut Printout,
) {
    let short = days.iter().filter(|day| day.is_short).count();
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
        (
            "Loss while parked",
            match parked_loss {
                Some(loss) => format!(
                    "{:.1} points a rest, forecast to within {:.1} on average, over {} rests",
                    loss.mean_loss_points, loss.mean_absolute_error_points, loss.rests
                ),
                None => "too few rests of 6 hours to 3 days to score".to_owned(),
            },
        ),
    ]));
    out.line(format_args!("\n{}", planned_against_used(days)));
}
