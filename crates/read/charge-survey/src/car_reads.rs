//! Tessie's reads about one car.

use std::collections::BTreeMap;

use charge_planner::{Observation, energy_code};
use charge_types::{CarState, Code, Location, Sleep, Timestamp, Vin};
use chrono::TimeDelta;
use energy_estimate::{CapacitySample, Drive, Measurements};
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

struct MeasurementReads {
    capacities: Ticket<Vec<CapacitySample>>,
    drives: Ticket<History>,
    since_charge: Ticket<Option<Drive>>,
}

/// What those reads gave.
pub struct CarReplies {
    /// Its cached state.
    pub observation: Result<Observation, Code>,
    /// Its capacity and consumption. An error too if they were not asked for.
    pub measurements: Result<Measurements, Code>,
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
        self.measurements = Some(MeasurementReads {
            capacities: batch.ask(tessie_client::capacities(&self.vin, now - CAPACITY_WINDOW, now)),
            drives: batch.ask(tessie_client::drives(&self.vin, now - DRIVING_WINDOW, now)),
            since_charge: batch.ask(tessie_client::since_charge(&self.vin)),
        });
    }

    /// The replies, which have just arrived.
    pub fn take(self, answers: &Answers, read_at: Timestamp) -> CarReplies {
        let location = self.location.map(|ticket| answers.take(ticket));
        let sleep = answers.take(self.sleep);
        let (mut saved_places, mut last_driven) = (BTreeMap::new(), None);
        let measure = |reads: MeasurementReads| {
            let history = answers.take(reads.drives);
            if let Ok(history) = &history {
                saved_places.clone_from(&history.saved_places);
                last_driven = history.latest;
            }
            let capacities = answers.take(reads.capacities)?;
            let drives = history?.with(answers.take(reads.since_charge)?);
            Measurements::new(read_at, &drives, &capacities).map_err(energy_code)
        };
        // A car that needs no forecast is not asked for these, and no decision reads this error.
        let measurements = self.measurements.ok_or(Code::ConsumptionUnknown).and_then(measure);
        let observe = |state| Observation { state, sleep, read_at, location, last_driven };
        let observation = answers.take(self.state).map(observe);
        CarReplies { observation, measurements, saved_places }
    }
}
