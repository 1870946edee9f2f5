//! How fast a car charges at home, going by its own past charges.

use charge_types::{Code, Location, Timestamp, Vin};
use chrono::TimeDelta;
use gateway::Read;
use tessie_client::Charge;

const SPAN: TimeDelta = TimeDelta::days(90);
const LATEST_CHARGES: usize = 10;
/// A position that is taken in a garage can be this far off.
const HOME_RADIUS_M: f64 = 200.0;

/// What is known of where and how one car has charged.
#[derive(Clone, Default)]
pub(crate) struct ChargeLog {
    charges: Vec<Charge>,
    here: Option<Location>,
}

impl ChargeLog {
    pub(crate) fn read(vin: &Vin, now: Timestamp) -> Read<Vec<Charge>> {
        tessie_client::charges(vin, now - SPAN, now)
    }

    /// This is only advice, so a failed read is a log with nothing in it.
    pub(crate) fn new(charges: Result<Vec<Charge>, Code>, here: Option<Location>) -> Self {
        Self { charges: charges.unwrap_or_default(), here }
    }

    /// The median of the latest charges at home. Not every reply names the place of a charge, so
    /// the car's own position counts too while it is at home.
    fn rate(&self, home_labels: &[String]) -> Option<f64> {
        let is_home =
            |label: &Option<String>| label.as_ref().is_some_and(|it| home_labels.contains(it));
        let home =
            self.here.as_ref().filter(|here| is_home(&here.label)).and_then(|it| it.position);
        let is_at_home = |charge: &&Charge| {
            is_home(&charge.label)
                || home.zip(charge.position).is_some_and(|(a, b)| a.metres_to(b) <= HOME_RADIUS_M)
        };
        let latest = self.charges.iter().filter(is_at_home).take(LATEST_CHARGES);
        let mut rates: Vec<_> = latest.map(|charge| charge.kw).collect();
        rates.sort_by(f64::total_cmp);
        Some(rates.get(rates.len() / 2)?.midpoint(rates[(rates.len() - 1) / 2]))
    }
}

/// The slowest car's rate into the battery, to a tenth of a kW.
pub(crate) fn slowest_rate<'a>(
    logs: impl IntoIterator<Item = &'a ChargeLog>,
    home_labels: &[String],
) -> Option<f64> {
    let slowest =
        logs.into_iter().filter_map(|log| log.rate(home_labels)).min_by(f64::total_cmp)?;
    Some((slowest * 10.0).round().max(1.0) / 10.0)
}
