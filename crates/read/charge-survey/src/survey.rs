//! The facts for one poll, in as few round trips as their dependencies allow: the calendar and
//! the fleet; the cars; the ways to their legs; the legs' lengths.

use std::collections::BTreeMap;
use std::time::Duration;

use charge_planner::{Agenda, CarFacts, Context, EarlierRaise, HomeTime, Itinerary, Retained};
use charge_types::{Code, Refusal, Result, Vin};
use enrollment::Fleet;
use gate_records::ChargeRecord;
use gateway::Batch;

use crate::calendar::{FleetAndAgenda, FleetAndAgendaReads, ask_rereads};
use crate::routes::route;
use crate::{Authority, CarReads, Sources};

/// Everything that the planner is given.
pub struct Survey<'a> {
    /// What is the same for every car.
    pub context: Context<'a>,
    /// The drives of today and tomorrow, unless the plan is held or nothing was asked.
    pub agenda: Option<Agenda>,
    /// Why the whole plan is held.
    pub hold: Option<Refusal>,
    /// The cars that were asked about, by VIN.
    pub cars: Vec<CarFacts>,
}

impl<'a> Survey<'a> {
    /// Gathers the facts by a deadline on the monotonic clock, then passes the fence. `records`
    /// are those of every epoch, after recovery.
    pub fn take(
        sources: &Sources<'_>,
        authority: &'a Authority,
        records: &[ChargeRecord],
        time: HomeTime,
        deadline: Duration,
    ) -> Result<Self> {
        let enrollment = authority.enrollment();
        let watched: Vec<_> = records
            .iter()
            .filter(|record| authority.is_current(record) && CarFacts::is_watched(record, &time))
            .collect();
        let mut context = Context {
            time,
            enrollment,
            plan_hold: None,
            is_tomorrow_free: false,
            admitted_cars: 0,
        };
        if watched.is_empty() && !time.evening {
            return Ok(Self { context, agenda: None, hold: None, cars: Vec::new() });
        }

        let mut batch = Batch::default();
        let reads = FleetAndAgendaReads::ask(&mut batch, time);
        let rereads: Vec<_> = watched
            .iter()
            .map(|record| (record.vin(), ask_rereads(&mut batch, Some(record))))
            .collect();
        let answers = batch.run(sources.network, sources.clock.until(deadline));
        let listed = reads.take(&answers, sources, authority, deadline);
        let hold = listed.agenda.as_ref().err().cloned();
        context.plan_hold = hold.as_ref().map(|refusal| refusal.code);
        context.is_tomorrow_free = listed.is_tomorrow_free;

        let mut cars_to_survey: BTreeMap<&Vin, Retained> = rereads
            .into_iter()
            .map(|(vin, rereads)| (vin, listed.retained(&answers, rereads)))
            .collect();
        let fleet = listed.fleet.as_ref().ok();
        if let Some(fleet) = fleet.filter(|_| time.evening) {
            for car in fleet.named_by(enrollment) {
                cars_to_survey.entry(&car.vin).or_default();
            }
        }
        let mut cars: Vec<_> = cars_to_survey
            .into_iter()
            .map(|(vin, retained)| unobserved(vin, retained, &listed, authority, records))
            .collect();
        if let Some(fleet) = fleet {
            context.admitted_cars = fleet.cars().len();
            observe(&mut cars, fleet, &context, sources, deadline);
            route(&mut cars, CarFacts::needs_energy, &context, sources, deadline);
        }
        authority.fence(sources)?;
        Ok(Self { context, agenda: listed.agenda.ok(), hold, cars })
    }
}

/// What is known of a car before Tessie is asked about it.
fn unobserved(
    vin: &Vin,
    retained: Retained,
    listed: &FleetAndAgenda,
    authority: &Authority,
    records: &[ChargeRecord],
) -> CarFacts {
    let (current, earlier): (Vec<_>, Vec<_>) = records
        .iter()
        .filter(|record| record.vin() == vin)
        .partition(|record| authority.is_current(record));
    // This stands in the place of the observation, unless the car is observed after all.
    let (admitted, why_not) = match &listed.fleet {
        Ok(fleet) => (fleet.get(vin), Code::VehicleNotAdmitted),
        Err(refusal) => (None, refusal.code),
    };
    CarFacts {
        vehicle: admitted.cloned().unwrap_or_else(|| authority.policy().offline_name(vin)),
        record: current.first().copied().cloned(),
        earlier_raises: earlier.into_iter().flat_map(EarlierRaise::of).collect(),
        observation: Err(why_not),
        retained,
        itinerary: Itinerary::new(listed.legs_of(vin).cloned()),
        measurements: Err(why_not),
    }
}

/// Asks Tessie about each admitted car, for no more than its decision will need.
fn observe(
    cars: &mut [CarFacts],
    fleet: &Fleet,
    context: &Context<'_>,
    sources: &Sources<'_>,
    deadline: Duration,
) {
    let (mut batch, mut asked) = (Batch::default(), Vec::new());
    for car in cars.iter_mut().filter(|car| fleet.get(&car.vehicle.vin).is_some()) {
        let mut reads = CarReads::ask(&mut batch, &car.vehicle.vin);
        if car.needs_location() {
            reads.locate(&mut batch);
        }
        if car.needs_energy() {
            reads.measure(&mut batch, context.time.now);
        }
        asked.push((car, reads));
    }
    let answers = batch.run(sources.network, sources.clock.until(deadline));
    for (car, reads) in asked {
        let replies = reads.take(&answers, sources.clock.now());
        (car.observation, car.measurements) = (replies.observation, replies.measurements);
    }
}
