//! Going through a car's legs with whatever Maps has answered so far.

use std::time::Duration;

use charge_types::{Block, Code, LegKind, Place, Road};
use energy_estimate::{Km, Leg as Length};

use super::follow::Follower;
use super::planned::{LeftOut, LegRoute, PlannedLeg, Surroundings};
use super::roads::{Pair, Roads, Unknown};
use crate::facts::DaysAhead;

/// Takes a follower through legs, and gives each counted one its length.
pub(super) struct Walk<'a> {
    around: Surroundings<'a>,
    pub(super) follower: Follower<'a>,
    /// The day of the latest leg.
    day: DaysAhead,
    /// A day on which a leg could not be placed. More answers about it would go unused.
    failed_day: Option<DaysAhead>,
    unmeasured: Vec<(DaysAhead, Pair)>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(around: Surroundings<'a>) -> Self {
        let follower = Follower::new(around);
        Self { around, follower, day: DaysAhead::TODAY, failed_day: None, unmeasured: Vec::new() }
    }

    /// Takes the next leg, or returns the pairs without which it cannot be placed.
    pub(super) fn take(&mut self, planned: &mut PlannedLeg) -> Vec<Pair> {
        let day = planned.leg.day;
        if self.around.doubts.iter().any(|doubt| (self.day..day).contains(doubt)) {
            self.follower.lose_track();
        }
        (self.day, planned.route) = (day, LegRoute::Unrouted);
        if self.failed_day != Some(day) {
            match self.follower.place_leg(planned) {
                Ok(()) if planned.counts() => self.measure(planned),
                Ok(()) => return Vec::new(),
                Err(Unknown::Ask(pairs)) => return pairs,
                Err(Unknown::Failed(code)) => {
                    (planned.route, self.failed_day) = (LegRoute::Failed(code), Some(day));
                    self.unmeasured.retain(|(its_day, _)| *its_day != day);
                }
            }
        }
        self.follower.drive(planned);
        Vec::new()
    }

    /// Takes a later day's leg. A fortnight's legs must not each wait for an answer from Maps, so one
    /// that cannot be placed yet is guessed at, and the road from the leg before is asked for too.
    pub(super) fn take_or_guess(
        &mut self,
        planned: &mut PlannedLeg,
        last_end: Option<Place>,
    ) -> Vec<Pair> {
        let mut pairs = self.take(planned);
        if pairs.is_empty() {
            return pairs;
        }
        let block = &planned.leg.block;
        pairs.extend(
            last_end.filter(|end| *end != block.origin).map(|end| (end, block.origin.clone())),
        );
        if block.kind() == LegKind::LodgingReturn {
            self.measure(planned);
            self.follower.drive(planned);
        } else {
            planned.route = LegRoute::LeftOut(LeftOut::NotFollowed);
        }
        pairs
    }

    fn measure(&mut self, planned: &mut PlannedLeg) {
        match route(planned, self.around.roads) {
            Some(route) => planned.route = route,
            None => self.unmeasured.push((planned.leg.day, planned.pair())),
        }
    }

    /// The pairs that the legs taken since the last call lack for their lengths.
    pub(super) fn unasked_lengths(&mut self) -> Vec<Pair> {
        let lengths = self.unmeasured.drain(..).map(|(_, pair)| pair);
        self.follower.unasked_about_ways.drain(..).chain(lengths).collect()
    }
}

/// A counted leg's length, once Maps has been asked for it.
fn route(planned: &PlannedLeg, roads: &Roads) -> Option<LegRoute> {
    let block = &planned.leg.block;
    Some(match *roads.get(&planned.pair())? {
        Ok(Road::Found { duration: Some(found), .. }) if is_another_drive(block, found) => {
            LegRoute::Failed(Code::RouteMismatch)
        }
        Ok(Road::Found { km, duration }) => LegRoute::Routed(Length { distance: Km(km), duration }),
        Ok(Road::Impassable | Road::PlaceUnknown) => LegRoute::Failed(Code::RouteUnknown),
        Err(code) => LegRoute::Failed(code),
    })
}

/// Traffic does not make a drive both four times and an hour longer. If Maps and the drive engine
/// differ by that much, one of them has found the wrong place.
fn is_another_drive(block: &Block, found: Duration) -> bool {
    block.drive_time.is_some_and(|expected| {
        let (shorter, longer) = (expected.min(found), expected.max(found));
        longer / 4 >= shorter && longer - shorter > Duration::from_hours(1)
    })
}
