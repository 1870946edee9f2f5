//! Prints how the cost grows with the history and with a timeline's legs, and the cost of a year's back-test.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use energy_estimate::*;

const NOW: DateTime<Utc> = DateTime::UNIX_EPOCH;

/// Varied drives spread evenly over `days`, newest first. Thousands in a month overlap each other.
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
    let mut row = |name: &str, count: usize, seconds: f64| {
        let (ms, each) = (seconds * 1e3, seconds * 1e9 / count as f64);
        writeln!(out, "{name:<28} {count:>7} rows {ms:>8.3} ms {each:>6.0} ns a row")
    };
    let capacities = [CapacitySample { at: NOW, capacity: Kwh(75.0) }];
    for (name, is_timed) in [("measure, bare dates", false), ("measure, overlapping times", true)] {
        for count in [100, 1_000, 10_000, 100_000] {
            let mut drives = history(count, 29);
            for drive in drives.iter_mut().filter(|_| !is_timed) {
                drive.started_at =
                    drive.started_at.date_naive().and_time(Default::default()).and_utc();
            }
            let measure = || Measurements::new(NOW, black_box(&drives), &capacities);
            // Timing a refusal would flatter the figures.
            measure()?;
            row(name, drives.len(), median_seconds(measure))?;
        }
    }
    let car = Measurements::new(NOW, &history(100, 30), &capacities)?;
    let plug = Plug::Charging { power: Some(Kw(7.0)) };
    let snapshot = Snapshot { plug, ..Snapshot::unplugged(NOW, Percent(40.0)) };
    for count in [10, 100, 1_000, 10_000] {
        let hour = Duration::from_hours(1);
        let leg = |n: i64| TimedLeg::new(NOW + TimeDelta::hours(12 + 5 * n), Km(80.0), hour);
        let legs: Vec<_> = (0..count).map(leg).collect();
        let tour = Tour { errands: Vec::new(), days: legs.chunks(5).map(Vec::from).collect() };
        let follow = || car.timeline(&snapshot, black_box(&tour), Allowances::default());
        follow()?;
        row("timeline", legs.len(), median_seconds(follow))?;
    }
    let year = history(395 * 5, 395);
    let from: NaiveDate = (NOW - TimeDelta::days(364)).date_naive();
    let replay = || backtest(black_box(&year), from, |at| at.date_naive());
    row(&format!("backtest, {} days", replay().days.len()), year.len(), median_seconds(replay))?;
    Ok(())
}
