//! One car's legs, and the driving that each day comes to.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use charge_types::{Block, Code, Place, Road, Timestamp};
use energy_estimate::{Km, Leg as Length};

use super::follow::follow;
use super::planned::{LegRoute, Pair, PlannedLeg, Roads, Start, Way};
use crate::{DaysAhead, Leg};

/// One car's legs in time order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    legs: Vec<PlannedLeg>,
}

impl Itinerary {
    /// Legs that all count, until [`Itinerary::follow`] shows otherwise.
    pub fn new(legs: impl IntoIterator<Item = Leg>) -> Self {
        let legs: Vec<_> = legs.into_iter().collect();
        let overlapping = overlapping_journeys(&legs);
        let plan = |leg: Leg| PlannedLeg {
            route: LegRoute::Unrouted,
            way: None,
            rest: None,
            is_second_driver: false,
            overlaps: overlapping.contains(&leg.block.journey),
            leads_to: leg.block.destination.clone(),
            follows_doubt: false,
            leg,
        };
        let mut legs: Vec<_> = legs.into_iter().map(plan).collect();
        let mut onward = HashMap::<(DaysAhead, Place), Place>::new();
        for PlannedLeg { leg: Leg { day, block, .. }, leads_to, .. } in legs.iter_mut().rev() {
            if let Some(end) = onward.get(&(*day, block.destination.clone())) {
                leads_to.clone_from(end);
            }
            onward.insert((*day, block.origin.clone()), leads_to.clone());
        }
        Self { legs }
    }

    /// Notes that a day's legs are in doubt, so that later days do not start from where they end.
    pub fn doubt(&mut self, day: DaysAhead) {
        if let Some(next) = self.legs.iter_mut().find(|planned| planned.leg.day > day) {
            next.follows_doubt = true;
        }
    }

    /// Follows the car as far as the known roads allow. It returns the pairs to ask Maps about
    /// before calling it again, and none once it is known which legs count.
    pub fn follow(&mut self, start: &Start, now: Timestamp, roads: &Roads) -> Vec<Pair> {
        let mut questions = follow(&mut self.legs, start, now, roads);
        if !questions.to_go_on.is_empty() {
            questions.to_go_on.append(&mut questions.about_ways);
        }
        questions.to_go_on
    }

    /// Gives the counted legs their lengths, once [`Itinerary::follow`] asks for nothing more. It
    /// returns the pairs that it still lacks. A failure is never a distance of zero.
    pub fn measure(&mut self, start: &Start, now: Timestamp, roads: &Roads) -> Vec<Pair> {
        let mut missing = follow(&mut self.legs, start, now, roads).about_ways;
        let has_failed = |planned: &&PlannedLeg| matches!(planned.route, LegRoute::Failed(_));
        let failed_days: HashSet<_> =
            self.legs.iter().filter(has_failed).map(|planned| planned.leg.day).collect();
        for planned in &mut self.legs {
            if planned.route != LegRoute::Unrouted || failed_days.contains(&planned.leg.day) {
                continue;
            }
            match roads.get(&planned.pair()) {
                Some(answer) => planned.route = route(&planned.leg.block, *answer),
                None => missing.push(planned.pair()),
            }
        }
        missing
    }

    /// Every leg, counted or not.
    pub fn legs(&self) -> &[PlannedLeg] {
        &self.legs
    }

    /// Whether a counted leg belongs to that day.
    pub fn has_legs(&self, day: DaysAhead) -> bool {
        self.counted(day).next().is_some()
    }

    /// Whether that day has a counted leg, or the way to a later day's.
    pub(crate) fn has_driving(&self, day: DaysAhead) -> bool {
        self.has_legs(day) || self.driven_ways(day).next().is_some()
    }

    /// Whether a day's last leg ends where its first begins, which makes that place the car's base.
    pub(crate) fn is_round_trip(&self, day: DaysAhead) -> bool {
        let (first, last) = (self.blocks(day).next(), self.blocks(day).last());
        first.zip(last).is_some_and(|(first, last)| first.origin == last.destination)
    }

    pub(crate) fn has_second_driver(&self, day: DaysAhead) -> bool {
        self.counted(day).any(|planned| planned.is_second_driver)
    }

