//! The facts for one poll, in as few round trips as their dependencies allow: the calendar and
//! the fleet; the cars; the ways to their legs; the legs' lengths.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use charge_planner::{Agenda, CarFacts, Context, HomeTime, Itinerary, Pair, Retained, Roads};
use charge_types::{Code, Result, Road, Vin};
use gate_records::{ChargeRecord, Phase};
use gateway::Batch;

use crate::calendar::{Plan, PlanTickets, ask_rereads};
use crate::{Authority, Sources, look};

/// Everything that the planner is given.
pub struct Survey<'a> {
    /// What is the same for every car.
    pub context: Context<'a>,
    /// The agenda, or why the plan is held. `None` when there was nothing to ask about.
    pub agenda: Option<Result<Agenda>>,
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
        let is_watched = |record: &&ChargeRecord| match time.evening {
            true => *record.phase() != Phase::Idle,
            false => CarFacts::is_under_way(record),
        };
        let watched: Vec<_> = records
            .iter()
            .filter(|record| *record.epoch() == enrollment.enrollment_id)
            .filter(is_watched)
            .collect();
        let mut context = Context { time, enrollment, plan_hold: None };
        if watched.is_empty() && !time.evening {
            return Ok(Self { context, agenda: None, cars: Vec::new() });
        }

        let mut batch = Batch::default();
        let tickets = PlanTickets::ask(&mut batch, time);
        let rereads: Vec<_> = watched
            .iter()
            .map(|record| (record.vin(), ask_rereads(&mut batch, Some(record))))
            .collect();
        let answers = batch.run(sources.network, sources.clock.until(deadline));
        let plan = tickets.take(&answers, sources, authority, deadline);
        context.plan_hold = plan.agenda.as_ref().err().map(|refusal| refusal.code);

        let mut asked: BTreeMap<&Vin, Retained> = rereads
            .into_iter()
            .map(|(vin, tickets)| (vin, plan.retained(&answers, tickets)))
            .collect();
        if let (true, Ok(fleet)) = (time.evening, &plan.fleet) {
            let selectors: BTreeSet<_> =
                enrollment.selectors().map(|(_, selector)| selector).collect();
            for car in selectors.into_iter().filter_map(|selector| fleet.select(selector)) {
                asked.entry(&car.vin).or_default();
            }
        }
        let mut cars: Vec<_> = asked
            .into_iter()
            .map(|(vin, retained)| unseen(vin, retained, &plan, authority, records))
            .collect();
        observe(&mut cars, &plan, sources, deadline);
        route(&mut cars, sources, deadline);
        authority.fence(sources)?;
        Ok(Self { context, agenda: Some(plan.agenda), cars })
    }
}

/// What is known of a car before Tessie is asked about it.
fn unseen(
    vin: &Vin,
    retained: Retained,
    plan: &Plan,
    authority: &Authority,
    records: &[ChargeRecord],
) -> CarFacts {
    let (current, earlier): (Vec<_>, Vec<_>) = records
        .iter()
        .filter(|record| record.vin() == vin)
        .partition(|record| *record.epoch() == authority.enrollment().enrollment_id);
    let admitted = plan.fleet.as_ref().ok().and_then(|fleet| fleet.get(vin));
    let why_unseen =
        plan.fleet.as_ref().err().map_or(Code::VehicleNotAdmitted, |refusal| refusal.code);
    CarFacts {
        vehicle: admitted.cloned().unwrap_or_else(|| authority.policy().offline_name(vin)),
        record: current.first().copied().cloned(),
        earlier_baselines: earlier
            .iter()
            .filter_map(|record| record.unrestored_baseline())
            .collect(),
        observation: Err(why_unseen),
        retained,
        itinerary: Itinerary::new(plan.legs_of(vin).cloned()),
        measurements: Err(why_unseen),
    }
}

fn observe(cars: &mut [CarFacts], plan: &Plan, sources: &Sources<'_>, deadline: Duration) {
    let Ok(fleet) = &plan.fleet else { return };
    let (mut batch, mut tickets) = (Batch::default(), Vec::new());
    for car in cars.iter_mut().filter(|car| fleet.get(&car.vehicle.vin).is_some()) {
        let mut asked = look(&mut batch, &car.vehicle.vin);
        if car.needs_location() {
            asked.locate(&mut batch);
        }
        if car.needs_energy() {
            asked.measure(&mut batch, sources.clock.now());
        }
        tickets.push((car, asked));
    }
    let answers = batch.run(sources.network, sources.clock.until(deadline));
    for (car, asked) in tickets {
        (car.observation, car.measurements) = asked.take(&answers, sources.clock.now());
    }
}

fn route(cars: &mut [CarFacts], sources: &Sources<'_>, deadline: Duration) {
    let mut cars: Vec<_> = cars.iter_mut().filter(|car| car.needs_energy()).collect();
    for car in &mut cars {
        car.itinerary.start_at(
            car.observation
                .as_ref()
                .ok()
                .and_then(|observation| observation.state.whereabouts.position),
        );
    }
    let (mut roads, mut following) = (Roads::new(), cars);
    // A car that has been followed to its last leg does not wait for the others.
    while !following.is_empty() {
        let (mut pairs, mut followed, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
        for car in following {
            if let Some(approach) = car.itinerary.follow(&roads) {
                pairs.push(approach);
                unfinished.push(car);
            } else if car.needs_energy() && car.observed().is_ok() && car.measurements.is_ok() {
                pairs.extend(car.itinerary.unrouted());
                followed.push(car);
            }
        }
        ask_maps(pairs, &mut roads, sources, deadline);
        for car in followed {
            car.itinerary.route(&roads);
        }
        following = unfinished;
    }
}

/// Adds each pair to `roads`, asking for none twice.
fn ask_maps(pairs: Vec<Pair>, roads: &mut Roads, sources: &Sources<'_>, deadline: Duration) {
    let (mut batch, mut seen) = (Batch::default(), HashSet::new());
    let new = pairs.iter().filter(|pair| !roads.contains_key(pair) && seen.insert(*pair));
    let tickets: Vec<_> = new
        .map(|pair| (pair, maps_client::road(&pair.0, &pair.1).map(|read| batch.ask(read))))
        .collect();
    let answers = batch.run(sources.network, sources.clock.until(deadline));
    for (pair, ticket) in tickets {
        roads.insert(
            pair.clone(),
            ticket.map_or(Ok(Road::PlaceUnknown), |ticket| answers.take(ticket)),
        );
    }
}
