//! Asking Maps what the cars' itineraries need, for all cars in the same round trips.

use std::collections::HashSet;
use std::time::Duration;

use charge_planner::{
    Context, DaysAhead, OtherCar, Pair, Questions, Roads, RoutedCar, Start, Surroundings, bedtime,
};
use charge_types::Road;
use gateway::Batch;

use crate::Sources;

/// When a survey's reads must end, on the monotonic clock.
#[derive(Clone, Copy)]
pub(crate) struct Deadlines {
    pub(crate) all: Duration,
    /// For reads about the days after tomorrow, which must leave time for tomorrow's command.
    pub(crate) later_days: Duration,
}

/// Follows cars, and keeps Maps' answers so that no pair is asked for twice.
pub(crate) struct Router<'a> {
    pub(crate) sources: &'a Sources<'a>,
    pub(crate) context: &'a Context<'a>,
    pub(crate) deadlines: Deadlines,
    /// The last day to plan, for a look at the days ahead.
    pub(crate) outlook: Option<DaysAhead>,
    pub(crate) doubts: Vec<DaysAhead>,
    pub(crate) roads: Roads,
}

impl Router<'_> {
    /// Completes the itineraries of the cars that need one. `others` has, for each car, the cars
    /// that stand elsewhere.
    pub(crate) fn route(&mut self, cars: &mut [RoutedCar], others: &[Vec<OtherCar>]) {
        let mut unfinished: Vec<_> =
            (0..cars.len()).filter(|at| self.is_wanted(&cars[*at])).collect();
        while !unfinished.is_empty() {
            let questions: Vec<_> = unfinished
                .iter()
                .map(|&at| (at, self.follow(&mut cars[at], &others[at])))
                .collect();
            let is_bedtime = self.context.time.now >= bedtime(self.context, &*cars);
            let (mut needed, mut about_later) = (Vec::new(), Vec::new());
            unfinished.clear();
            for (at, mut questions) in questions {
                let (facts, asked) = (&cars[at].facts, needed.len() + about_later.len());
                let is_plannable = facts.fresh_observation().is_ok()
                    && facts.measurements.as_ref().is_some_and(Result::is_ok);
                needed.append(&mut questions.to_follow);
                // A car that cannot be planned has no use for lengths, until the notice gives its distance.
                if self.is_wanted(&cars[at]) && (is_plannable || is_bedtime) {
                    needed.append(&mut questions.to_measure);
                }
                if is_plannable {
                    about_later.append(&mut questions.about_later);
                }
                if needed.len() + about_later.len() > asked {
                    unfinished.push(at);
                }
            }
            let deadline =
                if needed.is_empty() { self.deadlines.later_days } else { self.deadlines.all };
            self.ask_maps(needed.iter().chain(&about_later), deadline);
        }
    }

    fn is_wanted(&self, car: &RoutedCar) -> bool {
        car.needs_energy() || (self.outlook.is_some() && !car.itinerary.legs().is_empty())
    }

    /// Takes a car's itineraries as far as the known roads allow.
    fn follow(&self, car: &mut RoutedCar, others: &[OtherCar]) -> Questions {
        let observation = car.facts.observation.as_ref();
        let start =
            observation.map(|it| Start::of(it, self.context.enrollment)).unwrap_or_default();
        let around = Surroundings {
            context: self.context,
            start: &start,
            others,
            roads: &self.roads,
            through: self.outlook.unwrap_or(DaysAhead::TOMORROW),
            doubts: &self.doubts,
        };
        let mut questions = car.itinerary.follow(around);
        if let Some(likely) = &mut car.likely {
            // These legs have been handed to this car once already, and are not handed on.
            let more = likely.follow(Surroundings { others: &[], ..around });
            questions.to_follow.extend(more.to_follow);
            questions.to_measure.extend(more.to_measure);
            questions.about_later.extend(more.about_later);
        }
        questions
    }

    fn ask_maps<'p>(&mut self, pairs: impl Iterator<Item = &'p Pair>, deadline: Duration) {
        let (mut batch, mut seen) = (Batch::default(), HashSet::new());
        let new = pairs.filter(|pair| !self.roads.contains_key(pair) && seen.insert(*pair));
        let tickets: Vec<_> = new
            .map(|pair| (pair, maps_client::road(&pair.0, &pair.1).map(|read| batch.ask(read))))
            .collect();
        let answers = batch.run(self.sources.network, self.sources.clock.until(deadline));
        for (pair, ticket) in tickets {
            let road = ticket.map_or(Ok(Road::PlaceUnknown), |ticket| answers.take(ticket));
            self.roads.insert(pair.clone(), road);
        }
    }
}
