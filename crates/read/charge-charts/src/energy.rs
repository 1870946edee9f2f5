//! What each day of a back-test used, against what was planned for it.

use anstyle::AnsiColor;
use charge_diagnostics::BacktestDay;

use crate::canvas::Canvas;

const ROWS: usize = 15;
const COLUMNS: usize = 60;
/// The columns before the plot, which hold the scale.
const LEFT: usize = 8;
/// Each scale is divided into this many round steps.
const STEPS: usize = 5;

/// The picture. A day on the diagonal used exactly what was planned, and one above it fell short.
pub fn planned_against_used(days: &[BacktestDay]) -> String {
    let most = days.iter().map(|day| day.planned_kwh.max(day.actual_kwh)).fold(1.0, f64::max);
    let step = round_step(most / STEPS as f64);
    let cell =
        |kwh: f64, cells: usize| (kwh / (step * STEPS as f64) * cells as f64).round() as usize;
    // Row 0 is the title, and the last row of the plot is its axis.
    let (axis, mut canvas) = (ROWS + 1, Canvas::new(ROWS + 4));
    canvas.write(0, 1, "kWh used", None);
    for row in 1..axis {
        canvas.write(row, LEFT, "│", None);
        canvas.write(row, LEFT + (axis - row) * COLUMNS / ROWS, "╱", None);
    }
    canvas.write(axis, LEFT, &format!("└{}", "─".repeat(COLUMNS)), None);
    for kwh in (1..=STEPS).map(|count| step * count as f64) {
        canvas.write(axis - cell(kwh, ROWS), 0, &format!("{kwh:>7.0} ┤"), None);
        canvas.write(axis, LEFT + cell(kwh, COLUMNS), "┬", None);
        canvas.write(axis + 1, LEFT + cell(kwh, COLUMNS) - 2, &format!("{kwh:^5.0}"), None);
    }
    // The short days go on top, since they are the ones to see.
    let marks = [(false, "•", AnsiColor::Green), (true, "x", AnsiColor::Red)];
    for (is_short, mark, colour) in marks {
        for day in days.iter().filter(|day| day.is_short == is_short) {
            let (up, right) =
                (cell(day.actual_kwh, ROWS).max(1), cell(day.planned_kwh, COLUMNS).max(1));
            canvas.write(axis.saturating_sub(up), LEFT + right, mark, Some(colour));
        }
    }
    canvas.write(axis + 2, LEFT, "• enough", Some(AnsiColor::Green));
    canvas.write(axis + 2, LEFT + 11, "x short", Some(AnsiColor::Red));
    canvas.write(axis + 2, LEFT + 21, "╱ exactly as planned", None);
    canvas.write(axis + 2, LEFT + COLUMNS - 9, "kWh planned", None);
    canvas.text()
}

/// The least whole step with at most one digit before its zeros that is `at_least` this.
fn round_step(at_least: f64) -> f64 {
    let magnitude = 10_f64.powf(at_least.log10().floor()).max(1.0);
    (at_least / magnitude).ceil() * magnitude
}
