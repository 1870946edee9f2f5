//! Tessie's reads about one car.

use charge_planner::{Sighting, energy_code};
use charge_types::{CarState, Code, Instant, Location, Sleep, Vin};
use chrono::TimeDelta;
use energy_estimate::{CapacitySample, Drive, Measurements};
use gateway::{Answers, Ticket, Wave};
use tessie_client::History;

const CAPACITY_WINDOW: TimeDelta = TimeDelta::days(90);
const DRIVING_WINDOW: TimeDelta = TimeDelta::days(30);

/// The reads about one car in a wave.
pub struct Asked {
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
pub fn look(wave: &mut Wave, vin: &Vin) -> Asked {
    let (state, sleep) = (wave.ask(tessie_client::state(vin)), wave.ask(tessie_client::sleep(vin)));
    Asked { vin: vin.clone(), state, sleep, location: None, measurements: None }
}

impl Asked {
    /// Also asks where it is.
    pub fn locate(&mut self, wave: &mut Wave) {
        self.location = Some(wave.ask(tessie_client::location(&self.vin)));
    }

    /// Also asks for its capacity and consumption.
    pub fn measure(&mut self, wave: &mut Wave, now: Instant) {
        self.measurements = Some(MeasurementTickets {
            capacities: wave.ask(tessie_client::capacities(&self.vin, now - CAPACITY_WINDOW, now)),
            drives: wave.ask(tessie_client::drives(&self.vin, now - DRIVING_WINDOW, now)),
            since_charge: wave.ask(tessie_client::since_charge(&self.vin)),
        });
    }

    /// The sighting and the measurements, from answers that have just arrived.
    pub fn take(
        self,
        answers: &Answers,
        read_at: Instant,
    ) -> (Result<Sighting, Code>, Result<Measurements, Code>) {
        let location = self.location.map(|ticket| answers.take(ticket));
        let sighting = || {
            Ok(Sighting {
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
        (sighting(), self.measurements.ok_or(Code::ConsumptionUnknown).and_then(measure))
    }
}
