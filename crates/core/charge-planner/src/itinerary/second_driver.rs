//! Journeys that overlap in time, in a household that has a car for each.

use std::collections::{HashMap, HashSet};

use super::planned::{LeftOut, LegRoute, PlannedLeg, Surroundings};
use crate::facts::{Assignment, DaysAhead};

/// Leaves out each of tomorrow's journeys that a second driver makes while the car is out on a longer
/// one, if another car may be at hand. The car cannot make both, and the charge for the longer
/// covers whichever it does make.
pub(super) fn leave_out_shorter_journeys(legs: &mut [PlannedLeg], around: Surroundings<'_>) {
    // `others` are the cars that stand elsewhere. While this one is out, they may be at its home.
    let far_away = if around.start.seems_home { around.others.len() } else { 0 };
    if around.context.admitted_cars <= far_away + 1 {
        return;
    }
    let is_in_doubt = |planned: &PlannedLeg| {
        planned.leg.day == DaysAhead::TOMORROW && planned.counts() && planned.overlaps
    };
    let mut journeys = HashMap::<&str, Vec<&PlannedLeg>>::new();
    for planned in legs.iter().filter(|planned| is_in_doubt(planned)) {
        journeys.entry(&planned.leg.block.journey).or_default().push(planned);
    }
    let (second, own): (Vec<_>, Vec<_>) = journeys.values().partition(|it| is_second_drivers(it));
    let Some(own_km) = own.iter().map(|journey| km(journey)).sum::<Option<f64>>() else { return };
    let shorter = second.iter().filter(|journey| km(journey).is_some_and(|km| km <= own_km));
    let shorter: HashSet<_> = shorter.map(|journey| journey[0].leg.block.journey.clone()).collect();
    for planned in legs.iter_mut().filter(|planned| is_in_doubt(planned)) {
        if shorter.contains(&planned.leg.block.journey) {
            planned.route = LegRoute::LeftOut(LeftOut::OtherCar);
        }
    }
}

/// Whether it begins while the car is elsewhere, ends where it began, and is mapped to no car.
fn is_second_drivers(journey: &[&PlannedLeg]) -> bool {
    let [first, .., last] = journey else { return false };
    first.is_second_driver
        && first.leg.block.origin == last.leg.block.destination
        && journey.iter().all(|planned| planned.leg.assignment == Assignment::Default)
}

/// Its length, once Maps has given that of each leg.
fn km(journey: &[&PlannedLeg]) -> Option<f64> {
    journey.iter().map(|planned| Some(planned.remaining()?.distance.0)).sum()
}
