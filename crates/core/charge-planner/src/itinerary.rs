//! Following a car through its legs, to tell its own drives from taxis and rentals elsewhere.
//!
//! Maps bills by the pair, so an itinerary names each pair only once it is sure to use it.

use std::collections::HashMap;

use charge_types::{Block, Code, Place, Position, Road};
use energy_estimate::Km;

use crate::{Due, Leg};

/// A leg that starts farther than this from the car is somebody else's car.
const REACH_KM: f64 = 300.0;

/// An origin and a destination.
pub type Pair = (Place, Place);
/// What Maps has answered in this poll.
pub type Roads = HashMap<Pair, Result<Road, Code>>;

/// Whether a leg counts, and how long it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LegRoute {
    /// It counts; its length was not asked for.
    Unrouted,
    /// It counts, and is this long.
    Routed(energy_estimate::Leg),
    /// It counts, and Maps failed on it.
    Failed(Code),
    /// Left out: no road leads from the car to its start.
    NoRoad,
    /// Left out: it starts this far from the car.
    TooFar(Km),
}

/// A leg of one car, with its fate.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedLeg {
    /// The leg.
    pub leg: Leg,
    /// Its fate.
    pub route: LegRoute,
}

impl PlannedLeg {
    fn counts(&self) -> bool {
        !matches!(self.route, LegRoute::NoRoad | LegRoute::TooFar(_))
    }

    fn pair(&self) -> Pair {
        (self.leg.block.origin.clone(), self.leg.block.destination.clone())
    }
}

/// One car's legs in time order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    legs: Vec<PlannedLeg>,
    /// The first stage that has not been followed, and where the car will be by then.
    cursor: Option<(usize, Place)>,
}

impl Itinerary {
    /// Legs that all count, until [`Itinerary::follow`] shows otherwise.
    pub fn new(legs: impl IntoIterator<Item = Leg>) -> Self {
        Self {
            legs: legs
                .into_iter()
                .map(|leg| PlannedLeg { leg, route: LegRoute::Unrouted })
                .collect(),
            cursor: None,
        }
    }

    /// Says where the car is now. Without a position there is nothing to follow.
    pub fn start_at(&mut self, position: Option<Position>) {
        self.cursor = position.map(|position| (0, position.into()));
    }

    /// Follows the car as far as the known roads allow, and names the pair that it needs next.
    pub fn follow(&mut self, roads: &Roads) -> Option<Pair> {
        let (next, car) = self.cursor.as_mut()?;
        while let Some(planned) = self.legs.get_mut(*next) {
            if !planned.leg.pinned && *car != planned.leg.block.origin {
                let approach = (car.clone(), planned.leg.block.origin.clone());
                match roads.get(&approach) {
                    None => return Some(approach),
                    Some(Ok(Road::Impassable)) => planned.route = LegRoute::NoRoad,
                    Some(Ok(Road::Found { km, .. })) if *km > REACH_KM => {
                        planned.route = LegRoute::TooFar(Km(*km))
                    }
                    Some(Ok(_)) => {}
                    Some(Err(code)) => {
                        // The car holds, so the later pairs would go unused.
                        planned.route = LegRoute::Failed(*code);
                        self.cursor = None;
                        return None;
                    }
                }
            }
            if planned.counts() {
                *car = planned.leg.block.destination.clone();
            }
            *next += 1;
        }
        None
    }

    /// The pairs that give the counted legs their lengths; none once a leg has failed.
    pub fn unrouted(&self) -> impl Iterator<Item = Pair> {
        let is_sound = self.failure().is_none();
        self.legs
            .iter()
            .filter(move |planned| is_sound && planned.route == LegRoute::Unrouted)
            .map(PlannedLeg::pair)
    }

    /// Takes the lengths from the known roads. A failure is never a distance of zero.
    pub fn route(&mut self, roads: &Roads) {
        for planned in self.legs.iter_mut().filter(|planned| planned.route == LegRoute::Unrouted) {
            planned.route = match roads.get(&planned.pair()) {
                None => LegRoute::Unrouted,
                Some(Ok(Road::Found { km, duration })) => LegRoute::Routed(energy_estimate::Leg {
                    distance: Km(*km),
                    duration: *duration,
                }),
                Some(Ok(Road::Impassable | Road::PlaceUnknown)) => {
                    LegRoute::Failed(Code::RouteUnknown)
                }
                Some(Err(code)) => LegRoute::Failed(*code),
            };
        }
    }

    /// Every leg, counted or not.
    pub fn legs(&self) -> &[PlannedLeg] {
        &self.legs
    }

    /// Whether a counted leg belongs to that day.
    pub fn drives(&self, due: Due) -> bool {
        self.counted(due).next().is_some()
    }

    pub(crate) fn blocks(&self, due: Due) -> impl Iterator<Item = &Block> {
        self.counted(due).map(|planned| &planned.leg.block)
    }

    /// The lengths of one day's counted legs.
    pub(crate) fn lengths(&self, due: Due) -> Result<Vec<energy_estimate::Leg>, Code> {
        let length = |planned: &PlannedLeg| match planned.route {
            LegRoute::Routed(length) => Ok(length),
            _ => Err(self.failure().unwrap_or(Code::RouteUnknown)),
        };
        self.counted(due).map(length).collect()
    }

    fn counted(&self, due: Due) -> impl Iterator<Item = &PlannedLeg> {
        self.legs.iter().filter(move |planned| planned.leg.due == due && planned.counts())
    }

    fn failure(&self) -> Option<Code> {
        self.legs.iter().find_map(|planned| {
            if let LegRoute::Failed(code) = planned.route { Some(code) } else { None }
        })
    }
}
