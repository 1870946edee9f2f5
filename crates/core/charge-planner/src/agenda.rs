//! From calendar entries to the unfinished legs of today and tomorrow, each with its car.

use std::collections::{BTreeMap, HashMap, HashSet};

use charge_types::{Block, Code, Entry, LegKey, Refusal, Result, Vin, limits};
use chrono::Timelike;
use enrollment::{Enrollment, Fleet};
use serde::Serialize;

use crate::HomeTime;
use crate::home_time::DAWN_HOUR;

/// The day that a leg belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {
    /// Today, or under way since an earlier day.
    Today,
    /// Tomorrow.
    Tomorrow,
}

/// An unfinished drive.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    /// Its block; of equal twins, the first listed, which the drive engine keeps.
    pub block: Block,
    /// Its day.
    pub due: Due,
    /// Its car, or `None` when it is nobody's.
    pub vin: Option<Vin>,
    /// Whether `event_vehicles` names it, so that it counts wherever the car is.
    pub pinned: bool,
}

/// The drives of today and tomorrow.
#[derive(Clone, Debug, PartialEq)]
pub struct Agenda {
    /// The unfinished legs, in time order.
    pub legs: Vec<Leg>,
    /// For each key, the block that ends last, finished or not.
    live: HashMap<LegKey, Block>,
}

impl Agenda {
    /// Refuses, and so holds the plan, when a block or a mapping leaves any doubt.
    pub fn new(
        entries: &[Entry],
        time: &HomeTime,
        enrollment: &Enrollment,
        fleet: &Fleet,
    ) -> Result<Self> {
        let blocks = sound_blocks(entries, time)?;
        let starts: HashSet<_> =
            blocks.iter().map(|block| (&*block.journey, time.home.day(block.start))).collect();
        let due = |block: &Block| {
            let (day, hour) = (time.home.day(block.start), time.home.local(block.start).hour());
            let is_way_home = hour < DAWN_HOUR && starts.contains(&(&*block.journey, day.back(1)));
            match day.since(time.today) - i64::from(is_way_home) {
                ..=0 => Some(Due::Today),
                1 => Some(Due::Tomorrow),
                _ => None,
            }
        };

        let mut twins = BTreeMap::<&LegKey, Vec<&Block>>::new();
        for block in blocks.iter().filter(|block| block.end > time.now) {
            twins.entry(&block.key).or_default().push(block);
        }
        let mut legs = Vec::new();
        for twins in twins.values() {
            if let Some((block, due)) = twins.iter().find_map(|block| Some((*block, due(block)?))) {
                require_equal(block, twins)?;
                let (vin, pinned) = assign(block, twins, enrollment, fleet)?;
                legs.push(Leg { block: block.clone(), due, vin, pinned });
            }
        }
        if legs.len() > limits::LEGS {
            return Err(Code::TooManyLegs.into());
        }
        legs.sort_by_key(|leg| (leg.block.start, leg.block.end));

        // Later insertions win: the last end, and of equal ends the first listed.
        let mut by_end: Vec<_> = blocks.iter().rev().collect();
        by_end.sort_by_key(|block| block.end);
        Ok(Self {
            legs,
            live: by_end.into_iter().map(|block| (block.key.clone(), (*block).clone())).collect(),
        })
    }

    /// One car's legs.
    pub fn legs_of<'a>(&'a self, vin: &'a Vin) -> impl Iterator<Item = &'a Leg> {
        self.legs.iter().filter(move |leg| leg.vin.as_ref() == Some(vin))
    }

    /// The block that stands for a drive now, whose first block may have been deleted.
    pub(crate) fn twin(&self, key: &LegKey) -> Option<&Block> {
        self.live.get(key)
    }
}

fn sound_blocks<'a>(entries: &'a [Entry], time: &HomeTime) -> Result<Vec<&'a Block>> {
    let block = |entry: &'a Entry| match entry {
        Entry::Drive(block) => Some(Ok(&**block)),
        Entry::Broken { end: Some(end), .. } if *end <= time.now => None,
        Entry::Broken { id: Some(id), .. } => {
            Some(Err(Code::DriveBlockInvalid.at(format_args!("block {id}"))))
        }
        Entry::Broken { id: None, .. } => {
            Some(Err(Code::DriveBlockInvalid.at("a block with no usable id")))
        }
    };
    entries.iter().filter_map(block).collect()
}

fn require_equal(first: &Block, twins: &[&Block]) -> Result<()> {
    fn course(block: &Block) -> impl PartialEq {
        (block.start, block.end, &block.origin, &block.destination)
    }
    match twins.iter().find(|twin| course(twin) != course(first)) {
        Some(twin) => {
            Err(Code::DriveBlocksConflict.at(format_args!("blocks {} and {}", first.id, twin.id)))
        }
        None => Ok(()),
    }
}

/// The leg's car, and whether an event mapping names the leg.
fn assign(
    block: &Block,
    twins: &[&Block],
    enrollment: &Enrollment,
    fleet: &Fleet,
) -> Result<(Option<Vin>, bool)> {
    let refuse = |code: Code| code.at(format_args!("block {}", block.id));
    let event_ids = twins.iter().flat_map(|twin| [twin.id.as_str(), &twin.journey]);
    let mut selectors: Vec<_> =
        event_ids.filter_map(|id| enrollment.event_vehicles.get(id)).collect();
    let pinned = !selectors.is_empty();
    for driver in twins.iter().filter_map(|twin| twin.driver.as_ref()) {
        selectors.push(
            enrollment.person_vehicles.get(driver).ok_or_else(|| refuse(Code::DriverUnmapped))?,
        );
    }
    if selectors.is_empty() {
        selectors.extend(&enrollment.default_vehicle);
    }
    let cars = selectors.iter().map(|selector| Ok(&fleet.require(selector)?.vin));
    let cars = cars.collect::<Result<HashSet<_>, Refusal>>()?;
    if cars.len() > 1 {
        return Err(refuse(Code::MappingConflict));
    }
    Ok((cars.into_iter().next().cloned(), pinned))
}
