//! The driving that brings a car back, when tomorrow leaves it far from where it began.

use charge_types::{Code, LegKind, Place, Road, Timestamp};
use energy_estimate::{Km, Leg as Length, TimedLeg};

use super::follow::Follower;
use super::planned::{LegRoute, PlannedLeg, Surroundings, timed};
use super::roads::{Pair, SAME_PLACE_KM, Unknown, is_within, road};
use crate::facts::DaysAhead;

/// What tomorrow's driving leads to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum RoundTrip {
    /// Nothing: the car ends the day where it belongs.
    #[default]
    EndsTomorrow,
    /// More driving, before the car is back.
    GoesOn {
        /// Its later legs and their ways, each with its day.
        later: Vec<(DaysAhead, TimedLeg)>,
        /// The road straight back, when no leg brings the car back. It is priced as if driven at
        /// once, because nothing says when it will be.
        road_back: Option<TimedLeg>,
    },
    /// Maps knows no road back, or has not been asked yet.
    Unknown,
    /// A read that only the round trip needs has failed.
    Unread(Code),
}

impl RoundTrip {
    /// The day of its last leg.
    pub fn last_day(&self) -> DaysAhead {
        match self {
            Self::GoesOn { later, .. } => later.last().map_or(DaysAhead::TOMORROW, |(day, _)| *day),
            _ => DaysAhead::TOMORROW,
        }
    }
}

/// Looks through a car's later legs for the one that brings it back.
pub(super) struct Search<'a> {
    around: Surroundings<'a>,
    /// Where the car is back.
    base: Place,
    /// Where the driving so far leaves it, and when.
    place: Place,
    parks_at: Timestamp,
    later: Vec<(DaysAhead, TimedLeg)>,
    state: State,
    /// The pairs that Maps has yet to be asked about.
    unasked: Vec<Pair>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Looking,
    IsBack,
    TakesRoadBack,
    Failed(Code),
}

impl<'a> Search<'a> {
    /// Starts from today's and tomorrow's `legs`, through which `follower` has taken the car.
    /// `None` when there is no base to come back to, or tomorrow's last leg leads there.
    pub(super) fn begin(
        legs: &[PlannedLeg],
        follower: &Follower<'_>,
        around: Surroundings<'a>,
    ) -> Option<Self> {
        let on =
            |day| legs.iter().filter(move |planned| planned.counts() && planned.leg.day == day);
        let kind = |planned: &PlannedLeg| planned.leg.block.kind();
        let (first, last) = (on(DaysAhead::TOMORROW).next()?, on(DaysAhead::TOMORROW).next_back()?);
        let has = |wanted| on(DaysAhead::TOMORROW).any(|planned| kind(planned) == wanted);
        let home = home(first, on(DaysAhead::TODAY).next_back().map(kind), around.start.seems_home);
        let goes_on = has(LegKind::LodgingOutbound) || (home.is_some() && has(LegKind::Departure));
        if !goes_on && matches!(kind(last), LegKind::Return | LegKind::LodgingReturn) {
            return None;
        }
        let mut search = Self {
            around,
            base: home.or(goes_on.then_some(&first.leg.block.origin))?.clone(),
            place: follower.whereabouts()?.clone(),
            parks_at: last.leg.block.end,
            later: Vec::new(),
            state: match around.context.later_days {
                Some(Err(code)) if goes_on => State::Failed(code),
                Some(Ok(())) if goes_on => State::Looking,
                _ => State::TakesRoadBack,
            },
            unasked: Vec::new(),
        };
        search.arrive(search.place.clone(), search.parks_at);
        Some(search)
    }

    pub(super) fn is_looking(&self) -> bool {
        self.state == State::Looking
    }

    /// Takes in a later leg, through which `follower` has just taken the car.
    pub(super) fn take(&mut self, planned: &PlannedLeg, follower: &Follower<'_>) {
        let (day, block) = (planned.leg.day, &planned.leg.block);
        if !self.is_looking() {
            return;
        }
        let is_in_doubt = |doubt: &DaysAhead| DaysAhead::TOMORROW < *doubt && *doubt <= day;
        self.state = match planned.route {
            _ if self.around.doubts.iter().any(is_in_doubt) => State::TakesRoadBack,
            LegRoute::LeftOut(_) => return,
            _ if follower.is_left_behind() => return,
            _ => State::Looking,
        };
        if let Some(way) = planned.driven_way().filter(|_| self.is_looking()) {
            let way = timed(way.departs, way.length);
            self.later.push((day, way));
            self.arrive(block.origin.clone(), way.arrives);
        }
        match planned.route {
            _ if !self.is_looking() => {}
            LegRoute::Failed(Code::RouteUnknown | Code::RouteMismatch) => {
                self.state = State::TakesRoadBack;
            }
            LegRoute::Failed(code) => self.state = State::Failed(code),
            _ => {
                self.later.extend(planned.timed().map(|timed| (day, timed)));
                self.arrive(block.destination.clone(), block.end);
            }
        }
    }

    /// Moves the car, and sees whether that has brought it back. Until Maps says, it has not.
    fn arrive(&mut self, place: Place, at: Timestamp) {
        match road(self.around.roads, &place, &self.base) {
            Ok(road) if is_within(road, SAME_PLACE_KM) => self.state = State::IsBack,
            Ok(_) => {}
            Err(Unknown::Ask(pairs)) => self.unasked.extend(pairs),
            Err(Unknown::Failed(code)) => self.state = State::Failed(code),
        }
        (self.place, self.parks_at) = (place, at);
    }

    /// The round trip. It is final only once nothing is left in `unasked`.
    pub(super) fn finish(mut self, unasked: &mut Vec<Pair>) -> RoundTrip {
        let road_back = match (self.state, road(self.around.roads, &self.place, &self.base)) {
            (State::Failed(code), _) => return RoundTrip::Unread(code),
            (State::IsBack, _) if self.later.is_empty() => return RoundTrip::EndsTomorrow,
            (State::IsBack, _) => None,
            (_, Ok(Road::Found { km, duration })) => {
                Some(timed(self.parks_at, Length { distance: Km(km), duration }))
            }
            _ => {
                unasked.append(&mut self.unasked);
                return RoundTrip::Unknown;
            }
        };
        unasked.append(&mut self.unasked);
        if unasked.is_empty() {
            RoundTrip::GoesOn { later: self.later, road_back }
        } else {
            RoundTrip::Unknown
        }
    }
}

/// Where tomorrow's driving begins, if that is home. The home's address is not enrolled, so this goes
/// by where the car is now, by the kind of today's last leg, and by that of tomorrow's `first`.
fn home(first: &PlannedLeg, last_today: Option<LegKind>, seems_home: bool) -> Option<&Place> {
    let (block, way) = (&first.leg.block, first.way.as_ref());
    if last_today.map_or(seems_home, LegKind::leads_to_base) {
        let way_tomorrow = way.filter(|way| way.day == DaysAhead::TOMORROW);
        return Some(way_tomorrow.map_or(&block.origin, |way| &way.from));
    }
    let gets_there = way.is_none_or(|way| way.is_driven);
    let is_staying_away = last_today.is_some_and(LegKind::begins_a_stay);
    (block.kind().starts_from_base() && gets_there && !is_staying_away).then_some(&block.origin)
}
