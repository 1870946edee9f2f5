//! The facts for one poll, in as few round trips as their dependencies allow: the calendar and
//! the fleet; the cars, and the later days if they matter; the ways to the legs; the legs' lengths.

use std::collections::BTreeMap;
use std::time::Duration;

use charge_planner::{
    Agenda, CarFacts, Context, DaysAhead, EarlierRaise, HomeTime, Itinerary, Retained, Roads,
    RoutedCar,
};
use charge_types::{Code, Refusal, Result, Vin};
use gate_records::ChargeRecord;
use gateway::Batch;

use crate::calendar::{FleetAndAgenda, FleetAndAgendaReads, Listing, ask_rereads};
use crate::other_cars::{elsewhere, likely_legs};
use crate::routes::{Deadlines, Router};
use crate::{Authority, CarReads, Sources};

/// Reads about the later days end this long before a poll's planning time does.
const KEPT_FOR_TOMORROW: Duration = Duration::from_secs(15);

/// Everything that the planner is given.
pub struct Survey<'a> {
    /// What is the same for every car.
    pub context: Context<'a>,
    /// The drives, unless the calendar or the fleet could not be read or nothing was asked.
    pub agenda: Option<Agenda>,
    /// Why the whole plan is held.
    pub hold: Option<Refusal>,
    /// The cars that were asked about, by VIN.
    pub cars: Vec<RoutedCar>,
}

impl<'a> Survey<'a> {
    /// Gathers the facts by a deadline on the monotonic clock, and refuses if the authority has
    /// changed meanwhile. `records` are those of every epoch, after recovery. With an `outlook`,
    /// every leg through that day is routed too, even under a held plan.
    pub fn take(
        sources: &Sources<'_>,
        authority: &'a Authority,
        records: &[ChargeRecord],
        time: HomeTime,
        outlook: Option<DaysAhead>,
        deadline: Duration,
    ) -> Result<Self> {
        let mut context = Context::new(time, authority.enrollment());
        let watched: Vec<_> = records
            .iter()
            .filter(|record| authority.is_current(record) && CarFacts::is_watched(record, &time))
            .collect();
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
        context.plan_hold = listed.hold.as_ref().map(|refusal| refusal.code);
        context.is_tomorrow_free = listed.is_tomorrow_free;
        context.is_evening_in_doubt = listed.is_evening_in_doubt;
        context.admitted_cars = listed.admitted.len();

        let mut retained: BTreeMap<&Vin, Retained> = rereads
            .into_iter()
            .map(|(vin, rereads)| (vin, listed.retained(&answers, rereads)))
            .collect();
        let fleet = listed.fleet.clone().ok();
        for car in
            fleet.iter().filter(|_| time.evening).flat_map(|it| it.named_by(context.enrollment))
        {
            retained.entry(&car.vin).or_default();
        }
        let kept = if outlook.is_some() { Duration::ZERO } else { KEPT_FOR_TOMORROW };
        let deadlines = Deadlines { all: deadline, later_days: deadline.saturating_sub(kept) };
        let mut surveyor = Surveyor { sources, authority, records, listed, outlook, deadlines };
        let mut cars: Vec<_> = retained
            .into_iter()
            .map(|(vin, retained)| surveyor.unobserved(vin, retained))
            .collect();
        if fleet.is_some() {
            context.later_days = surveyor.observe_with_later_days(&mut cars, &context);
            surveyor.route(&mut cars, &context);
        }
        authority.fence(sources)?;
        let FleetAndAgenda { agenda, hold, .. } = surveyor.listed;
        Ok(Self { context, agenda: agenda.ok(), hold, cars })
    }
}

/// The steps of a survey that follow its first round trip.
struct Surveyor<'a> {
    sources: &'a Sources<'a>,
    authority: &'a Authority,
    records: &'a [ChargeRecord],
    listed: FleetAndAgenda,
    outlook: Option<DaysAhead>,
    deadlines: Deadlines,
}

