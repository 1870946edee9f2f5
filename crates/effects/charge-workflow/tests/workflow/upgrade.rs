//! Stores that the released `charge-poll` wrote carry on from every phase.
//!
//! Each folder of `fixtures/stores` holds the gates and journals that it left on one evening, for
//! the usual trip. `clock.json` gives the zone and the wall time just after that.

use charge_sim::{Sim, StoreView};
use charge_types::Code;
use charge_workflow::Kind;
use serde_json::Value;

use crate::rig::{Scenario, fixtures};

fn open(store: &str, limit: u32) -> Sim {
    let files: Vec<_> = fixtures(&format!("stores/{store}")).collect();
    let (clock, gates): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| it.0 == "clock.json");
    let clock: Value = serde_json::from_slice(&clock[0].1).unwrap();
    let sim = Sim::at(clock["zone"].as_str().unwrap(), clock["time"].as_str().unwrap());
    gates.iter().for_each(|(name, bytes)| sim.host.put(name, bytes));
    let mut world = sim.world();
    world.book(0, "trip", 150);
    if store.contains("restore") {
        world.finish_drives();
    }
    world.cars[0].limit = limit;
    drop(world);
    sim
}

#[test]
fn every_phase_carries_on() {
    let held = |code| (Kind::Held, Some(code));
    let overridden = (Kind::OwnerOverride, Some(Code::OwnerOverride));
    // The store, the car's limit, the next poll's item, and all commands until after the trip.
    let cases: [(&str, u32, (Kind, Option<Code>), &[u32]); 14] = [
        ("idle", 80, (Kind::Raised, None), &[92, 80]),
        ("active", 92, (Kind::Waiting, None), &[80]),
        ("raise-not-dispatched", 80, (Kind::Raised, None), &[92, 80]),
        ("raise-unconfirmed", 92, (Kind::Raised, None), &[80]),
        ("raise-receipt-only", 92, (Kind::Raised, None), &[80]),
        ("raise-uncertain", 92, held(Code::Uncertain), &[]),
        ("raise-refused", 80, held(Code::Refused), &[]),
        ("override-of-idle", 70, overridden, &[]),
        ("override-of-active", 100, overridden, &[]),
        ("restore-not-dispatched", 92, (Kind::Restored, None), &[80]),
        ("restore-unconfirmed", 80, (Kind::Restored, None), &[]),
        ("restore-uncertain", 80, held(Code::Uncertain), &[]),
        ("restore-refused", 92, held(Code::Refused), &[]),
        ("restored", 80, (Kind::Unchanged, None), &[]),
    ];
    for (store, limit, item, commands) in cases {
        let sim = open(store, limit);
        let (journals, was_told) = (sim.host.names("command-"), sim.host.names("charge-notice-"));
        let before = sim.host.snapshot();
        assert_eq!(sim.item(), item, "{store}");
        assert!(was_told.is_empty() || sim.notices().is_empty(), "{store}: a second notice");
        sim.world().advance_to(1, "17:00");
        sim.poll();
        assert_eq!(sim.commands(), commands, "{store}");
        assert_eq!(sim.record(0)["baseline_limit"], 80);
        let after = sim.host.snapshot();
        assert!(
            journals.iter().chain(&was_told).all(|name| after[name] == before[name]),
            "{store}"
        );
    }
}
