//! The operations that a sweep interrupts, each with the moment just before it.

use charge_sim::memory::Interruption;
use charge_sim::{Plug, TunnelFault, World};
use charge_types::HomeZone;

use crate::Violation;
use crate::rig::Rig;

const ZONE: &str = "America/Chicago";

/// An operation to interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenario {
    /// A first sight, a raise and its notice.
    Raise,
    /// A raise of a raised car.
    SecondRaise,
    /// A restore after the trip.
    Restore,
    /// The notice about an unplugged car.
    Notice,
    /// The return to the checkpoint of a command that was never sent, and a fresh raise.
    CheckpointRecovery,
    /// An uncertain record whose journal holds the acceptance.
    ReceiptRecovery,
    /// An accepted raise that the cache shows only now.
    ReadbackRecovery,
    /// The owner's manual limit on a raised car.
    SetLimit,
}

impl Scenario {
    /// Every scenario.
    pub const ALL: [Self; 8] = [
        Self::Raise,
        Self::SecondRaise,
        Self::Restore,
        Self::Notice,
        Self::CheckpointRecovery,
        Self::ReceiptRecovery,
        Self::ReadbackRecovery,
        Self::SetLimit,
    ];

    pub(crate) fn operate(self, rig: &Rig) -> Result<(), Violation> {
        if self == Self::SetLimit { rig.set_limit(0, 70) } else { rig.poll(&charge_workflow::poll) }
    }

    pub(crate) fn prepare(self) -> Result<Rig, Violation> {
        let home = HomeZone::parse(ZONE).unwrap();
        let now = home.instant("2027-03-10T22:00:00".parse().unwrap()).unwrap();
        let mut rig = Rig::new(now, home, charge_sim::enrollment(ZONE));
        let poll = |rig: &Rig| rig.poll(&charge_workflow::poll);
        let change = |rig: &Rig, change: &dyn Fn(&mut World)| change(&mut rig.world.lock());
        change(&rig, &|world| {
            world.book(0, "trip", 140);
            // One drive is enough to measure by, and much quicker to serve than a month's.
            let (car, yesterday) = (&mut world.cars[0], now - chrono::TimeDelta::days(1));
            car.forget_drives();
            car.log_drive(yesterday, 100.0, 100.0 * car.kwh_per_km);
        });
        match self {
            Self::Raise => {}
            Self::Notice => change(&rig, &|world| world.cars[0].plug = Plug::Out),
            Self::SetLimit => poll(&rig)?,
            Self::SecondRaise => {
                poll(&rig)?;
                change(&rig, &|world| world.cars[0].hidden = 5);
            }
            Self::Restore => {
                poll(&rig)?;
                change(&rig, &|world| world.advance_to(1, "17:00"));
            }
            Self::CheckpointRecovery => {
                change(&rig, &|world| world.tunnel_faults.push_back(TunnelFault::Closed));
                poll(&rig)?;
            }
            Self::ReadbackRecovery => {
                change(&rig, &|world| {
                    world.cars[0].cache_lag = chrono::TimeDelta::minutes(1);
                });
                poll(&rig)?;
                change(&rig, &|world| {
                    world.cars[0].cache_lag = chrono::TimeDelta::zero();
                    world.advance_to(0, "22:15");
                });
            }
            Self::ReceiptRecovery => rig = killed_after_receipt(&rig)?,
        }
        rig.world.lock().rules.clear();
        Ok(rig)
    }
}

/// The rig after the first kill that leaves a raise's receipt in its journal alone.
fn killed_after_receipt(start: &Rig) -> Result<Rig, Violation> {
    for point in 0..1_000 {
        let rig = start.fork();
        rig.machine().planned.push((point, Interruption::Kill));
        rig.poll(&charge_workflow::poll)?;
        if rig.machine().disk.durable.0.values().any(|file| file.json["outcome"] == "complete") {
            return Ok(rig);
        }
    }
    panic!("a raise never wrote its receipt")
}
