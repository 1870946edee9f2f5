//! Following a car from leg to leg, to tell which of them it drives and how it gets to each.

use std::collections::{HashMap, HashSet};

use charge_types::{LegKind, Place, Road, Vin};
use energy_estimate::{Km, Leg as Length};

use super::planned::{LeftOut, LegRoute, OtherCar, PlannedLeg, Surroundings, Way, time_for};
use super::roads::{NEARBY_KM, Pair, SAME_PLACE_KM, Unknown, is_within, require_all, road};
use crate::facts::{Assignment, DaysAhead};

/// A leg that starts farther than this from the car is some other car's.
const REACH_KM: f64 = 300.0;
/// The road back to a leg's origin can be longer than the way there, as on a motorway.
const DETOUR_KM: f64 = 10.0;
/// When a day begins with a long way that has no block, the car is taken to leave by this hour.
const USUAL_DEPARTURE_HOUR: u32 = 8;

/// A car on its way through its legs.
pub(super) struct Follower<'a> {
    around: Surroundings<'a>,
    /// Where the legs so far leave the car.
    place: Option<Place>,
    /// Where it may have stayed instead, while its owner went on by train.
    parked_at: Option<Place>,
    /// Whether a leg has been found that the car is on now.
    is_on_a_leg: bool,
    /// The ends of the counted legs so far, by day.
    visited: HashSet<(DaysAhead, Place)>,
    /// The day of the latest counted leg.
    day: Option<DaysAhead>,
    /// The journeys that start where another car stands, and whether this car leaves each out.
    others_journeys: HashMap<String, (Vin, bool)>,
    /// Pairs that only decide whether a long way is driven, and so can wait for the legs' lengths.
    pub(super) unasked_about_ways: Vec<Pair>,
}

impl<'a> Follower<'a> {
    pub(super) fn new(around: Surroundings<'a>) -> Self {
        Self {
            around,
            place: around.start.place.clone(),
            parked_at: None,
            is_on_a_leg: false,
            visited: HashSet::new(),
            day: None,
            others_journeys: HashMap::new(),
            unasked_about_ways: Vec::new(),
        }
    }

    /// Where the car itself is after the legs so far.
    pub(super) fn whereabouts(&self) -> Option<&Place> {
        self.parked_at.as_ref().or(self.place.as_ref())
    }

    /// Whether the legs so far have gone on without the car, beyond a way that was not driven.
    pub(super) fn is_left_behind(&self) -> bool {
        self.parked_at.is_some()
    }

    /// After a day that is in doubt, the car may be anywhere.
    pub(super) fn lose_track(&mut self) {
        (self.place, self.parked_at) = (None, None);
    }

    /// Notes on a leg whether it counts, and how the car gets to its start.
    pub(super) fn place_leg(&mut self, planned: &mut PlannedLeg) -> Result<(), Unknown> {
        let is_by_default = planned.leg.assignment == Assignment::Default;
        let earlier = self.others_journeys.get(&planned.leg.block.journey);
        if let Some((vin, is_left_out)) = earlier.filter(|_| is_by_default) {
            planned.other_car = Some(vin.clone());
            if *is_left_out {
                planned.route = LegRoute::LeftOut(LeftOut::OtherCar);
                return Ok(());
            }
        }
        planned.rest = self.rest_of(planned)?;
        if planned.rest.is_some() {
            self.is_on_a_leg = true;
            return Ok(());
        }
        let origin = &planned.leg.block.origin;
        let Some(from) = self.place.clone().filter(|place| place != origin) else { return Ok(()) };
        if planned.overlaps && self.visited.contains(&(planned.leg.day, origin.clone())) {
            planned.is_second_driver = true;
            return Ok(());
        }
        let (from, gap) = self.gap_to(origin, from)?;
        let is_far = gap != Road::PlaceUnknown && !is_within(gap, NEARBY_KM);
        let other = if is_far && is_by_default { self.other_car_at(origin)? } else { None };
        let left_out = self.reason_to_leave_out(planned, &from, gap)?;
        let way = match gap {
            Road::Found { km, duration } if km >= SAME_PLACE_KM && left_out.is_none() => {
                Some(self.way(planned, from, Length { distance: Km(km), duration })?)
            }
            _ => None,
        };
        if let Some(other) = other {
            // A car that stands at home proves nothing, if this one can drive there as well.
            let is_left_out = !(other.is_home && way.as_ref().is_some_and(|way| way.is_driven));
            let journey = planned.leg.block.journey.clone();
            self.others_journeys.insert(journey, (other.vin.clone(), is_left_out));
            planned.other_car = Some(other.vin.clone());
            if is_left_out {
                planned.route = LegRoute::LeftOut(LeftOut::OtherCar);
                return Ok(());
            }
        }
        planned.route = left_out.map_or(LegRoute::Unrouted, LegRoute::LeftOut);
        planned.way = way;
        Ok(())
    }

    /// Moves the car to the end of a leg that counts.
    pub(super) fn drive(&mut self, planned: &PlannedLeg) {
        if let Some(way) = planned.way.as_ref().filter(|way| !way.is_driven) {
            self.parked_at.get_or_insert_with(|| way.from.clone());
        }
        // The drive engine writes this kind only for a road trip, so the car has come along.
        if planned.leg.block.kind() == LegKind::LodgingOutbound {
            self.parked_at = None;
        }
        let ((origin, destination), day) = (planned.pair(), planned.leg.day);
        self.visited.extend([(day, origin), (day, destination.clone())]);
        (self.place, self.day) = (Some(destination), Some(day));
    }

