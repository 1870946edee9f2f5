//! Tessie's reads about one car.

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
    measurements: Option<MeasurementTickets>,
}

struct MeasurementTickets {
    capacities: Ticket<Vec<CapacitySample>>,
    drives: Ticket<History>,
    since_charge: Ticket<Option<Drive>>,
}

/// Asks for a car's cached state and whether it sleeps.
pub fn look(batch: &mut Batch, vin: &Vin) -> CarReads {
    let (state, sleep) =
        (batch.ask(tessie_client::state(vin)), batch.ask(tessie_client::sleep(vin)));
    CarReads { vin: vin.clone(), state, sleep, location: None, measurements: None }
}

impl CarReads {
    /// Also asks where it is.
    pub fn locate(&mut self, batch: &mut Batch) {
        self.location = Some(batch.ask(tessie_client::location(&self.vin)));
    }

    /// Also asks for its capacity and consumption.
    pub fn measure(&mut self, batch: &mut Batch, now: Timestamp) {
        self.measurements = Some(MeasurementTickets {
            capacities: batch.ask(tessie_client::capacities(&self.vin, now - CAPACITY_WINDOW, now)),
            drives: batch.ask(tessie_client::drives(&self.vin, now - DRIVING_WINDOW, now)),
            since_charge: batch.ask(tessie_client::since_charge(&self.vin)),
        });
    }

    /// The observation and the measurements, from answers that have just arrived.
    pub fn take(
        self,
        answers: &Answers,
        read_at: Timestamp,
    ) -> (Result<Observation, Code>, Result<Measurements, Code>) {
        let location = self.location.map(|ticket| answers.take(ticket));
        let observation = || {
            Ok(Observation {
                state: answers.take(self.state)?,
                sleep: answers.take(self.sleep),
                read_at,
                location,
            })
        };
        let measure = |tickets: MeasurementTickets| {
            let capacities = answers.take(tickets.capacities)?;
            let drives = answers.take(tickets.drives)?.with(answers.take(tickets.since_charge)?);
            Measurements::new(read_at, &drives, &capacities).map_err(energy_code)
        };
        (observation(), self.measurements.ok_or(Code::ConsumptionUnknown).and_then(measure))
    }
}
