//! The parts of an itinerary.

use std::time::Duration;

use charge_types::{Code, Place, Timestamp, Vin};
use energy_estimate::{Km, Leg as Length, TimedLeg};
use enrollment::Enrollment;

use super::roads::{Pair, Roads};
use crate::facts::{Context, DaysAhead, Leg, Observation};

/// No driven way takes this long. The bound keeps a wild answer from Maps out of date arithmetic.
const LONGEST_WAY_TIME: Duration = Duration::from_hours(24);

/// All that following a car takes, besides its legs.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// What is the same for every car.
    pub context: &'a Context<'a>,
    /// Where this car is now.
    pub start: &'a Start,
    /// The admitted cars that stand elsewhere.
    pub others: &'a [OtherCar],
    /// What Maps has answered so far.
    pub roads: &'a Roads,
    /// The last day whose legs are followed even after the car is home again.
    pub through: DaysAhead,
    /// The days that have a broken block, or a leg whose car is in doubt.
    pub doubts: &'a [DaysAhead],
}

/// Where a car is now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// Its place, if anything is known of that.
    pub(super) place: Option<Place>,
    /// Whether that is its own position. Otherwise no leg is left out for being far away.
    pub(super) is_certain: bool,
    /// Whether Tessie gives it a home label that its own position does not contradict.
    pub(super) seems_home: bool,
    /// Whether it is away from home and not on a charger for the night, and so may drive on today.
    pub(super) is_out: bool,
}

impl Start {
    /// Where an observation puts the car.
    pub fn of(observation: &Observation, enrollment: &Enrollment) -> Self {
        let seems_home = observation.seems_home(enrollment);
        if let Some(position) = observation.position() {
            let is_out = !seems_home && observation.state.charging.is_passing();
            return Self { place: Some(position.into()), is_certain: true, seems_home, is_out };
        }
        // Tesla may withhold the coordinates. An undated home label then proves nothing, but it is
        // good enough to add the way to a leg whose own way there has no block.
        let home = observation.labelled_home(enrollment).filter(|_| seems_home);
        Self { place: home.map(Place::from), seems_home, ..Self::default() }
    }
}

/// Another admitted car, which may be the one that really makes a leg.
#[derive(Clone, Debug, PartialEq)]
pub struct OtherCar {
    /// The car.
    pub vin: Vin,
    /// Where Tessie's inventory puts it.
    pub place: Place,
    /// Whether it has been looked at, and is at home.
    pub is_home: bool,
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
    /// It does not count.
    LeftOut(LeftOut),
}

/// Why a leg does not count for a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeftOut {
    /// No road leads from the car to its start.
    NoRoad,
    /// It starts this far from the car.
    TooFar(Km),
    /// It is the drive home from a hotel that this car never went to.
    NeverWentThere,
    /// Its journey starts where another car stands, while this one is far away or on a longer one.
    OtherCar,
    /// It is on a later day, and the car was not followed that far.
    NotFollowed,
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
    pub(super) departs: Timestamp,
    /// Whether that time is a guess. A way that begins a day may be made at any hour.
    pub(super) is_time_guessed: bool,
}

/// How long a road with no block takes.
pub(super) fn time_for(length: Length) -> Duration {
    length.duration.unwrap_or_default().min(LONGEST_WAY_TIME)
}

/// A road with no block, which begins at that time.
pub(super) fn timed(departs: Timestamp, length: Length) -> TimedLeg {
    TimedLeg { leg: length, ..TimedLeg::new(departs, length.distance, time_for(length)) }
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
    /// The car that stands where its journey starts, if this one will be far from there.
    pub other_car: Option<Vin>,
    /// Whether its journey overlaps another one in time.
    pub(super) overlaps: bool,
    /// Where the car ends up that day if it takes this leg and then each next one from where it is.
    pub(super) leads_to: Place,
}

impl PlannedLeg {
    /// A leg that has not been followed. Until then, today's and tomorrow's count.
    pub(super) fn new(leg: Leg, overlaps: bool, leads_to: Place) -> Self {
        let is_later = leg.day > DaysAhead::TOMORROW;
        Self {
            route: if is_later {
                LegRoute::LeftOut(LeftOut::NotFollowed)
            } else {
                LegRoute::Unrouted
            },
            way: None,
            rest: None,
            is_second_driver: false,
            other_car: None,
            leg,
            overlaps,
            leads_to,
        }
    }

    /// Whether this car is taken to drive it.
    pub fn counts(&self) -> bool {
        !matches!(self.route, LegRoute::LeftOut(_))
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

    pub(super) fn driven_way(&self) -> Option<&Way> {
        self.way.as_ref().filter(|way| way.is_driven && self.counts())
    }

    /// That rest of it with its block's times.
    pub(super) fn timed(&self) -> Option<TimedLeg> {
        let (departs, arrives) = (self.leg.block.start, self.leg.block.end);
        self.remaining().map(|leg| TimedLeg { departs, arrives, leg })
    }
}
