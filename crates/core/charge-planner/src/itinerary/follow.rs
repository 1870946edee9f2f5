//! Following a car from leg to leg.

use std::collections::HashSet;

use charge_types::{Code, Place, Road, Timestamp};
use energy_estimate::{Km, Leg as Length};

use super::planned::{LegRoute, Pair, PlannedLeg, Roads, Start, Way};
use crate::DaysAhead;

/// A shorter way is only the difference between a rounded position and an address.
const SHORTEST_WAY_KM: f64 = 2.0;
/// A way up to this long is driven. A longer one may be a train or a flight.
const NEARBY_KM: f64 = 50.0;
/// A leg that starts farther than this from the car is some other car's.
const REACH_KM: f64 = 300.0;
/// The road back to a leg's origin can be longer than the way there, as on a motorway.
const DETOUR_KM: f64 = 10.0;

/// Why a leg cannot be placed.
enum Blocked {
    /// Maps has not been asked about these pairs yet.
    Ask(Vec<Pair>),
    /// Maps failed.
    Failed(Code),
}

/// What Maps must still be asked.
#[derive(Default)]
pub(super) struct Questions {
    /// Without these, the car cannot be followed any further.
    pub(super) to_go_on: Vec<Pair>,
    /// These only decide whether a long way is driven, so they can wait for the legs' lengths.
    pub(super) about_ways: Vec<Pair>,
}

/// Follows the car from `start` as far as the known `roads` allow, and notes on each leg what that
/// shows.
pub(super) fn follow(
    legs: &mut [PlannedLeg],
    start: &Start,
    now: Timestamp,
    roads: &Roads,
) -> Questions {
    let mut follower = Follower {
        roads,
        start,
        now,
        place: start.place.clone(),
        parked_at: None,
        is_on_a_leg: false,
        visited: HashSet::new(),
        questions: Questions::default(),
    };
    let mut failed_day = None;
    for planned in legs {
        (planned.route, planned.way, planned.rest) = (LegRoute::Unrouted, None, None);
        planned.is_second_driver = false;
        if planned.follows_doubt {
            (follower.place, follower.parked_at) = (None, None);
        }
        // After a failure that day cannot be planned, so more answers about it would go unused.
        if failed_day != Some(planned.leg.day) {
            match follower.place_leg(planned) {
                Ok(()) => {}
                Err(Blocked::Ask(pairs)) => {
                    follower.questions.to_go_on = pairs;
                    break;
                }
                Err(Blocked::Failed(code)) => {
                    (planned.route, failed_day) = (LegRoute::Failed(code), Some(planned.leg.day));
                }
            }
        }
        if planned.counts() {
            follower.drive(planned);
        }
    }
    follower.questions
}

struct Follower<'a> {
    roads: &'a Roads,
    start: &'a Start,
    now: Timestamp,
    /// Where the legs so far leave the car.
    place: Option<Place>,
    /// Where it may have stayed instead, while its owner went on by train.
    parked_at: Option<Place>,
    /// Whether a leg has been found that the car is on now.
    is_on_a_leg: bool,
    /// The ends of the counted legs so far, by day.
    visited: HashSet<(DaysAhead, Place)>,
    questions: Questions,
}

