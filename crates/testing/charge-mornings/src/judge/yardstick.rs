//! The judge's own arithmetic: the range of charges that a fair forecast could ask for.

use std::collections::BTreeMap;

use charge_sim::Drive;

/// Fair forecasts weigh the past in different ways, and may differ from a plain mean by this much.
const FORECAST_TOLERANCE: f64 = 0.1;

pub(super) struct Yardstick {
    pub(super) allowances: f64,
    pub(super) reserve: f64,
    capacity_kwh: f64,
    /// The kilometres and the kWh of each day so far.
    days: BTreeMap<usize, (f64, f64)>,
}

impl Yardstick {
    pub(super) fn new(capacity_kwh: f64) -> Self {
        Self { allowances: 0.0, reserve: 0.0, capacity_kwh, days: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, day: usize, drives: &[Drive]) {
        let (km, kwh) = self.days.entry(day).or_default();
        *km += drives.iter().map(Drive::km).sum::<f64>();
        *kwh += drives.iter().map(|drive| drive.kwh).sum::<f64>();
    }

    pub(super) fn points(&self, kwh: f64) -> f64 {
        kwh / self.capacity_kwh * 100.0
    }

    /// The charge that leaves the reserve after using this much.
    pub(super) fn need(&self, kwh: f64) -> f64 {
        self.points(kwh) + self.reserve
    }

    /// The car's mean consumption over the week and over the month before a day.
    fn consumptions(&self, day: usize) -> impl Iterator<Item = f64> {
        let mean = move |span: usize| {
            let days = self.days.range(day.saturating_sub(span)..day).map(|(_, totals)| totals);
            let (km, kwh) = days.fold((0.0, 0.0), |sum, day| (sum.0 + day.0, sum.1 + day.1));
            (km > 20.0).then(|| kwh / km)
        };
        [7, 30].into_iter().filter_map(mean)
    }

    /// The least that a fair forecast with the owner's allowances asks for a distance.
    pub(super) fn least(&self, day: usize, km: f64) -> f64 {
        let kwh = km * self.consumptions(day).fold(f64::INFINITY, f64::min);
        self.need(kwh * (1.0 + self.allowances) * (1.0 - FORECAST_TOLERANCE))
    }

    /// The most that one asks, for a distance that will really take `true_kwh`.
    pub(super) fn most(&self, day: usize, km: f64, true_kwh: f64) -> f64 {
        let kwh = self.consumptions(day).map(|per_km| km * per_km).fold(true_kwh, f64::max);
        self.need(kwh * (1.0 + self.allowances) * (1.0 + FORECAST_TOLERANCE))
    }
}
