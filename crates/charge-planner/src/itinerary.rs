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
pub enum Fate {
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
pub struct Stage {
    /// The leg.
    pub leg: Leg,
    /// Its fate.
    pub fate: Fate,
}

impl Stage {
    fn counts(&self) -> bool {
        !matches!(self.fate, Fate::NoRoad | Fate::TooFar(_))
    }

    fn pair(&self) -> Pair {
        (self.leg.block.origin.clone(), self.leg.block.destination.clone())
    }
}

/// One car's legs in time order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    stages: Vec<Stage>,
    /// The first stage that has not been followed, and where the car will be by then.
    cursor: Option<(usize, Place)>,
}

impl Itinerary {
    /// Legs that all count, until [`Itinerary::follow`] shows otherwise.
    pub fn new(legs: impl IntoIterator<Item = Leg>) -> Self {
        Self {
            stages: legs.into_iter().map(|leg| Stage { leg, fate: Fate::Unrouted }).collect(),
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
        while let Some(stage) = self.stages.get_mut(*next) {
            if !stage.leg.pinned && *car != stage.leg.block.origin {
                let approach = (car.clone(), stage.leg.block.origin.clone());
                match roads.get(&approach) {
                    None => return Some(approach),
                    Some(Ok(Road::Impassable)) => stage.fate = Fate::NoRoad,
                    Some(Ok(Road::Found { km, .. })) if *km > REACH_KM => {
                        stage.fate = Fate::TooFar(Km(*km))
                    }
                    Some(Ok(_)) => {}
                    Some(Err(code)) => {
                        // The car holds, so the later pairs would go unused.
                        stage.fate = Fate::Failed(*code);
                        self.cursor = None;
                        return None;
                    }
                }
            }
            if stage.counts() {
                *car = stage.leg.block.destination.clone();
            }
            *next += 1;
        }
        None
    }

    /// The pairs that give the counted legs their lengths; none once a leg has failed.
    pub fn unrouted(&self) -> impl Iterator<Item = Pair> {
        let is_sound = self.failure().is_none();
        self.stages
            .iter()
            .filter(move |stage| is_sound && stage.fate == Fate::Unrouted)
            .map(Stage::pair)
    }

    /// Takes the lengths from the known roads. A failure is never a distance of zero.
    pub fn route(&mut self, roads: &Roads) {
        for stage in self.stages.iter_mut().filter(|stage| stage.fate == Fate::Unrouted) {
            stage.fate = match roads.get(&stage.pair()) {
                None => Fate::Unrouted,
                Some(Ok(Road::Found { km, duration })) => {
                    Fate::Routed(energy_estimate::Leg { distance: Km(*km), duration: *duration })
                }
                Some(Ok(Road::Impassable | Road::PlaceUnknown)) => Fate::Failed(Code::RouteUnknown),
                Some(Err(code)) => Fate::Failed(*code),
            };
        }
    }

    /// Every leg, counted or not.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Whether a counted leg belongs to that day.
    pub fn drives(&self, due: Due) -> bool {
        self.counted(due).next().is_some()
    }

    pub(crate) fn blocks(&self, due: Due) -> impl Iterator<Item = &Block> {
        self.counted(due).map(|stage| &stage.leg.block)
    }

    /// The lengths of one day's counted legs.
    pub(crate) fn lengths(&self, due: Due) -> Result<Vec<energy_estimate::Leg>, Code> {
        let length = |stage: &Stage| match stage.fate {
            Fate::Routed(length) => Ok(length),
            _ => Err(self.failure().unwrap_or(Code::RouteUnknown)),
        };
        self.counted(due).map(length).collect()
    }

    fn counted(&self, due: Due) -> impl Iterator<Item = &Stage> {
        self.stages.iter().filter(move |stage| stage.leg.due == due && stage.counts())
    }

    fn failure(&self) -> Option<Code> {
        self.stages
            .iter()
            .find_map(|stage| if let Fate::Failed(code) = stage.fate { Some(code) } else { None })
    }
}
