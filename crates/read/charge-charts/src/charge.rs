//! A car's charge from now until it is home again.

use anstyle::AnsiColor;
use charge_diagnostics::{ChargeLine, ChargePoint};
use charge_types::{HomeZone, Timestamp};
use chrono::{TimeDelta, Timelike};
use energy_estimate::Activity;

use crate::canvas::Canvas;

/// Each row is ten points of charge, and its blocks show eighths of that.
const ROWS: usize = 10;
const BLOCKS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
const COLUMNS: usize = 58;
/// The columns before the plot, which hold the scale.
const LEFT: usize = 7;
/// The rows below the plot.
const AXIS: usize = ROWS;
const TIMES: usize = ROWS + 1;
const LEGEND: usize = ROWS + 2;
/// The hours between the times that are written below the axis, from which the least that fits is taken.
const TICK_HOURS: [u32; 7] = [2, 3, 6, 12, 24, 48, 72];
const TICK_COLUMNS: f64 = 8.0;

/// The picture. Its axis says what the car is doing.
pub fn charge_over_time(line: &ChargeLine, home: HomeZone) -> String {
    let (Some(first), Some(last)) = (line.points.first(), line.points.last()) else {
        return String::new();
    };
    let span = (last.at - first.at).max(TimeDelta::minutes(1));
    let column_of = |at: Timestamp| {
        let share = (at - first.at).as_seconds_f64() / span.as_seconds_f64();
        ((share * COLUMNS as f64) as usize).min(COLUMNS - 1)
    };
    let mut canvas = Canvas::new(LEGEND + 1);
    draw_scale(&mut canvas, line);
    for (column, (percent, activity)) in columns(&line.points, &column_of).into_iter().enumerate() {
        draw_column(&mut canvas, LEFT + column, percent, activity);
    }
    draw_times(&mut canvas, home, first.at, span, &column_of);
    let mut legend_column = LEFT;
    for (activity, name) in [
        (Activity::Charging, "charging"),
        (Activity::Driving, "driving"),
        (Activity::Parked, "parked"),
        (Activity::Stop, "charging stop"),
    ] {
        if line.points.iter().any(|point| point.after == activity) {
            let (mark, colour) = look(activity);
            canvas.write(LEGEND, legend_column, &format!("{mark} {name}"), Some(colour));
            legend_column += name.len() + 5;
        }
    }
    canvas.text()
}

/// The charge and the activity that stand for each column. A short drive or a stop outranks the
/// parked hours that share its column, so that it never vanishes from a long trip.
fn columns(points: &[ChargePoint], column_of: &dyn Fn(Timestamp) -> usize) -> Vec<(f64, Activity)> {
    let rank = |activity| match activity {
        Activity::Parked => 0,
        Activity::Charging => 1,
        Activity::Driving => 2,
        Activity::Stop => 3,
    };
    let mut columns = vec![(0.0, Activity::Parked); COLUMNS];
    for [from, to] in points.array_windows() {
        let (first, last) = (column_of(from.at), column_of(to.at));
        for (step, column) in columns[first..=last.max(first)].iter_mut().enumerate() {
            let share = if last > first { step as f64 / (last - first) as f64 } else { 1.0 };
            if rank(to.after) >= rank(column.1) {
                *column = (from.percent + (to.percent - from.percent) * share, to.after);
            }
        }
    }
    columns
}

fn look(activity: Activity) -> (&'static str, AnsiColor) {
    match activity {
        Activity::Parked => ("─", AnsiColor::Blue),
        Activity::Charging => ("+", AnsiColor::Green),
        Activity::Driving => (">", AnsiColor::Yellow),
        Activity::Stop => ("▲", AnsiColor::Red),
    }
}

fn draw_column(canvas: &mut Canvas, column: usize, percent: f64, activity: Activity) {
    let (mark, colour) = look(activity);
    let eighths = (percent / 100.0 * (ROWS * BLOCKS.len()) as f64).round() as usize;
    for row in 0..ROWS {
        if let Some(in_row) = eighths.checked_sub(row * BLOCKS.len() + 1) {
            canvas.write(
                ROWS - 1 - row,
                column,
                BLOCKS[in_row.min(BLOCKS.len() - 1)],
                Some(colour),
            );
        }
    }
    canvas.write(AXIS, column, mark, Some(colour));
}

/// The percentages on the left, and the limit and the reserve across the plot.
fn draw_scale(canvas: &mut Canvas, line: &ChargeLine) {
    for row in 0..ROWS {
        let label =
            if row % 2 == 0 { format!("{:>4}% ┤", 100 - row * 10) } else { "      │".into() };
        canvas.write(row, 0, &label, None);
    }
    canvas.write(AXIS, LEFT - 1, "└", None);
    for (name, percent) in [("reserve", line.reserve_percent), ("limit", line.limit_percent)] {
        let row = ((100.0 - percent) / 10.0).clamp(0.0, (ROWS - 1) as f64) as usize;
        canvas.write(row, LEFT, &format!("{} {name} {percent:.0}%", "┄".repeat(COLUMNS + 1)), None);
    }
}

/// The day's name at midnight, and the hour at other round times.
fn draw_times(
    canvas: &mut Canvas,
    home: HomeZone,
    start: Timestamp,
    span: TimeDelta,
    column_of: &dyn Fn(Timestamp) -> usize,
) {
    let columns_an_hour = COLUMNS as f64 * 3600.0 / span.as_seconds_f64();
    let fits = |hours: &u32| f64::from(*hours) * columns_an_hour >= TICK_COLUMNS;
    let step = TICK_HOURS.into_iter().find(fits).unwrap_or(TICK_HOURS[TICK_HOURS.len() - 1]);
    canvas.write(TIMES, LEFT - 1, "now", None);
    let first_day = home.day(start);
    let ticks =
        (0..).step_by(step as usize).map(|hour| home.start(first_day.ahead(hour / 24), hour % 24));
    for at in ticks.take(COLUMNS).filter(|at| start < *at && *at - start <= span) {
        let (local, column) = (home.local(at), LEFT + column_of(at));
        let label = local.format(if local.hour() == 0 { "%a %-d" } else { "%R" }).to_string();
        if canvas.is_free(TIMES, column - 1..=column) {
            canvas.write(TIMES, column, &label, None);
        }
    }
}