impl Follower<'_> {
    fn place_leg(&mut self, planned: &mut PlannedLeg) -> Result<(), Blocked> {
        planned.rest = self.rest_of(planned)?;
        if planned.rest.is_some() {
            self.is_on_a_leg = true;
            return Ok(());
        }
        let origin = &planned.leg.block.origin;
        let Some(mut from) = self.place.clone().filter(|place| place != origin) else {
            return Ok(());
        };
        if planned.overlaps && self.visited.contains(&(planned.leg.day, origin.clone())) {
            planned.is_second_driver = true;
            return Ok(());
        }
        let mut road = self.road(&from, origin)?;
        if let Some(parked_at) = self.parked_at.clone().filter(|_| !is_nearby(road)) {
            let from_there = self.road(&parked_at, origin)?;
            if is_nearby(from_there) {
                (from, road, self.parked_at) = (parked_at, from_there, None);
            }
        }
        let may_be_left_out = self.start.is_certain && !planned.leg.is_named;
        match road {
            Road::Impassable if may_be_left_out => planned.route = LegRoute::NoRoad,
            Road::Found { km, .. } if km > REACH_KM && may_be_left_out => {
                planned.route = LegRoute::TooFar(Km(km));
            }
            Road::Found { km, duration } if km >= SHORTEST_WAY_KM => {
                planned.way =
                    Some(self.way(planned, from, Length { distance: Km(km), duration })?);
            }
            _ => {}
        }
        Ok(())
    }

    /// What is left of a leg that has started, if the car is somewhere along it.
    fn rest_of(&self, planned: &PlannedLeg) -> Result<Option<Length>, Blocked> {
        let block = &planned.leg.block;
        let may_be_on_it = self.start.is_certain && !self.is_on_a_leg && block.start <= self.now;
        let Some(car) = self.start.place.as_ref().filter(|_| may_be_on_it) else { return Ok(None) };
        let pairs = [
            (car.clone(), block.origin.clone()),
            (car.clone(), block.destination.clone()),
            planned.pair(),
        ];
        if !pairs.iter().all(|pair| self.roads.contains_key(pair)) {
            return Err(Blocked::Ask(pairs.into()));
        }
        let Road::Found { km: to_origin, .. } = self.road(car, &block.origin)? else {
            return Ok(None);
        };
        let rest = self.road(car, &block.destination)?;
        Ok(match (rest, self.road(&block.origin, &block.destination)?) {
            (Road::Found { km, duration }, Road::Found { km: whole, .. })
                if km <= whole && to_origin <= whole + DETOUR_KM =>
            {
                Some(Length { distance: Km(km), duration })
            }
            _ => None,
        })
    }

    fn way(&mut self, planned: &PlannedLeg, from: Place, length: Length) -> Result<Way, Blocked> {
        let is_driven = match length.distance.0 {
            ..=NEARBY_KM => true,
            ..=REACH_KM if planned.leg.is_named => true,
            ..=REACH_KM => self.comes_back(planned, &from)?,
            _ => false,
        };
        if !is_driven {
            self.parked_at.get_or_insert_with(|| from.clone());
        }
        // A car that is out will go to its base tonight. The first half of a long round trip is
        // another matter, and belongs with the second.
        let leads_to_base = length.distance.0 <= NEARBY_KM || planned.leg.is_named;
        let is_first_leg = self.visited.is_empty();
        let is_today = self.start.is_out && is_first_leg && leads_to_base;
        let day = if is_today { DaysAhead::TODAY } else { planned.leg.day };
        Ok(Way { from, length, day, is_driven })
    }

    /// Whether a leg, alone or with those that follow on from it, returns to where a way began or
    /// to where the car has been that day. The way is then the part of a round trip that has no block.
    fn comes_back(&mut self, planned: &PlannedLeg, from: &Place) -> Result<bool, Blocked> {
        if self.visited.contains(&(planned.leg.day, planned.leads_to.clone())) {
            return Ok(true);
        }
        for end in [&planned.leg.block.destination, &planned.leads_to] {
            match self.road(end, from) {
                Ok(road) if is_nearby(road) => return Ok(true),
                Ok(_) => {}
                Err(Blocked::Ask(pairs)) => self.questions.about_ways.extend(pairs),
                Err(failed) => return Err(failed),
            }
        }
        Ok(false)
    }

    fn drive(&mut self, planned: &PlannedLeg) {
        let (origin, destination) = planned.pair();
        self.visited.extend([(planned.leg.day, origin), (planned.leg.day, destination.clone())]);
        self.place = Some(destination);
    }

    fn road(&self, from: &Place, to: &Place) -> Result<Road, Blocked> {
        let pair = (from.clone(), to.clone());
        match self.roads.get(&pair) {
            Some(answer) => answer.map_err(Blocked::Failed),
            None if from == to => Ok(Road::Found { km: 0.0, duration: None }),
            None => Err(Blocked::Ask(vec![pair])),
        }
    }
}

fn is_nearby(road: Road) -> bool {
    matches!(road, Road::Found { km, .. } if km <= NEARBY_KM)
}