    /// When the car must set out on a day: at its first leg's start, less the way there.
    pub(crate) fn departure(&self, day: DaysAhead) -> Option<Timestamp> {
        let first = self.counted(day).next()?;
        let way = first.way.as_ref().filter(|way| way.is_driven && way.day == day);
        let way_time = way.and_then(|way| way.length.duration).unwrap_or(Duration::ZERO);
        Some(first.leg.block.start - way_time.min(LONGEST_WAY_TIME))
    }

    pub(crate) fn blocks(&self, day: DaysAhead) -> impl Iterator<Item = &Block> {
        self.counted(day).map(|planned| &planned.leg.block)
    }

    /// The lengths of one day's driving: what remains of its counted legs, and its ways.
    pub(crate) fn lengths(&self, day: DaysAhead) -> Result<Vec<Length>, Code> {
        let failure = self.counted(day).find_map(|planned| match planned.route {
            LegRoute::Failed(code) => Some(code),
            _ => None,
        });
        let legs = self.counted(day).map(PlannedLeg::remaining);
        let ways = self.driven_ways(day).map(|way| Some(way.length));
        legs.chain(ways).collect::<Option<_>>().ok_or(failure.unwrap_or(Code::RouteUnknown))
    }

    /// How far a day's driving is, if that is known.
    pub fn distance(&self, day: DaysAhead) -> Option<Km> {
        Some(self.lengths(day).ok()?.iter().map(|length| length.distance).sum())
    }

    fn counted(&self, day: DaysAhead) -> impl Iterator<Item = &PlannedLeg> {
        self.legs.iter().filter(move |planned| planned.leg.day == day && planned.counts())
    }

    fn driven_ways(&self, day: DaysAhead) -> impl Iterator<Item = &Way> {
        let ways = self.legs.iter().filter_map(|planned| planned.way.as_ref());
        ways.filter(move |way| way.is_driven && way.day == day)
    }
}

/// No driven way takes this long. The bound keeps a wild answer from Maps out of date arithmetic.
const LONGEST_WAY_TIME: Duration = Duration::from_hours(12);

fn route(block: &Block, answer: Result<Road, Code>) -> LegRoute {
    match answer {
        Ok(Road::Found { duration: Some(found), .. }) if is_another_drive(block, found) => {
            LegRoute::Failed(Code::RouteMismatch)
        }
        Ok(Road::Found { km, duration }) => LegRoute::Routed(Length { distance: Km(km), duration }),
        Ok(Road::Impassable | Road::PlaceUnknown) => LegRoute::Failed(Code::RouteUnknown),
        Err(code) => LegRoute::Failed(code),
    }
}

/// Traffic does not make a drive both four times and an hour longer. If Maps and the drive engine
/// differ by that much, one of them has found the wrong place.
fn is_another_drive(block: &Block, found: Duration) -> bool {
    block.drive_time.is_some_and(|expected| {
        let (shorter, longer) = (expected.min(found), expected.max(found));
        longer / 4 >= shorter && longer - shorter > Duration::from_hours(1)
    })
}

/// The journeys whose time, from their first leg's start to their last one's end, meets another's.
fn overlapping_journeys(legs: &[Leg]) -> HashSet<String> {
    let mut spans = HashMap::<&str, (Timestamp, Timestamp)>::new();
    for Block { journey, start, end, .. } in legs.iter().map(|leg| &leg.block) {
        let span = spans.entry(journey).or_insert((*start, *end));
        *span = (span.0.min(*start), span.1.max(*end));
    }
    let mut spans: Vec<_> = spans.into_iter().collect();
    spans.sort_by_key(|(_, span)| *span);
    let (mut overlapping, mut latest_end) = (HashSet::new(), Timestamp::MIN_UTC);
    for (index, (journey, (start, end))) in spans.iter().enumerate() {
        let next_start = spans.get(index + 1).map(|(_, (start, _))| start);
        if *start < latest_end || next_start.is_some_and(|next| next < end) {
            overlapping.insert((*journey).to_owned());
        }
        latest_end = latest_end.max(*end);
    }
    overlapping
}
