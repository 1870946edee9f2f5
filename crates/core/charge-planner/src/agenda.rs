//! From calendar entries to the unfinished legs of the coming days, each with its car.

use std::collections::{BTreeMap, HashMap, HashSet};

use charge_types::{
    Block, BlockRef, Code, Day, Entry, EventId, LegKey, Refusal, Result, Timestamp, Vin, limits,
};
use chrono::{TimeDelta, Timelike};
use enrollment::{Enrollment, Fleet};

use crate::home_time::DAWN_HOUR;
use crate::{DaysAhead, HomeTime};

/// The drive engine can leave *twins*: two blocks for one drive, written by sweeps that saw
/// slightly different traffic. Within this much, they are the same drive.
const TWIN_TOLERANCE: TimeDelta = TimeDelta::minutes(15);

/// An unfinished drive.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    /// Its block. Of twins it is the first listed, which is the one that the drive engine keeps.
    pub block: Block,
    /// The day that it belongs to.
    pub day: DaysAhead,
    /// Its car, or `None` when it is nobody's.
    pub vin: Option<Vin>,
    /// Whether `event_vehicles` names it, so that it counts wherever the car is.
    pub is_named: bool,
}

/// A block or a mapping that leaves a drive in doubt.
#[derive(Clone, Debug, PartialEq)]
pub struct AgendaFault {
    /// The day of that drive, if it can be told.
    pub day: Option<DaysAhead>,
    /// What is wrong.
    pub refusal: Refusal,
}

/// The drives from today through some last day.
#[derive(Clone, Debug, PartialEq)]
pub struct Agenda {
    /// The unfinished legs, in time order.
    pub legs: Vec<Leg>,
    /// For each drive, the block that ends last, finished or not.
    live: HashMap<LegKey, BlockRef>,
}

impl Agenda {
    /// The agenda of today and tomorrow. Any fault refuses it, which holds the whole plan.
    pub fn new(
        entries: &[Entry],
        time: &HomeTime,
        enrollment: &Enrollment,
        fleet: &Fleet,
    ) -> Result<Self> {
        let (agenda, faults) =
            Self::with_faults(entries, time, DaysAhead::TOMORROW, enrollment, fleet)?;
        match faults.into_iter().next() {
            Some(fault) => Err(fault.refusal),
            None => Ok(agenda),
        }
    }

    /// The sound legs through the `last` day, and what is wrong with the others.
    pub fn with_faults(
        entries: &[Entry],
        time: &HomeTime,
        last: DaysAhead,
        enrollment: &Enrollment,
        fleet: &Fleet,
    ) -> Result<(Self, Vec<AgendaFault>)> {
        let (mut blocks, mut faults) = (Vec::<&Block>::new(), Vec::new());
        for entry in entries {
            match entry {
                Entry::Drive(block) => blocks.push(block),
                Entry::Broken { end: Some(end), .. } if *end <= time.now => {}
                Entry::Broken { id, start, .. } => faults.push(broken(id.as_ref(), *start, time)),
            }
        }
        let journey_days: HashSet<_> =
            blocks.iter().map(|block| (&*block.journey, time.home.day(block.start))).collect();
        let mut twins = BTreeMap::<&LegKey, Vec<&Block>>::new();
        for block in blocks.iter().filter(|block| block.end > time.now) {
            twins.entry(&block.key).or_default().push(block);
        }

        let mut legs = Vec::new();
        for twins in twins.values() {
            let mut dated = twins.iter().map(|block| (*block, day_of(block, &journey_days, time)));
            let Some((block, day)) = dated.find(|(_, day)| *day <= last) else { continue };
            match require_same_drive(block, twins)
                .and_then(|()| assign_car(block, day, twins, enrollment, fleet))
            {
                Ok(leg) => legs.push(leg),
                Err(refusal) => faults.push(AgendaFault { day: Some(day), refusal }),
            }
        }
        if legs.len() > limits::LEGS {
            return Err(Code::TooManyLegs.into());
        }
        legs.sort_by_key(|leg| (leg.block.start, leg.block.end));

        let mut live = HashMap::<LegKey, BlockRef>::new();
        for block in blocks {
            if live.get(&block.key).is_none_or(|kept| kept.end < block.end) {
                live.insert(block.key.clone(), block.into());
            }
        }
        Ok((Self { legs, live }, faults))
    }

