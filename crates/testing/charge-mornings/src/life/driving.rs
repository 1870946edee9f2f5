//! How far a car goes each day, and on how much energy: from a real log, or generated.

use std::collections::BTreeMap;
use std::error::Error;
use std::f64::consts::TAU;
use std::path::Path;

use chrono::NaiveDate;
use fastrand::Rng;

use crate::chance::Chance;

const FILES: [&str; 3] = ["tesla_cybertruck.csv", "vw_egolf.csv", "mitsubishi_imiev.csv"];
/// A log of single drives, on one long journey. Every household's year has some days of it.
const HOLIDAY_FILE: &str = "tesla_roadtrip.csv";
const HOLIDAY_DAYS: usize = 10;
/// For a log that has no durations or no temperatures.
const USUAL_KMH: f64 = 60.0;
const USUAL_CELSIUS: f64 = 15.0;

/// One day. One with no driving still has the figures of the last day that had some.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrivingDay {
    pub(crate) km: f64,
    pub(crate) kwh_per_km: f64,
    pub(crate) kmh: f64,
    pub(crate) celsius: f64,
}

/// The real drive logs that are at hand. The default has none, so every year is generated.
#[derive(Default)]
pub struct Logs {
    everyday: Vec<Vec<DrivingDay>>,
    holiday: Vec<DrivingDay>,
}

impl Logs {
    /// Reads the four logs in a folder's `drives/`. Their first columns are the start, minutes,
    /// kilometres, kWh and °C.
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let read = |file| read_log(&folder.join("drives").join(file));
        let everyday = FILES.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { everyday, holiday: read(HOLIDAY_FILE)? })
    }

    /// That many days in a row, from any point of any log. A log that ends starts again.
    pub(super) fn days(&self, count: usize, rng: &mut Rng) -> Vec<DrivingDay> {
        let Some(log) = rng.choice(&self.everyday) else { return generate(count, rng) };
        let from_anywhere = |log: &[DrivingDay], count, rng: &mut Rng| -> Vec<_> {
            log.iter().cycle().skip(rng.usize(..log.len())).take(count).copied().collect()
        };
        let mut days = from_anywhere(log, count, rng);
        // The holiday was another car's, in another season, so only its distances, its speeds and
        // the ups and downs of its consumption carry over.
        let from = rng.usize(..count - HOLIDAY_DAYS);
        let replaced = &mut days[from..from + HOLIDAY_DAYS];
        let scale = mean_kwh_per_km(replaced) / mean_kwh_per_km(&self.holiday);
        for (day, holiday) in
            replaced.iter_mut().zip(from_anywhere(&self.holiday, HOLIDAY_DAYS, rng))
        {
            *day = DrivingDay {
                kwh_per_km: holiday.kwh_per_km * scale,
                celsius: day.celsius,
                ..holiday
            };
        }
        days
    }
}

pub(super) fn mean_kwh_per_km(days: &[DrivingDay]) -> f64 {
    days.iter().map(|day| day.kwh_per_km).sum::<f64>() / days.len() as f64
}

#[derive(Default)]
struct Totals {
    km: f64,
    kwh: f64,
    minutes: f64,
    celsius: Option<f64>,
}

fn read_log(file: &Path) -> Result<Vec<DrivingDay>, Box<dyn Error>> {
    let mut totals = BTreeMap::<NaiveDate, Totals>::new();
    for row in csv::Reader::from_path(file)?.deserialize() {
        let (start, minutes, km, kwh, celsius): (String, Option<f64>, f64, f64, Option<f64>) = row?;
        let day = totals.entry(NaiveDate::parse_and_remainder(&start, "%F")?.0).or_default();
        (day.km, day.kwh, day.celsius) = (day.km + km, day.kwh + kwh, celsius);
        day.minutes += minutes.unwrap_or(km / USUAL_KMH * 60.0);
    }
    totals.retain(|_, day| day.km >= 1.0 && day.kwh > 0.0 && day.minutes > 0.0);
    let mut days = Vec::new();
    let next_dates = totals.keys().skip(1).map(Some).chain([None]);
    for ((date, day), next) in totals.iter().zip(next_dates) {
        let driven = DrivingDay {
            km: day.km,
            kwh_per_km: day.kwh / day.km,
            kmh: day.km / day.minutes * 60.0,
            celsius: day.celsius.unwrap_or(USUAL_CELSIUS),
        };
        let idle_days = next.map_or(0, |next| (*next - *date).num_days() as usize - 1);
        days.push(driven);
        days.extend(vec![DrivingDay { km: 0.0, ..driven }; idle_days]);
    }
    Ok(days)
}

/// A commuter with a long day about once a week. Each car answers to cold and speed in its own
/// degree, which is not the forecast's.
fn generate(count: usize, rng: &mut Rng) -> Vec<DrivingDay> {
    let (mild_kwh_per_km, commute) = (rng.between(0.14..0.24), rng.between(15.0..110.0));
    let (cold_slope, drag) = (rng.between(0.004..0.018), rng.between(0.1..0.35));
    let (mean_celsius, season) = (rng.between(5.0..20.0), rng.between(0.0..TAU));
    let day = |index: usize| {
        let km = match rng.u32(..100) {
            0..18 => 0.0,
            18..32 => rng.between(150.0..420.0),
            32..35 => rng.between(420.0..800.0),
            _ => commute * rng.between(0.6..1.5),
        };
        let swing = 13.0 * (season + TAU * index as f64 / 365.0).sin();
        let celsius = mean_celsius + swing + rng.between(-4.0..4.0);
        let kmh = (35.0 + km / 6.0).min(100.0) * rng.between(0.85..1.15);
        let cold = 1.0 + cold_slope * (18.0 - celsius).max(0.0);
        let speed = 1.0 - drag + drag * (kmh / 80.0).powi(2);
        let luck = 1.0 + rng.between(-0.1..0.1) + rng.between(-0.1..0.1);
        DrivingDay { km, kwh_per_km: mild_kwh_per_km * cold * speed * luck, kmh, celsius }
    };
    (0..count).map(day).collect()
}
