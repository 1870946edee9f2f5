//! Asking Maps what the cars' itineraries need, for all cars in the same round trips.

use std::collections::HashSet;
use std::time::Duration;

use charge_planner::{CarFacts, Context, Pair, Roads, Start};
use charge_types::Road;
use gateway::Batch;

use crate::Sources;

/// Follows each car for which `needs_energy` holds, and measures its legs if it still holds then.
pub(crate) fn route(
    cars: &mut [CarFacts],
    needs_energy: fn(&CarFacts) -> bool,
    context: &Context<'_>,
    sources: &Sources<'_>,
    deadline: Duration,
) {
    let mut unfinished: Vec<_> = cars.iter_mut().filter(|car| needs_energy(car)).collect();
    let mut roads = Roads::new();
    while !unfinished.is_empty() {
        let mut pairs = Vec::new();
        unfinished.retain_mut(|car| {
            let missing = advance(car, needs_energy, context, &roads);
            let is_unfinished = !missing.is_empty();
            pairs.extend(missing);
            is_unfinished
        });
        ask_maps(&pairs, &mut roads, sources, deadline);
    }
}

/// Takes a car's itinerary as far as `roads` allow, and returns the pairs that it lacks.
fn advance(
    car: &mut CarFacts,
    needs_energy: fn(&CarFacts) -> bool,
    context: &Context<'_>,
    roads: &Roads,
) -> Vec<Pair> {
    let start = match &car.observation {
        Ok(observation) => Start::of(observation, context.enrollment),
        Err(_) => Start::default(),
    };
    let missing = car.itinerary.follow(&start, context.time.now, roads);
    // A car that cannot be planned has no use for lengths, until the notice gives its distance.
    let is_plannable = car.fresh_observation().is_ok() && car.measurements.is_ok();
    if missing.is_empty() && needs_energy(car) && (is_plannable || context.time.is_late()) {
        return car.itinerary.measure(&start, context.time.now, roads);
    }
    missing
}

/// Adds each pair to `roads`, asking for none twice.
fn ask_maps(pairs: &[Pair], roads: &mut Roads, sources: &Sources<'_>, deadline: Duration) {
    let (mut batch, mut seen) = (Batch::default(), HashSet::new());
    let new = pairs.iter().filter(|pair| !roads.contains_key(pair) && seen.insert(*pair));
    let tickets: Vec<_> = new
        .map(|pair| (pair, maps_client::road(&pair.0, &pair.1).map(|read| batch.ask(read))))
        .collect();
    let answers = batch.run(sources.network, sources.clock.until(deadline));
    for (pair, ticket) in tickets {
        let road = match ticket {
            Some(ticket) => answers.take(ticket),
            None => Ok(Road::PlaceUnknown),
        };
        roads.insert(pair.clone(), road);
    }
}
