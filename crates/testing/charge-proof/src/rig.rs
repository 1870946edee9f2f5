//! One run of the product on the in-memory host, with the checker watching.

use std::ops::Deref;

use charge_sim::memory::{self, MemoryHost};
use charge_sim::{Unaudited, World};
use charge_survey::Sources;
use charge_types::{HomeZone, Limit, Result, Timestamp};
use charge_workflow::{Effects, RefusedPoll, Report};
use serde_json::{Value, json};

use crate::checker::{Checker, Operation, Scene};
use crate::{Topic, Violation};

/// The poll under test: [`charge_workflow::poll`], or a wrapper that sabotages it.
pub type Poll<'a> = &'a (dyn Fn(&Sources<'_>, &Effects<'_>) -> Result<Report, RefusedPoll> + Sync);

pub(crate) type Machine = memory::Machine<Checker>;

/// Shows the checker the present scene.
pub(crate) fn check<T>(
    machine: &mut Machine,
    world: &World,
    look: impl FnOnce(&mut Checker, Scene<'_>) -> T,
) -> T {
    let (checker, sight) = machine.watch(world);
    let scene = checker.look_at(sight);
    look(checker, scene)
}

pub(crate) struct Rig(memory::Rig<Checker>);

impl Deref for Rig {
    type Target = memory::Rig<Checker>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Rig {
    pub(crate) fn new(now: Timestamp, home: HomeZone, enrollment: Value) -> Self {
        let world = World::new(now, home, Box::new(Unaudited));
        Self(memory::Rig::new(world, MemoryHost::enrolled(home, enrollment), Checker::default()))
    }

    pub(crate) fn fork(&self) -> Self {
        Self(self.0.fork())
    }

    pub(crate) fn poll(&self, poll: Poll<'_>) -> Result<(), Violation> {
        self.run_checked(Operation::Poll, |sources, effects| {
            let report = poll(sources, effects)?;
            for code in report.items.iter().filter_map(|item| item.code) {
                self.machine().witness.tally.count(Topic::Codes, code.name());
            }
            Ok(json!(report))
        })
    }

    pub(crate) fn set_limit(&self, car: usize, percent: u32) -> Result<(), Violation> {
        let name = self.world.lock().cars[car].name.clone();
        let (percent, confirmation) =
            (Limit::new(percent).unwrap(), format!("{name}:set_charge_limit"));
        self.run_checked(Operation::SetLimit(car), |sources, effects| {
            charge_workflow::set_limit(sources, effects, &name, percent, &confirmation)
                .map(|manual| json!(manual))
        })
    }

    fn run_checked(
        &self,
        operation: Operation,
        product: impl FnOnce(&Sources<'_>, &Effects<'_>) -> Result<Value>,
    ) -> Result<(), Violation> {
        let time = check(&mut self.machine(), &self.world.lock(), |checker, scene| {
            checker.begin(operation, scene);
            scene.world.home.local(scene.now)
        });
        self.machine().note(format_args!("{time} {operation:?}"));
        let result = self.run(product);

        let (mut machine, mut world) = (self.machine(), self.world.lock());
        let output = result.map(|result| match result {
            Ok(report) => Ok(report.to_string()),
            Err(refusal) => {
                machine.witness.tally.count(Topic::Codes, refusal.code.name());
                Err(format!("{}: {refusal:#}", refusal.code))
            }
        });
        if let Some(Ok(text) | Err(text)) = &output {
            machine.note(format_args!("  => {text}"));
        }
        check(&mut machine, &world, |checker, scene| checker.end(output, scene));
        (world.log, world.violations, world.notices) = Default::default();
        machine.witness.violation.clone().map_or(Ok(()), Err)
    }
}
