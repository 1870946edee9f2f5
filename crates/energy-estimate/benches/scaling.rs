//! Prints how the cost grows with the history, and the cost of a year's back-test.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use energy_estimate::{CapacitySample, Celsius, Drive, Km, Kwh, Measurements, backtest};

const NOW: DateTime<Utc> = DateTime::UNIX_EPOCH;

/// Varied drives spread evenly over `days`, newest first.
fn history(count: i64, days: i64) -> Vec<Drive> {
    (0..count)
        .map(|n| {
            let spread = |step: f64| (n as f64 * step).fract();
            let km = 5.0 + 60.0 * spread(0.618_034);
            Drive {
                started_at: NOW - TimeDelta::seconds(n * days * 86_400 / count),
                distance: Km(km),
                energy: Kwh(km * (0.14 + 0.1 * spread(0.414_214))),
                duration: Some(Duration::from_secs_f64(km * (32.0 + 80.0 * spread(0.732_051)))),
                outside: Some(Celsius(30.0 * spread(0.236_068) - 5.0)),
            }
        })
        .collect()
}

fn median_seconds<T>(run: impl Fn() -> T) -> f64 {
    let mut times = [(); 51].map(|()| {
        let start = Instant::now();
        black_box(run());
        start.elapsed()
    });
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = io::stdout().lock();
    let mut row = |name: &str, drives: &[Drive], seconds: f64| {
        let (count, ms) = (drives.len(), seconds * 1e3);
        let each = seconds * 1e9 / count as f64;
        writeln!(out, "{name:<18} {count:>7} drives {ms:>8.3} ms {each:>6.0} ns a drive")
    };
    let capacities = [CapacitySample { at: NOW, capacity: Kwh(75.0) }];
    for count in [100, 1_000, 10_000, 100_000] {
        let drives = history(count, 30);
        let measure = || Measurements::new(NOW, black_box(&drives), &capacities);
        // Timing a refusal would flatter the figures.
        measure()?;
        row("Measurements::new", &drives, median_seconds(measure))?;
    }
    let year = history(395 * 5, 395);
    let from: NaiveDate = (NOW - TimeDelta::days(364)).date_naive();
    let replay = || backtest(black_box(&year), from, |at| at.date_naive());
    row(&format!("backtest, {} days", replay().days.len()), &year, median_seconds(replay))?;
    Ok(())
}