    /// The road to a leg's origin and where it begins: at the end of the last leg, or where the car
    /// was left if only that is nearby.
    fn gap_to(&mut self, origin: &Place, from: Place) -> Result<(Place, Road), Unknown> {
        let gap = self.road(&from, origin)?;
        if let Some(parked_at) = self.parked_at.clone().filter(|_| !is_within(gap, NEARBY_KM)) {
            let from_there = self.road(&parked_at, origin)?;
            if is_within(from_there, NEARBY_KM) {
                self.parked_at = None;
                return Ok((parked_at, from_there));
            }
        }
        Ok((from, gap))
    }

    /// The nearest other car, if any is near a leg's origin.
    fn other_car_at(&self, origin: &Place) -> Result<Option<&'a OtherCar>, Unknown> {
        let others = self.around.others;
        let pairs = others.iter().map(|other| (other.place.clone(), origin.clone()));
        require_all(self.around.roads, pairs.collect())?;
        let mut nearest = (NEARBY_KM, None);
        for other in others.iter().rev() {
            match self.road(&other.place, origin)? {
                Road::Found { km, .. } if km <= nearest.0 => nearest = (km, Some(other)),
                _ => {}
            }
        }
        Ok(nearest.1)
    }

    fn reason_to_leave_out(
        &self,
        planned: &PlannedLeg,
        from: &Place,
        gap: Road,
    ) -> Result<Option<LeftOut>, Unknown> {
        if !self.around.start.is_certain || planned.leg.assignment == Assignment::Event {
            return Ok(None);
        }
        let block = &planned.leg.block;
        Ok(match gap {
            Road::Impassable => Some(LeftOut::NoRoad),
            Road::Found { km, .. } if km > REACH_KM => Some(LeftOut::TooFar(Km(km))),
            Road::Found { km, .. } if km > NEARBY_KM && block.kind() == LegKind::LodgingReturn => {
                let is_home_already = is_within(self.road(&block.destination, from)?, NEARBY_KM);
                is_home_already.then_some(LeftOut::NeverWentThere)
            }
            _ => None,
        })
    }

    /// What is left of a leg that has started, if the car is somewhere along it.
    fn rest_of(&self, planned: &PlannedLeg) -> Result<Option<Length>, Unknown> {
        let (block, start) = (&planned.leg.block, self.around.start);
        let has_started = block.start <= self.around.context.time.now;
        let may_be_on_it = start.is_certain && !self.is_on_a_leg && has_started;
        let Some(car) = start.place.as_ref().filter(|_| may_be_on_it) else { return Ok(None) };
        let to_ends = [&block.origin, &block.destination].map(|end| (car.clone(), end.clone()));
        require_all(self.around.roads, to_ends.into_iter().chain([planned.pair()]).collect())?;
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

    fn way(&mut self, planned: &PlannedLeg, from: Place, length: Length) -> Result<Way, Unknown> {
        let (leg, time) = (&planned.leg, self.around.context.time);
        let (is_short, is_named) =
            (length.distance.0 <= NEARBY_KM, leg.assignment == Assignment::Event);
        let is_driven = is_short
            || (length.distance.0 <= REACH_KM && (is_named || self.comes_back(planned, &from)?));
        // A car that is out goes back to its base tonight, unless it waits at an airport or a hotel.
        // The first half of a long round trip is another matter, and belongs with the second.
        let leads_to_base = (is_short || is_named) && !leg.block.kind().ends_a_stay();
        if self.around.start.is_out && self.day.is_none() && leads_to_base {
            let (day, departs) = (DaysAhead::TODAY, time.now);
            return Ok(Way { from, length, day, is_driven, departs, is_time_guessed: false });
        }
        let is_time_guessed = self.day != Some(leg.day);
        let mut departs = leg.block.start - time_for(length);
        if is_time_guessed && !is_short {
            departs =
                departs.min(time.home.start(time.today.ahead(leg.day.0), USUAL_DEPARTURE_HOUR));
        }
        Ok(Way { from, length, day: leg.day, is_driven, departs, is_time_guessed })
    }

    /// Whether a leg, alone or with those that follow on from it, returns to where a way began or
    /// to where the car has been that day. The way is then the part of a round trip that has no block.
    fn comes_back(&mut self, planned: &PlannedLeg, from: &Place) -> Result<bool, Unknown> {
        if self.visited.contains(&(planned.leg.day, planned.leads_to.clone())) {
            return Ok(true);
        }
        for end in [&planned.leg.block.destination, &planned.leads_to] {
            match self.road(end, from) {
                Ok(road) if is_within(road, NEARBY_KM) => return Ok(true),
                Ok(_) => {}
                Err(Unknown::Ask(pairs)) => self.unasked_about_ways.extend(pairs),
                Err(failed) => return Err(failed),
            }
        }
        Ok(false)
    }

    fn road(&self, from: &Place, to: &Place) -> Result<Road, Unknown> {
        road(self.around.roads, from, to)
    }
}