    /// Whether every block, sound or not, is known to start before tomorrow.
    pub fn ends_today(entries: &[Entry], time: &HomeTime) -> bool {
        entries.iter().all(|entry| {
            let start = match entry {
                Entry::Drive(block) => Some(block.start),
                Entry::Broken { start, .. } => *start,
            };
            start.is_some_and(|start| time.home.day(start) <= time.today)
        })
    }

    /// One car's legs.
    pub fn legs_of<'a>(&'a self, vin: &'a Vin) -> impl Iterator<Item = &'a Leg> {
        self.legs.iter().filter(move |leg| leg.vin.as_ref() == Some(vin))
    }

    /// The block that stands for a drive now, whose first block may have been deleted.
    pub(crate) fn twin(&self, key: &LegKey) -> Option<&BlockRef> {
        self.live.get(key)
    }
}

fn days_ahead(day: Day, time: &HomeTime) -> DaysAhead {
    DaysAhead(day.since(time.today).clamp(0, u32::MAX.into()) as u32)
}

/// The day on which a block starts. One in the small hours belongs to the day before if its
/// journey has a block then, because it is the way home from a late evening.
fn day_of(block: &Block, journey_days: &HashSet<(&str, Day)>, time: &HomeTime) -> DaysAhead {
    let day = time.home.day(block.start);
    let is_way_home = time.home.local(block.start).hour() < DAWN_HOUR
        && journey_days.contains(&(&*block.journey, day.back(1)));
    days_ahead(if is_way_home { day.back(1) } else { day }, time)
}

fn broken(id: Option<&EventId>, start: Option<Timestamp>, time: &HomeTime) -> AgendaFault {
    let refusal = match id {
        Some(id) => Code::DriveBlockInvalid.at(format_args!("block {id}")),
        None => Code::DriveBlockInvalid.at("a block with no usable id"),
    };
    AgendaFault { day: start.map(|start| days_ahead(time.home.day(start), time)), refusal }
}

fn require_same_drive(first: &Block, twins: &[&Block]) -> Result<()> {
    let is_same = |twin: &Block| {
        twin.origin == first.origin
            && twin.destination == first.destination
            && (twin.start - first.start).abs() <= TWIN_TOLERANCE
            && (twin.end - first.end).abs() <= TWIN_TOLERANCE
    };
    match twins.iter().find(|twin| !is_same(twin)) {
        Some(twin) => {
            Err(Code::DriveBlocksConflict.at(format_args!("blocks {} and {}", first.id, twin.id)))
        }
        None => Ok(()),
    }
}

/// Gives the leg the car that its event or its driver is mapped to, else the default car.
fn assign_car(
    block: &Block,
    day: DaysAhead,
    twins: &[&Block],
    enrollment: &Enrollment,
    fleet: &Fleet,
) -> Result<Leg> {
    let refuse = |code: Code| code.at(format_args!("block {}", block.id));
    let event_ids = twins.iter().flat_map(|twin| [twin.id.as_str(), &twin.journey]);
    let mut selectors: Vec<_> =
        event_ids.filter_map(|id| enrollment.event_vehicles.get(id)).collect();
    let is_named = !selectors.is_empty();
    for driver in twins.iter().filter_map(|twin| twin.driver.as_ref()) {
        let selector = enrollment.person_vehicles.get(driver);
        selectors.push(selector.ok_or_else(|| refuse(Code::DriverUnmapped))?);
    }
    if selectors.is_empty() {
        selectors.extend(&enrollment.default_vehicle);
    }
    let mut cars = HashSet::new();
    for selector in selectors {
        cars.insert(&fleet.require(selector)?.vin);
    }
    if cars.len() > 1 {
        return Err(refuse(Code::MappingConflict));
    }
    Ok(Leg { block: block.clone(), day, vin: cars.into_iter().next().cloned(), is_named })
}
