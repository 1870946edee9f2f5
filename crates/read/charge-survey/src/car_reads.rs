//! Tessie's reads about one car.

use std::collections::BTreeMap;

use charge_planner::{Observation, energy_code};
use charge_types::{CarState, Code, Location, Sleep, Timestamp, Vin};
use chrono::TimeDelta;
use energy_estimate::{CapacitySample, Drive, Measurements, ParkedLoss};
use gateway::{Answers, Batch, Ticket};
use tessie_client::History;

const CAPACITY_WINDOW: TimeDelta = TimeDelta::days(90);
const DRIVING_WINDOW: TimeDelta = TimeDelta::days(30);

/// The reads about one car in a batch.
pub struct CarReads {
    vin: Vin,
    state: Ticket<CarState>,
    sleep: Ticket<Sleep>,
    location: Option<Ticket<Location>>,
    measurements: Option<MeasurementReads>,
}

pub(crate) struct MeasurementReads {
    capacities: Ticket<Vec<CapacitySample>>,
    drives: Ticket<History>,
    since_charge: Ticket<Option<Drive>>,
}

/// What those reads gave.
pub struct CarReplies {
    /// Its cached state.
    pub observation: Result<Observation, Code>,
    /// Its capacity and consumption, if they were asked for.
    pub measurements: Option<Result<Measurements, Code>>,
    /// How many of the measured drives ended at each of the owner's saved places.
    pub saved_places: BTreeMap<String, usize>,
}

impl CarReads {
    /// Asks for a car's cached state and whether it sleeps.
    pub fn ask(batch: &mut Batch, vin: &Vin) -> Self {
        Self {
            vin: vin.clone(),
            state: batch.ask(tessie_client::state(vin)),
            sleep: batch.ask(tessie_client::sleep(vin)),
            location: None,
            measurements: None,
        }
    }

    /// Also asks where it is.
    pub fn locate(&mut self, batch: &mut Batch) {
        self.location = Some(batch.ask(tessie_client::location(&self.vin)));
    }

    /// Also asks for its capacity and consumption.
    pub fn measure(&mut self, batch: &mut Batch, now: Timestamp) {
        self.measurements = Some(MeasurementReads::ask(batch, &self.vin, now));
    }

    /// The replies, which have just arrived.
    pub fn take(self, answers: &Answers, read_at: Timestamp) -> CarReplies {
        let location = self.location.map(|ticket| answers.take(ticket));
        let sleep = answers.take(self.sleep);
        let measured = self.measurements.map(|reads| reads.take(answers, read_at));
        let last_driven = measured.as_ref().and_then(|measured| measured.last_driven);
        let observe = |state| Observation { state, sleep, read_at, location, last_driven };
        let (measurements, saved_places) =
            measured.map(|it| (it.measurements, it.saved_places)).unzip();
        CarReplies {
            observation: answers.take(self.state).map(observe),
            measurements,
            saved_places: saved_places.unwrap_or_default(),
        }
    }
}

/// What a car's history gave.
pub(crate) struct Measured {
    pub(crate) measurements: Result<Measurements, Code>,
    saved_places: BTreeMap<String, usize>,
    last_driven: Option<Timestamp>,
}

impl MeasurementReads {
    pub(crate) fn ask(batch: &mut Batch, vin: &Vin, now: Timestamp) -> Self {
        Self {
            capacities: batch.ask(tessie_client::capacities(vin, now - CAPACITY_WINDOW, now)),
            drives: batch.ask(tessie_client::drives(vin, now - DRIVING_WINDOW, now)),
            since_charge: batch.ask(tessie_client::since_charge(vin)),
        }
    }

    pub(crate) fn take(self, answers: &Answers, read_at: Timestamp) -> Measured {
        let history = answers.take(self.drives);
        let (saved_places, last_driven) =
            history.as_ref().map(|it| (it.saved_places.clone(), it.latest)).unwrap_or_default();
        let measure = || {
            let (capacities, history) = (answers.take(self.capacities)?, history?);
            let parked_loss = ParkedLoss::measure(&history.levels);
            let drives = history.with(answers.take(self.since_charge)?);
            let measured = Measurements::new(read_at, &drives, &capacities).map_err(energy_code)?;
            Ok(measured.with_parked_loss(parked_loss))
        };
        Measured { measurements: measure(), saved_places, last_driven }
    }
}
