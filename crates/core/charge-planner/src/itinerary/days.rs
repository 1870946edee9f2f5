//! One car's legs, and the driving that each day comes to.

use std::collections::{HashMap, HashSet};

use charge_types::{Block, Code, Place, Timestamp};
use energy_estimate::{Km, TimedLeg};

use super::planned::{LegRoute, PlannedLeg, Surroundings, timed};
use super::roads::{Questions, SAME_PLACE_KM, is_within, road};
use super::round_trip::{RoundTrip, Search};
use super::second_driver::leave_out_shorter_journeys;
use super::walk::Walk;
use crate::facts::{DaysAhead, Leg};

/// One car's legs, by day and time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    legs: Vec<PlannedLeg>,
    round_trip: RoundTrip,
    /// Whether the car stands where tomorrow's first leg sets out from, which makes that its base.
    pub(super) stands_at_base: bool,
}

impl Itinerary {
    /// Legs in the agenda's order, before the car has been followed through them.
    pub fn new(legs: impl IntoIterator<Item = Leg>) -> Self {
        let legs: Vec<_> = legs.into_iter().collect();
        // Later days must not change what tomorrow comes to, since they decide no command.
        let near_count = legs.partition_point(|leg| leg.day <= DaysAhead::TOMORROW);
        let [near, all] = [&legs[..near_count], &legs].map(overlapping_journeys);
        let mut onward = HashMap::<(DaysAhead, Place), Place>::new();
        let plan = |leg: Leg| {
            let (day, block) = (leg.day, &leg.block);
            let leads_to = onward.get(&(day, block.destination.clone()));
            let leads_to = leads_to.unwrap_or(&block.destination).clone();
            onward.insert((day, block.origin.clone()), leads_to.clone());
            let overlapping = if day <= DaysAhead::TOMORROW { &near } else { &all };
            let overlaps = overlapping.contains(&block.journey);
            PlannedLeg::new(leg, overlaps, leads_to)
        };
        let mut legs: Vec<_> = legs.into_iter().rev().map(plan).collect();
        legs.reverse();
        Self { legs, ..Self::default() }
    }

    /// Follows the car afresh, as far as the known roads allow, and returns what Maps must be asked
    /// before the next call. With no questions left, the itinerary is complete.
    pub fn follow(&mut self, around: Surroundings<'_>) -> Questions {
        *self = Self::new(self.legs.drain(..).map(|planned| planned.leg));
        let near_count = self.legs.partition_point(|it| it.leg.day <= DaysAhead::TOMORROW);
        let (near, later) = self.legs.split_at_mut(near_count);
        let (mut questions, mut walk) = (Questions::default(), Walk::new(around));

        for planned in near.iter_mut() {
            questions.to_follow = walk.take(planned);
            if !questions.to_follow.is_empty() {
                questions.to_follow.append(&mut walk.follower.unasked_about_ways);
                return questions;
            }
        }
        questions.to_measure = walk.unasked_lengths();

        let mut search = Search::begin(near, &walk.follower, around);
        let mut last_end = near.last().map(|planned| planned.leg.block.destination.clone());
        for planned in later {
            if planned.leg.day > around.through && !search.as_ref().is_some_and(Search::is_looking)
            {
                break;
            }
            questions.about_later.extend(walk.take_or_guess(planned, last_end));
            search.iter_mut().for_each(|search| search.take(planned, &walk.follower));
            last_end = Some(planned.leg.block.destination.clone());
        }
        questions.about_later.extend(walk.unasked_lengths());
        if let Some(search) = search {
            self.round_trip = search.finish(&mut questions.about_later);
        }

        leave_out_shorter_journeys(&mut self.legs, around);

        let first = self.blocks(DaysAhead::TOMORROW).next();
        let first = first.filter(|first| first.kind().starts_from_base());
        self.stands_at_base = first.zip(around.start.place.as_ref()).is_some_and(|(first, car)| {
            road(around.roads, car, &first.origin).is_ok_and(|way| is_within(way, SAME_PLACE_KM))
        });
        questions
    }

    /// Every leg, counted or not.
    pub fn legs(&self) -> &[PlannedLeg] {
        &self.legs
    }

    /// What comes after tomorrow's legs, before the car is back.
    pub fn round_trip(&self) -> &RoundTrip {
        &self.round_trip
    }

    /// Whether a counted leg belongs to that day.
    pub fn has_legs(&self, day: DaysAhead) -> bool {
        self.counted(day).next().is_some()
    }

    /// Whether that day has a counted leg, or the way to a later day's.
    pub(crate) fn has_driving(&self, day: DaysAhead) -> bool {
        let mut ways = self.legs.iter().filter_map(PlannedLeg::driven_way);
        self.has_legs(day) || ways.any(|way| way.day == day)
    }

    /// Whether a second driver's legs on that day all count for this car. `None` when it has none.
    pub(crate) fn counts_second_driver(&self, day: DaysAhead) -> Option<bool> {
        let mut legs =
            self.legs.iter().filter(|it| it.leg.day == day && it.is_second_driver).peekable();
        legs.peek().is_some().then(|| legs.all(PlannedLeg::counts))
    }

    /// When the car sets out tomorrow, and whether that time is only a guess.
    pub(crate) fn departure(&self) -> Option<(Timestamp, bool)> {
        let first = self.counted(DaysAhead::TOMORROW).next()?;
        Some(match first.driven_way().filter(|way| way.day == DaysAhead::TOMORROW) {
            Some(way) => (way.departs, way.is_time_guessed),
            None => (first.leg.block.start, false),
        })
    }

    pub(crate) fn blocks(&self, day: DaysAhead) -> impl Iterator<Item = &Block> {
        self.counted(day).map(|planned| &planned.leg.block)
    }

    /// One day's driving in order: its ways, and what remains of its counted legs. A failure is
    /// never a distance of zero.
    pub(crate) fn driving(&self, day: DaysAhead) -> Result<Vec<TimedLeg>, Code> {
        if let Some(code) = self.counted(day).find_map(|planned| match planned.route {
            LegRoute::Failed(code) => Some(code),
            _ => None,
        }) {
            return Err(code);
        }
        let mut driving = Vec::new();
        for planned in &self.legs {
            let way = planned.driven_way().filter(|way| way.day == day);
            driving.extend(way.map(|way| timed(way.departs, way.length)));
            if planned.counts() && planned.leg.day == day {
                driving.push(planned.timed().ok_or(Code::RouteUnknown)?);
            }
        }
        Ok(driving)
    }

    /// How far a day's driving is, if that is known.
    pub fn distance(&self, day: DaysAhead) -> Option<Km> {
        Some(self.driving(day).ok()?.iter().map(|timed| timed.leg.distance).sum())
    }

    fn counted(&self, day: DaysAhead) -> impl Iterator<Item = &PlannedLeg> {
        self.legs.iter().filter(move |planned| planned.leg.day == day && planned.counts())
    }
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
