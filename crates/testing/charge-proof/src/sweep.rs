//! Every interruption at every I/O point of an operation, and then of the recovery from each.

use std::collections::BTreeMap;
use std::time::Duration;

use charge_sim::memory::{Interruption, Withdrawal};

use crate::rig::Rig;
use crate::{Scenario, Tally, Violation, troubles};

/// How much a sweep tried.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// The operation's I/O points.
    pub points: usize,
    /// Runs with one interruption.
    pub singles: usize,
    /// The different states that those left.
    pub aftermaths: usize,
    /// Interrupted recoveries from those states.
    pub pairs: usize,
    /// What the operation does when nothing interrupts it.
    pub undisturbed: Tally,
}

/// How thinly a sweep samples: it takes every `n`th of the points and ways.
#[derive(Clone, Copy, Debug)]
pub struct Strides {
    /// For the operation itself.
    pub singles: usize,
    /// For the recovery from it.
    pub pairs: usize,
}

impl Strides {
    /// Nothing is left out.
    pub const WHOLE: Self = Self { singles: 1, pairs: 1 };
}

/// Different states, each with the interruptions that first led to it.
type Aftermaths = BTreeMap<String, (Rig, String)>;

/// Interrupts a scenario in every way at every point. Then, from each different state that is
/// left, interrupts the recovering poll in the same way. Each state is at last lived through to
/// the evening after the trip.
pub fn sweep(scenario: Scenario, strides: Strides) -> Result<Coverage, String> {
    let broke = |violation| format!("{scenario:?}, undisturbed, broke {violation}");
    let start = scenario.prepare().map_err(broke)?;
    let whole = start.fork();
    whole.machine().witness.tally = Tally::default();
    scenario.operate(&whole).map_err(broke)?;
    let (points, undisturbed) = {
        let machine = whole.machine();
        (machine.points, machine.witness.tally.clone())
    };

    let (mut first, mut second) = (Aftermaths::new(), Aftermaths::new());
    let operate = |rig: &Rig| scenario.operate(rig);
    let singles =
        interrupt(&start, &format!("{scenario:?}"), &operate, (0, strides.singles), &mut first)?;
    let mut pairs = 0;
    for (nth, (rig, story)) in first.values().enumerate() {
        let recover = |rig: &Rig| rig.poll(&charge_workflow::poll);
        pairs +=
            interrupt(rig, story, &recover, (nth % strides.pairs, strides.pairs), &mut second)?;
    }
    let aftermaths = first.len();
    second.extend(first);
    for (rig, story) in second.values() {
        settle(rig).map_err(|violation| format!("{story}, then calm, broke {violation}"))?;
    }
    Ok(Coverage { points, singles, aftermaths, pairs, undisturbed })
}

/// Returns the number of runs.
fn interrupt(
    start: &Rig,
    story: &str,
    operate: &dyn Fn(&Rig) -> Result<(), Violation>,
    (offset, stride): (usize, usize),
    aftermaths: &mut Aftermaths,
) -> Result<usize, String> {
    let whole = start.fork();
    operate(&whole).map_err(|violation| format!("{story}, then calm, broke {violation}"))?;
    let points = whole.machine().points;
    // A run stops at a failed sync, so it adds at most one unsynced rename to those that it finds.
    let cuts = (0..2 << start.machine().disk.unsynced_renames()).map(Interruption::PowerCut);
    let others = [
        Interruption::Kill,
        Interruption::Signal,
        Interruption::ErrorBefore,
        Interruption::ErrorAfter,
        Interruption::DiskFills,
        Interruption::ClockStep(24 * 3_600),
        Interruption::Withdraw(Withdrawal::Unenrolled),
    ];
    let ways: Vec<_> = cuts.chain(others).collect();
    let plans = (0..points).flat_map(|point| ways.iter().map(move |way| (point, *way)));
    let mut runs = 0;
    for (point, way) in plans.skip(offset).step_by(stride) {
        let (rig, story) = (start.fork(), format!("{story}, {way:?} at point {point}"));
        rig.machine().planned.push((point, way));
        operate(&rig).map_err(|violation| format!("{story} broke {violation}"))?;
        troubles::repair(&mut rig.machine(), &mut rig.world.lock());
        aftermaths.entry(fingerprint(&rig)).or_insert((rig, story));
        runs += 1;
    }
    Ok(runs)
}

/// Equal for rigs that differ only in leftover temporary files, spent ids or seconds of waiting.
fn fingerprint(rig: &Rig) -> String {
    let machine = rig.machine();
    let mut print = machine.witness.memory();
    for (name, file) in machine.disk.volatile.0.iter().chain(&machine.disk.durable.0) {
        print.extend([name, &*String::from_utf8_lossy(&file.bytes)]);
    }
    print
}

fn settle(rig: &Rig) -> Result<(), Violation> {
    let departure = rig.world.lock().events[0].start;
    let hours_on = [-9, 9, 38].map(|hours| departure + chrono::TimeDelta::hours(hours));
    for at in hours_on {
        let mut world = rig.world.lock();
        let wait = (at - world.now).to_std().unwrap_or(Duration::ZERO);
        world.advance(wait);
        drop(world);
        rig.poll(&charge_workflow::poll)?;
    }
    let checker = &mut rig.machine().witness;
    checker.finish();
    checker.violation.clone().map_or(Ok(()), Err)
}
