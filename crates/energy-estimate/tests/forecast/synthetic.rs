//! Accuracy on an invented car, beside two simpler forecasts.

use energy_estimate::chrono::NaiveTime;
use energy_estimate::*;

use crate::support::*;

/// Ten years of a car whose response to speed and cold has another shape than the model's curve,
/// with 7% noise on each day and 5% more on each drive.
fn synthetic_log(drives_a_day: i32) -> Vec<Drive> {
    let mut state = 1_u64;
    let mut normal = || {
        let uniforms = (0..12).map(|_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 32) as f64 / f64::from(u32::MAX)
        });
        uniforms.sum::<f64>() - 6.0
    };
    let mut log = Vec::new();
    for day in 0..3650 {
        let celsius = 10.0 - 14.0 * (day as f64 / 58.1).cos() + 5.0 * normal();
        let day_noise = 1.0 + 0.07 * normal();
        for _ in 0..drives_a_day {
            let km = (4.1 + 1.1 * normal()).exp().min(700.0) / f64::from(drives_a_day);
            let kmh = (20.0 * km.ln() - 10.0 + 10.0 * normal()).clamp(20.0, 125.0);
            let rate = 0.22
                * (1.0 + 0.0045 * (kmh - 45.0).max(0.0))
                * (1.0 + 0.012 * (18.0 - celsius).max(0.0))
                * day_noise
                * (1.0 + 0.05 * normal());
            log.push(Drive {
                duration: leg(km, kmh).duration,
                outside: Some(Celsius(celsius)),
                // Like a real car it pays for starting up, though here as a fixed 0.3 kWh.
                ..dated(drive(day, km, km * rate + 0.3))
            });
        }
    }
    log
}

/// The documented curve, written out apart from the crate's.
fn curve(drive: &Drive) -> f64 {
    let kmh = drive.distance.0 * 3600.0 / drive.duration.unwrap().as_secs_f64();
    (1.0 + 0.3 * (kmh.clamp(50.0, 130.0).powi(2) - 2500.0) / 9600.0)
        * (1.0 + 0.01 * (15.0 - drive.outside.unwrap().0).max(0.0))
}

/// A baseline forecast: the unweighted 30-day mean, with `cost` taken out and the day's put back.
fn baseline(log: &[Drive], day: NaiveDate, cost: fn(&Drive) -> f64) -> f64 {
    let after = |days| {
        let midnight = (day - TimeDelta::days(days)).and_time(NaiveTime::MIN).and_utc();
        log.partition_point(|drive| drive.started_at >= midnight)
    };
    let (today, history) = (&log[after(-1)..after(0)], &log[after(0)..after(30)]);
    let level = history.iter().map(|drive| drive.energy.0 / cost(drive)).sum::<f64>()
        / history.iter().map(|drive| drive.distance.0).sum::<f64>();
    today.iter().map(|drive| drive.distance.0 * level * cost(drive)).sum()
}

#[test]
fn a_synthetic_car_beats_the_plain_mean_and_matches_the_bare_curve() {
    for (drives_a_day, least_km) in [(1, 50.0), (1, 200.0), (4, 50.0), (4, 200.0)] {
        let log = synthetic_log(drives_a_day);
        let mut days = replay(&log).days;
        days.retain(|day| day.distance.0 >= least_km);
        let error = |forecast: &dyn Fn(&BacktestDay) -> f64| {
            let errors = days.iter().map(|day| (forecast(day) / day.actual.0 - 1.0).abs());
            errors.sum::<f64>() / days.len() as f64
        };
        let model = error(&|day| day.forecast.0);
        let bare_curve = error(&|day| baseline(&log, day.day, curve));
        let mean = error(&|day| baseline(&log, day.day, |_| 1.0));
        println!(
            "{drives_a_day} a day, {} days from {least_km} km: model {model:.4}, curve {bare_curve:.4}, mean {mean:.4}",
            days.len()
        );
        assert!(model < mean);
        assert!(model < bare_curve + 0.001);
    }
}
