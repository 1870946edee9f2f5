//! One machine in one world, and one run of the product on it.

use std::fmt;
use std::sync::{Mutex, MutexGuard};

use charge_sim::{Shared, Unaudited, World};
use charge_survey::Sources;
use charge_types::{HomeZone, Limit, Result, Timestamp};
use charge_workflow::{Effects, RefusedPoll, Report};
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::checker::{Checker, Operation, Scene};
use crate::disk::MemoryDisk;
use crate::host::{MemoryHost, Withdrawal};
use crate::{Topic, Violation};

/// The poll under test: [`charge_workflow::poll`], or a wrapper that sabotages it.
pub type Poll<'a> = &'a (dyn Fn(&Sources<'_>, &Effects<'_>) -> Result<Report, RefusedPoll> + Sync);

/// What happens at one I/O point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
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
    Withdraw(Withdrawal),
    NewEpoch,
    /// The host's clock steps by this many seconds.
    ClockStep(i64),
}

/// Everything on the product's side of the network.
#[derive(Clone)]
pub(crate) struct Machine {
    pub(crate) disk: MemoryDisk,
    pub(crate) host: MemoryHost,
    pub(crate) checker: Checker,
    /// How far the host's clock is ahead of the world's.
    pub(crate) skew: TimeDelta,
    pub(crate) ids_issued: u128,
    /// The I/O points that the latest run has passed.
    pub(crate) points: usize,
    /// The interruptions of the next run, each with its point.
    pub(crate) planned: Vec<(usize, Interruption)>,
    pub(crate) is_dead: bool,
    pub(crate) defers_signals: bool,
    pub(crate) is_asked_to_stop: bool,
    /// The temporary files that were there when the run began.
    pub(crate) leftovers: usize,
    /// Whether a fault has struck since the last repair.
    pub(crate) is_troubled: bool,
    pub(crate) trace: Option<Vec<String>>,
}

impl Machine {
    pub(crate) fn note(&mut self, line: fmt::Arguments<'_>) {
        if let Some(trace) = &mut self.trace {
            trace.push(line.to_string());
        }
    }

    /// Shows the checker the present scene.
    pub(crate) fn check<T>(
        &mut self,
        world: &World,
        look: impl FnOnce(&mut Checker, Scene<'_>) -> T,
    ) -> T {
        let scene = Scene { disk: &self.disk, host: &self.host, world, now: world.now + self.skew };
        self.checker.watch_limits(scene);
        look(&mut self.checker, scene)
    }
}

pub(crate) struct Rig {
    pub(crate) world: Shared,
    machine: Mutex<Machine>,
}

impl Rig {
    pub(crate) fn new(now: Timestamp, home: HomeZone, enrollment: Value) -> Self {
        let machine = Machine {
            disk: MemoryDisk::default(),
            host: MemoryHost::new(home, enrollment),
            checker: Checker::default(),
            skew: TimeDelta::zero(),
            ids_issued: 0,
            points: 0,
            planned: Vec::new(),
            is_dead: false,
            defers_signals: false,
            is_asked_to_stop: false,
            leftovers: 0,
            is_troubled: false,
            trace: None,
        };
        let world = Shared::new(World::new(now, home, Box::new(Unaudited)));
        Self { world, machine: Mutex::new(machine) }
    }

    /// A copy that goes its own way.
    pub(crate) fn fork(&self) -> Self {
        let world = self.world.lock();
        let mut copy = World::new(world.now, world.home, Box::new(Unaudited));
        (copy.cars, copy.events) = (world.cars.clone(), world.events.clone());
        Self { world: Shared::new(copy), machine: Mutex::new(self.machine().clone()) }
    }

    pub(crate) fn machine(&self) -> MutexGuard<'_, Machine> {
        self.machine.lock().unwrap()
    }

    pub(crate) fn check<T>(&self, look: impl FnOnce(&mut Checker, Scene<'_>) -> T) -> T {
        self.machine().check(&self.world.lock(), look)
    }

    pub(crate) fn poll(&self, poll: Poll<'_>) -> Result<(), Violation> {
        self.run(Operation::Poll, |sources, effects| {
            let report = poll(sources, effects)?;
            for code in report.items.iter().filter_map(|item| item.code) {
                self.machine().checker.tally.count(Topic::Codes, code.name());
            }
            Ok(json!(report))
        })
    }

    pub(crate) fn set_limit(&self, car: usize, percent: u32) -> Result<(), Violation> {
        let name = self.world.lock().cars[car].name.clone();
        let (percent, confirmation) =
            (Limit::new(percent).unwrap(), format!("{name}:set_charge_limit"));
        self.run(Operation::SetLimit(car), |sources, effects| {
            charge_workflow::set_limit(sources, effects, &name, percent, &confirmation)
                .map(|manual| json!(manual))
        })
    }

    fn run(
        &self,
        operation: Operation,
        product: impl FnOnce(&Sources<'_>, &Effects<'_>) -> Result<Value>,
    ) -> Result<(), Violation> {
        let time = self.check(|checker, scene| {
            checker.begin(operation, scene);
            scene.world.home.local(scene.now)
        });
        self.machine().note(format_args!("{time} {operation:?}"));
        {
            let mut machine = self.machine();
            (machine.points, machine.leftovers) = (0, machine.disk.temporary_files());
        }

        let sources = Sources { disk: self, host: self, network: self, clock: self, caller: None };
        let result = product(
            &sources,
            &Effects { disk: self, commands: self, outbox: self, ids: self, signals: self },
        );
        stop_signals::StopSignals::resume(self);

        let (mut machine, mut world) = (self.machine(), self.world.lock());
        let output = match &result {
            Ok(report) => Ok(report.to_string()),
            Err(refusal) => Err(format!("{}: {refusal:#}", refusal.code)),
        };
        if !machine.is_dead {
            machine.note(format_args!("  => {}", output.as_ref().unwrap_or_else(|text| text)));
            if let Err(refusal) = result {
                machine.checker.tally.count(Topic::Codes, refusal.code.name());
            }
        }
        let output = Some(output).filter(|_| !machine.is_dead);
        machine.check(&world, |checker, scene| checker.end(output, scene));
        (machine.is_dead, machine.is_asked_to_stop) = (false, false);
        machine.planned.clear();
        world.log.clear();
        world.violations.clear();
        machine.checker.violation.clone().map_or(Ok(()), Err)
    }
}
