//! One machine in one world, and one process on it.

use std::fmt;
use std::sync::{Mutex, MutexGuard};

use charge_survey::Sources;
use charge_workflow::Effects;
use chrono::TimeDelta;
use stop_signals::StopSignals;

use super::{MemoryDisk, MemoryHost, Sight, Withdrawal, Witness};
use crate::{Shared, Unaudited, World};

/// What happens at one I/O point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    /// The process dies, and the kernel keeps its unsynced renames.
    Kill,
    /// The machine dies, and keeps the unsynced renames whose bits are set.
    PowerCut(u32),
    /// SIGTERM arrives.
    Signal,
    /// The call fails with no effect.
    ErrorBefore,
    /// The call takes effect and reports a failure.
    ErrorAfter,
    /// The disk is full from here on.
    DiskFills,
    /// The operator takes authority away.
    Withdraw(Withdrawal),
    /// The operator enrolls again.
    NewEpoch,
    /// The host's clock steps by this many seconds.
    ClockStep(i64),
}

/// Everything on the product's side of the network.
#[derive(Clone)]
pub struct Machine<W> {
    /// The store.
    pub disk: MemoryDisk,
    /// The rest of the host.
    pub host: MemoryHost,
    /// Whoever watches.
    pub witness: W,
    /// How far the host's clock is ahead of the world's.
    pub skew: TimeDelta,
    /// The I/O points that the latest run has passed.
    pub points: usize,
    /// The interruptions of the next run, each with its point.
    pub planned: Vec<(usize, Interruption)>,
    /// One that comes while the next run waits for the answer to a command.
    pub during_command: Option<Interruption>,
    /// What has happened so far, if that is being noted.
    pub trace: Option<Vec<String>>,
    pub(super) ids_issued: u128,
    pub(super) is_dead: bool,
    pub(super) defers_signals: bool,
    pub(super) is_asked_to_stop: bool,
    /// The temporary files that were there when the run began.
    pub(super) leftovers: usize,
}

impl<W> Machine<W> {
    /// Adds a line to the trace.
    pub fn note(&mut self, line: fmt::Arguments<'_>) {
        if let Some(trace) = &mut self.trace {
            trace.push(line.to_string());
        }
    }

    /// The witness, and what there is for it to see.
    pub fn watch<'a>(&'a mut self, world: &'a World) -> (&'a mut W, Sight<'a>) {
        let sight = Sight { disk: &self.disk, host: &self.host, world, now: world.now + self.skew };
        (&mut self.witness, sight)
    }
}

/// A machine and its world, behind all of the product's interfaces.
pub struct Rig<W> {
    /// The world, which is also the network.
    pub world: Shared,
    machine: Mutex<Machine<W>>,
}

impl<W: Witness> Rig<W> {
    /// A machine with an empty store.
    pub fn new(world: World, host: MemoryHost, witness: W) -> Self {
        let machine = Machine {
            disk: MemoryDisk::default(),
            host,
            witness,
            skew: TimeDelta::zero(),
            points: 0,
            planned: Vec::new(),
            during_command: None,
            trace: None,
            ids_issued: 0,
            is_dead: false,
            defers_signals: false,
            is_asked_to_stop: false,
            leftovers: 0,
        };
        Self { world: Shared::new(world), machine: Mutex::new(machine) }
    }

    /// A copy that goes its own way, with the same cars and calendar and no trouble in its world.
    #[must_use]
    pub fn fork(&self) -> Self
    where
        W: Clone,
    {
        let world = self.world.lock();
        let mut copy = World::new(world.now, world.home, Box::new(Unaudited));
        (copy.cars, copy.events) = (world.cars.clone(), world.events.clone());
        Self { world: Shared::new(copy), machine: Mutex::new(self.machine().clone()) }
    }

    /// The machine. Let go of it before running the product.
    pub fn machine(&self) -> MutexGuard<'_, Machine<W>> {
        self.machine.lock().unwrap()
    }

    /// Runs one process. It has no result if it died.
    pub fn run<T>(&self, process: impl FnOnce(&Sources<'_>, &Effects<'_>) -> T) -> Option<T> {
        {
            let mut machine = self.machine();
            (machine.points, machine.leftovers) = (0, machine.disk.temporary_files());
        }
        let result = process(
            &Sources { disk: self, host: self, network: self, clock: self, caller: None },
            &Effects { disk: self, commands: self, outbox: self, ids: self, signals: self },
        );
        self.resume();

        let mut machine = self.machine();
        (machine.is_asked_to_stop, machine.during_command) = (false, None);
        machine.planned.clear();
        (!std::mem::take(&mut machine.is_dead)).then_some(result)
    }
}
