//! What each car shows, and what its records and its past year say.

use std::collections::BTreeMap;

use charge_planner::EarlierRaise;
use charge_survey::{CarReads, Sources};
use charge_types::{Code, Hex32, HomeZone, Limit, Vin, limits};
use enrollment::{Fleet, Policy, Vehicle};
use gate_store::Gates;
use gateway::Batch;
use serde::Serialize;

use crate::drive_log::DriveLogReads;
use crate::home_rate::ChargeLog;

/// A year of drives for each of this many cars is in memory at once.
const CARS_AT_ONCE: usize = 5;
/// With fewer replayed days than this, one bad day would set the allowance.
const FEWEST_DAYS: usize = 60;

/// One admitted car.
#[derive(Serialize)]
pub struct DraftCar {
    /// Its alias.
    pub vehicle: String,
    /// Its VIN.
    pub vin: Vin,
    /// The limit that it shows.
    pub limit: Option<Limit>,
    /// The baseline to return to, while the car is above it.
    pub still_raised_from: Option<Limit>,
    /// The sum of the allowances that its last year needed, if it has driven enough to tell.
    pub allowance_95_fraction: Option<f64>,
    /// The daily limit that its records give, if any.
    #[serde(skip)]
    pub(super) baseline: Option<Limit>,
    #[serde(skip)]
    pub(super) raises: Vec<EarlierRaise>,
    /// How often it was seen at each saved place.
    #[serde(skip)]
    pub(super) visits: BTreeMap<String, usize>,
    #[serde(skip)]
    pub(super) charges: ChargeLog,
    /// Why its limit is unknown.
    #[serde(skip)]
    pub(super) limit_failure: Option<Code>,
    /// Why its drives are unknown.
    #[serde(skip)]
    pub(super) log_failure: Option<Code>,
}

/// The enrolled epoch. Without a readable enrollment it is the one whose records have the latest
/// day, of which there may be several.
pub fn present_epochs(policy: &Policy, gates: &Gates) -> Vec<Hex32> {
    if let Ok(enrollment) = policy.enrollment() {
        return vec![enrollment.enrollment_id.clone()];
    }
    let latest = gates.charges.iter().map(|record| record.day()).max();
    let records = gates.charges.iter().filter(|record| Some(record.day()) == latest);
    records.map(|record| record.epoch().clone()).collect()
}

pub(super) fn read_cars(
    sources: &Sources<'_>,
    fleet: &Fleet,
    home: HomeZone,
    gates: &Gates,
    epochs: &[Hex32],
) -> Vec<DraftCar> {
    let (now, mut cars) = (sources.clock.now(), Vec::new());
    let first_day = home.day(now).back(365);
    for group in fleet.cars().chunks(CARS_AT_ONCE) {
        let (mut batch, mut asked) = (Batch::default(), Vec::new());
        for car in group {
            let mut reads = CarReads::ask(&mut batch, &car.vin);
            reads.locate(&mut batch);
            asked.push((
                car,
                reads,
                DriveLogReads::ask(&mut batch, &car.vin, home, first_day, now),
                batch.ask(ChargeLog::read(&car.vin, now)),
            ));
        }
        let answers = batch.run(sources.network, limits::PLANNING);
        for (Vehicle { vin, alias }, reads, log, charges) in asked {
            let observation = reads.take(&answers, sources.clock.now()).observation;
            let limit = observation.clone().and_then(|observation| observation.limit());
            let log = log.take(&answers);
            let mut visits = log.saved_places;
            let here = observation.ok().and_then(|it| it.location?.ok());
            if let Some(label) = here.as_ref().and_then(|here| here.label.clone()) {
                *visits.entry(label).or_default() += 1;
            }
            let replay = log.drives.as_ref().ok().and_then(|drives| {
                energy_estimate::backtest(drives, first_day.0, |at| home.day(at).0).summary
            });

            let records = || gates.charges.iter().filter(|record| record.vin() == vin);
            let raises: Vec<_> = records().flat_map(|record| EarlierRaise::of(record)).collect();
            // The present epoch knows the daily limit best, even if the owner has raised the car.
            let enrolled = records().find(|record| epochs.contains(record.epoch()));
            let shown_raise = raises.iter().find(|raise| Ok(raise.limit) == limit);
            let baseline = enrolled.map(|it| it.baseline()).or(shown_raise.map(|it| it.baseline));
            cars.push(DraftCar {
                vehicle: alias.clone(),
                vin: vin.clone(),
                limit: limit.ok(),
                still_raised_from: baseline.filter(|daily| limit.is_ok_and(|shown| shown > *daily)),
                allowance_95_fraction: replay
                    .filter(|summary| summary.days >= FEWEST_DAYS)
                    .map(|summary| summary.allowance_95),
                baseline,
                raises,
                visits,
                charges: ChargeLog::new(answers.take(charges), here),
                limit_failure: limit.err(),
                log_failure: log.drives.err(),
            });
        }
    }
    cars
}