impl Surveyor<'_> {
    /// What is known of a car before Tessie is asked about it.
    fn unobserved(&self, vin: &Vin, retained: Retained) -> RoutedCar {
        let (current, earlier): (Vec<_>, Vec<_>) = (self.records.iter())
            .filter(|record| record.vin() == vin)
            .partition(|record| self.authority.is_current(record));
        // This stands in the place of the observation, unless the car is observed after all.
        let (admitted, why_not) = match &self.listed.fleet {
            Ok(fleet) => (fleet.get(vin), Code::VehicleNotAdmitted),
            Err(refusal) => (None, refusal.code),
        };
        let entry = self.listed.admitted.iter().find(|entry| entry.vin == *vin);
        let facts = CarFacts {
            vehicle: admitted.cloned().unwrap_or_else(|| self.authority.policy().offline_name(vin)),
            record: current.first().copied().cloned(),
            earlier_raises: earlier.into_iter().flat_map(EarlierRaise::of).collect(),
            observation: Err(why_not),
            retained,
            measurements: None,
            listed_limit: entry.and_then(|entry| entry.limit),
            is_bystander: false,
        };
        RoutedCar { facts, itinerary: self.itinerary(vin), likely: None }
    }

    /// A poll whose plan is held has no use for any leg.
    fn itinerary(&self, vin: &Vin) -> Itinerary {
        let is_used = self.listed.hold.is_none() || self.outlook.is_some();
        Itinerary::new(self.listed.legs_of(vin).filter(|_| is_used).cloned())
    }

    /// Observes the cars and, in the same round trip, lists the later days if anything turns on them.
    /// It returns how that listing went.
    fn observe_with_later_days(
        &mut self,
        cars: &mut [RoutedCar],
        context: &Context<'_>,
    ) -> Option<Result<(), Code>> {
        let time = context.time;
        let may_use_them =
            |car: &RoutedCar| car.may_stay_away() || car.facts.is_reminder_night(&time);
        let is_needed =
            self.outlook.is_some() || (context.is_planning() && cars.iter().any(may_use_them));
        let mut batch = Batch::default();
        let listing = (is_needed && self.listed.agenda.is_ok())
            .then(|| Listing::ask(&mut batch, time, DaysAhead::FARTHEST));
        let answers = self.observe(batch, cars.iter_mut(), time);

        let entries = listing?.take(&answers, self.sources, self.deadlines.later_days).entries;
        let result =
            entries.and_then(|entries| self.listed.add_later_days(&entries, context.enrollment));
        for car in cars {
            car.itinerary = self.itinerary(&car.facts.vehicle.vin);
        }
        Some(result)
    }

    /// Asks Tessie about each admitted car, for no more than its decision will need.
    fn observe<'c>(
        &self,
        mut batch: Batch,
        cars: impl Iterator<Item = &'c mut RoutedCar>,
        time: HomeTime,
    ) -> gateway::Answers {
        let is_admitted = |vin: &Vin| self.listed.admitted.iter().any(|entry| entry.vin == *vin);
        let mut asked = Vec::new();
        for car in cars.filter(|car| is_admitted(&car.facts.vehicle.vin)) {
            let mut reads = CarReads::ask(&mut batch, &car.facts.vehicle.vin);
            if car.needs_location() || self.outlook.is_some() {
                reads.locate(&mut batch);
            }
            if car.needs_energy() || self.outlook.is_some() {
                reads.measure(&mut batch, time.now);
            }
            asked.push((&mut car.facts, reads));
        }
        let clock = self.sources.clock;
        let answers = batch.run(self.sources.network, clock.until(self.deadlines.all));
        for (facts, reads) in asked {
            let replies = reads.take(&answers, clock.now());
            (facts.observation, facts.measurements) = (replies.observation, replies.measurements);
        }
        answers
    }

    /// Follows the cars. A leg that starts where another car stands has that car observed and
    /// followed too, and then the first again, since the other may turn out to be at home.
    fn route(&self, cars: &mut Vec<RoutedCar>, context: &Context<'_>) {
        let Ok(agenda) = &self.listed.agenda else { return };
        let Self { sources, deadlines, outlook, .. } = *self;
        let (doubts, roads) = (agenda.days_in_doubt(), Roads::new());
        let mut router = Router { sources, context, deadlines, outlook, doubts, roads };
        let mut route = |cars: &mut [RoutedCar]| {
            let others = |car| elsewhere(car, &self.listed.admitted, cars, context.enrollment);
            let others: Vec<_> = cars.iter().map(others).collect();
            router.route(cars, &others);
        };
        route(cars);

        let likely = likely_legs(cars, agenda, outlook.unwrap_or(DaysAhead::TOMORROW));
        if likely.is_empty() {
            return;
        }
        for (vin, legs) in likely {
            let at = cars.binary_search_by_key(&&vin, |car| &car.facts.vehicle.vin).unwrap_or_else(
                |at| {
                    cars.insert(at, self.unobserved(&vin, Retained::default()));
                    cars[at].facts.is_bystander = true;
                    at
                },
            );
            cars[at].likely = Some(Itinerary::new(legs));
        }
        let unmeasured =
            cars.iter_mut().filter(|it| it.likely.is_some() && it.facts.measurements.is_none());
        self.observe(Batch::default(), unmeasured, context.time);
        // Each is followed from the start again, with every leg counting until shown otherwise.
        for car in cars.iter_mut() {
            car.itinerary = self.itinerary(&car.facts.vehicle.vin);
        }
        route(cars);
    }
}
