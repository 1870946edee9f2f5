//! The parts of an itinerary.

use std::collections::HashMap;

use charge_types::{Code, Place, Road};
use energy_estimate::{Km, Leg as Length};
use enrollment::Enrollment;

use crate::{DaysAhead, Leg, Observation};

/// An origin and a destination.
pub type Pair = (Place, Place);
/// What Maps has answered in this poll.
pub type Roads = HashMap<Pair, Result<Road, Code>>;

/// Where a car is now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// Its place, if anything is known of that.
    pub(super) place: Option<Place>,
    /// Whether that is its own position. Otherwise no leg is left out for being far away.
    pub(super) is_certain: bool,
    /// Whether it is unplugged and away from home, and so has yet to drive somewhere today.
    pub(super) is_out: bool,
}

impl Start {
    /// Where an observation puts the car.
    pub fn of(observation: &Observation, enrollment: &Enrollment) -> Self {
        if let Some(position) = observation.position() {
            let is_out = observation.is_unplugged() && !observation.is_home(enrollment);
            return Self { place: Some(position.into()), is_certain: true, is_out };
        }
        // Tesla may withhold the coordinates. An undated home label then proves nothing, but it is
        // good enough to add the way to a leg whose own way there has no block.
        let has_none = observation.state.whereabouts.position.is_none();
        let home = observation.labelled_home(enrollment).filter(|_| has_none);
        Self { place: home.map(Place::from), ..Self::default() }
    }
}

/// Whether a leg counts, and its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LegRoute {
    /// It counts; its length was not asked for.
    Unrouted,
    /// It counts, and is this long.
    Routed(Length),
    /// It counts, and Maps failed on it.
    Failed(Code),
    /// Left out: no road leads from the car to its start.
    NoRoad,
    /// Left out: it starts this far from the car.
    TooFar(Km),
}

/// The road to a leg's start from where the car will be, which has no block of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    /// Where it begins.
    pub from: Place,
    /// How long it is.
    pub length: Length,
    /// The day that it belongs to.
    pub day: DaysAhead,
    /// Whether it counts as driving. A long way may be a train or a flight instead.
    pub is_driven: bool,
}

/// A leg of one car, and what following the car has shown of it.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedLeg {
    /// The leg.
    pub leg: Leg,
    /// Whether it counts, and its whole length.
    pub route: LegRoute,
    /// The way to its start, if that is not where the car will be.
    pub way: Option<Way>,
    /// What is left of it, if the car is on it now.
    pub rest: Option<Length>,
    /// Whether somebody else must drive it, because the car is on another journey by then.
    pub is_second_driver: bool,
    /// Whether its journey overlaps another one in time.
    pub(super) overlaps: bool,
    /// Where the car ends up that day if it takes this leg and then each next one from where it is.
    pub(super) leads_to: Place,
    /// Whether it is the first after a day whose legs are in doubt, so that the car may be anywhere.
    pub(super) follows_doubt: bool,
}

impl PlannedLeg {
    pub(super) fn counts(&self) -> bool {
        !matches!(self.route, LegRoute::NoRoad | LegRoute::TooFar(_))
    }

    pub(super) fn pair(&self) -> Pair {
        (self.leg.block.origin.clone(), self.leg.block.destination.clone())
    }

    /// How much of the leg itself is still to be driven, if that is known.
    pub fn remaining(&self) -> Option<Length> {
        match self.route {
            LegRoute::Routed(whole) => Some(self.rest.unwrap_or(whole)),
            _ => None,
        }
    }
}
