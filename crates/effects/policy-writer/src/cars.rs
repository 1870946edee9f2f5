//! What ending an epoch would do to the cars: leave one raised, or take a passing limit for its
//! daily one.

use std::collections::{BTreeMap, BTreeSet};

use charge_diagnostics::present_epochs;
use charge_survey::{CarReads, Sources, recover};
use charge_types::{Code, EpochMs, Limit, Result, Vin, limits};
use enrollment::{Policy, Vehicle};
use gate_records::{ChargeRecord, Hold};
use gate_store::Gates;
use gateway::Batch;

/// For this long, an accepted command may yet show in Tessie's cache.
const SETTLING_MS: f64 = 3_600_000.0;

/// The refusals that the operator has chosen to go past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrules {
    /// Go on although a car is raised. The owner will have to set its limit back.
    pub abandon_trip: bool,
    /// Let whatever each car shows become its daily limit.
    pub accept_limits: bool,
}

/// What the records say is at stake. While it stays the same, the cars need not be read again.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Stakes {
    /// The records of the ending epoch whose car is raised, or about to be.
    on_a_trip: Vec<ChargeRecord>,
    unpinned: Vec<Unpinned>,
}

/// A car whose daily limit will be whatever it shows next.
#[derive(Debug, PartialEq)]
struct Unpinned {
    car: Vehicle,
    last_baseline: Limit,
    /// A poll never takes one of these for the daily limit.
    our_raises: Vec<Limit>,
}

impl Stakes {
    /// `unpinned` are the cars that the next epoch automates with no daily limit.
    pub(crate) fn of_ending_epoch(
        sources: &Sources<'_>,
        old: &Policy,
        gates: &Gates,
        unpinned: &[&Vehicle],
    ) -> Result<Self> {
        let (present, mut stakes) = (present_epochs(old, gates), Self::default());
        for record in gates.charges.iter().filter(|record| present.contains(record.epoch())) {
            let record = recover(sources.store(), record)?;
            if record.is_on_a_trip() {
                stakes.on_a_trip.push(record);
            }
        }
        for car in unpinned {
            let records = || gates.charges.iter().filter(|record| *record.vin() == car.vin);
            let last = records().max_by_key(|it| (present.contains(it.epoch()), it.day()));
            stakes.unpinned.extend(last.map(|last| Unpinned {
                car: (*car).clone(),
                last_baseline: last.baseline(),
                our_raises: records().flat_map(|record| record.raised_limits()).collect(),
            }));
        }
        Ok(stakes)
    }

    /// Reads the cars at stake, if any. It refuses, or gives those that will be left raised.
    pub(crate) fn weigh(&self, sources: &Sources<'_>, overrules: Overrules) -> Result<Vec<Vin>> {
        let unpinned = if overrules.accept_limits { &[][..] } else { &self.unpinned };
        let vins = self.on_a_trip.iter().map(ChargeRecord::vin);
        let shown = shown_limits(sources, vins.chain(unpinned.iter().map(|it| &it.car.vin)));
        let (now, mut abandoned) = (sources.clock.now().into(), Vec::new());
        for record in &self.on_a_trip {
            let (vin, daily) = (record.vin(), record.baseline());
            let Some(why) = why_raised(record, shown[vin], now) else { continue };
            if !overrules.abandon_trip {
                return Err(Code::TripUnderWay
                    .at(format_args!("{vin}, whose daily limit is {daily}%, {why}")));
            }
            abandoned.push(vin.clone());
        }
        for Unpinned { car, last_baseline, our_raises } in unpinned {
            if let Ok(limit) = shown[&car.vin]
                && limit != *last_baseline
                && !our_raises.contains(&limit)
            {
                return Err(Code::DailyLimitInDoubt.at(format_args!(
                    "{} shows {limit}%, and its daily limit was {last_baseline}%",
                    car.alias
                )));
            }
        }
        Ok(abandoned)
    }
}

fn why_raised(record: &ChargeRecord, shown: Result<Limit, Code>, now: EpochMs) -> Option<String> {
    let sent_at =
        record.held(Hold::Unconfirmed).map(|it| it.accepted_at.unwrap_or(it.attempted_at));
    if sent_at.is_some_and(|at| now.get() - at.get() < SETTLING_MS) {
        return Some("has a command from the last hour that no poll has confirmed".into());
    }
    match shown {
        Ok(limit) => {
            record.raised_limits().any(|it| it == limit).then(|| format!("shows {limit}%"))
        }
        Err(code) => Some(format!("cannot be read: {code}")),
    }
}

fn shown_limits<'a>(
    sources: &Sources<'_>,
    vins: impl Iterator<Item = &'a Vin>,
) -> BTreeMap<&'a Vin, Result<Limit, Code>> {
    let mut batch = Batch::default();
    let ask = |vin| (vin, CarReads::ask(&mut batch, vin));
    let asked: Vec<_> = vins.collect::<BTreeSet<_>>().into_iter().map(ask).collect();
    let answers = batch.run(sources.network, limits::PLANNING);
    let limit = |reads: CarReads| reads.take(&answers, sources.clock.now()).observation?.limit();
    asked.into_iter().map(|(vin, reads)| (vin, limit(reads))).collect()
}
