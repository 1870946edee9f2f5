//! From calendar entries to the unfinished legs of the coming days, each with its car.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use charge_types::{
    Block, BlockRef, Code, Day, Entry, EventId, LegKey, LegKind, Refusal, Result, Timestamp, Vin,
    limits,
};
use chrono::{TimeDelta, Timelike};
use enrollment::{Enrollment, Fleet};

use super::home_time::{DAWN_HOUR, DaysAhead, HomeTime};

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
    /// What gave it that car.
    pub assignment: Assignment,
}

/// The part of the enrollment that gives a leg its car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignment {
    /// `event_vehicles` names the leg, so it counts wherever the car is.
    Event,
    /// `person_vehicles` names its driver.
    Driver,
    /// No mapping matches, which leaves `default_vehicle`, if there is one.
    Default,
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
    /// The sound, unfinished legs, by day and time.
    pub legs: Vec<Leg>,
    /// What is wrong with the others. A fault of today or tomorrow holds the whole plan.
    pub faults: Vec<AgendaFault>,
    /// For each drive, the block that ends last, finished or not.
    live: HashMap<LegKey, BlockRef>,
}

impl Agenda {
    /// The agenda through the `last` day.
    pub fn new(
        entries: &[Entry],
        time: &HomeTime,
        last: DaysAhead,
        enrollment: &Enrollment,
        fleet: &Fleet,
    ) -> Result<Self> {
        let (mut blocks, mut faults) = (Vec::<&Block>::new(), Vec::new());
        for entry in entries {
            match entry {
                Entry::Drive(block) => blocks.push(block),
                Entry::Broken { end: Some(end), .. } if *end <= time.now => {}
                Entry::Broken { id, start, .. } => faults.push(broken(id.as_ref(), *start, time)),
            }
        }
        let outbound = blocks.iter().filter(|block| block.kind() == LegKind::Outbound);
        let outbound_days: HashSet<_> =
            outbound.map(|block| (&*block.journey, time.home.day(block.start))).collect();
        let mut twins = BTreeMap::<&LegKey, Vec<&Block>>::new();
        for block in blocks.iter().filter(|block| block.end > time.now) {
            twins.entry(&block.key).or_default().push(block);
        }

        let mut legs = Vec::new();
        for twins in twins.values() {
            let mut dated = twins.iter().map(|block| (*block, day_of(block, &outbound_days, time)));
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
        legs.sort_by_key(|leg| (leg.day, leg.block.start, leg.block.end));

        let mut live = HashMap::<LegKey, BlockRef>::new();
        for block in blocks {
            if live.get(&block.key).is_none_or(|kept| kept.end < block.end) {
                live.insert(block.key.clone(), block.into());
            }
        }
        Ok(Self { legs, faults, live })
    }

    /// Adds what a longer agenda has for the days after tomorrow.
    pub fn add_later_days(&mut self, longer: Self) {
        self.legs.extend(longer.legs.into_iter().filter(|leg| leg.day > DaysAhead::TOMORROW));
        let is_later = |fault: &AgendaFault| fault.day.is_none_or(|day| day > DaysAhead::TOMORROW);
        self.faults.extend(longer.faults.into_iter().filter(is_later));
    }

    /// The days that have a fault. A block whose start cannot be read may be on any later day, and
    /// is counted on the first.
    pub fn days_in_doubt(&self) -> Vec<DaysAhead> {
        let days = self.faults.iter().map(|fault| fault.day.unwrap_or(DaysAhead(2)));
        days.collect::<BTreeSet<_>>().into_iter().collect()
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

/// The day on which a block starts. The way home from a meeting in the small hours belongs to the
/// evening before, unless the way there began after midnight too.
fn day_of(block: &Block, outbound_days: &HashSet<(&str, Day)>, time: &HomeTime) -> DaysAhead {
    let day = time.home.day(block.start);
    let is_way_home = block.kind_name() == "meeting_return"
        && time.home.local(block.start).hour() < DAWN_HOUR
        && !outbound_days.contains(&(&*block.journey, day));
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
    let mut assignment = if selectors.is_empty() { Assignment::Driver } else { Assignment::Event };
    for driver in twins.iter().filter_map(|twin| twin.driver.as_ref()) {
        let selector = enrollment.person_vehicles.get(driver);
        selectors.push(selector.ok_or_else(|| refuse(Code::DriverUnmapped))?);
    }
    if selectors.is_empty() {
        selectors.extend(&enrollment.default_vehicle);
        assignment = Assignment::Default;
    }
    let mut cars = HashSet::new();
    for selector in selectors {
        cars.insert(&fleet.require(selector)?.vin);
    }
    if cars.len() > 1 {
        return Err(refuse(Code::MappingConflict));
    }
    Ok(Leg { block: block.clone(), day, vin: cars.into_iter().next().cloned(), assignment })
}
