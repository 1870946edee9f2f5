//! Legs that the enrollment gives to the default car, but that start where another car stands.

use std::collections::{BTreeMap, HashSet};

use charge_planner::{Agenda, Assignment, DaysAhead, Leg, OtherCar, RoutedCar};
use charge_types::{FleetEntry, Vin};
use enrollment::Enrollment;

/// Two cars that are no farther apart than this are equally near to any leg, so Maps is not asked.
const SIDE_BY_SIDE_M: f64 = 2_000.0;

/// The admitted cars that stand elsewhere than `car`. None do when its own position is unknown.
pub(crate) fn elsewhere(
    car: &RoutedCar,
    admitted: &[FleetEntry],
    surveyed: &[RoutedCar],
    enrollment: &Enrollment,
) -> Vec<OtherCar> {
    let own = car.facts.observation.as_ref().ok().and_then(|observation| observation.position());
    let other = |entry: &FleetEntry| {
        let position = entry.position.filter(|_| entry.vin != car.facts.vehicle.vin)?;
        let seen = surveyed.iter().find(|other| other.facts.vehicle.vin == entry.vin);
        let observation = seen.and_then(|other| other.facts.observation.as_ref().ok());
        (own?.metres_to(position) > SIDE_BY_SIDE_M).then(|| OtherCar {
            vin: entry.vin.clone(),
            place: position.into(),
            is_home: observation.is_some_and(|observation| observation.seems_home(enrollment)),
        })
    };
    admitted.iter().filter_map(other).collect()
}

/// For each car that stands where another's journey starts, by the `last` day: its own legs together
/// with those of such journeys. Today's alone are no reason to look at a car.
pub(crate) fn likely_legs(
    cars: &[RoutedCar],
    agenda: &Agenda,
    last: DaysAhead,
) -> BTreeMap<Vin, Vec<Leg>> {
    let mut journeys = BTreeMap::<&Vin, HashSet<&str>>::new();
    for planned in cars.iter().flat_map(|car| car.itinerary.legs()) {
        if let Some(vin) = &planned.other_car
            && (DaysAhead::TOMORROW..=last).contains(&planned.leg.day)
        {
            journeys.entry(vin).or_default().insert(&planned.leg.block.journey);
        }
    }
    let legs_for = |(vin, journeys): (&Vin, HashSet<&str>)| {
        let is_likely = |leg: &&Leg| {
            let is_handed =
                leg.assignment == Assignment::Default && journeys.contains(&*leg.block.journey);
            is_handed || leg.vin.as_ref() == Some(vin)
        };
        (vin.clone(), agenda.legs.iter().filter(is_likely).cloned().collect())
    };
    journeys.into_iter().map(legs_for).collect()
}
