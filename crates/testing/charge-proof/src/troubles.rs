//! The faults that strike a household, and their repair.

use charge_sim::memory::{Damage, Interruption, NOTICE, Withdrawal};
use charge_sim::{Act, Event, OWNER, Presence, Rule, TunnelFault, Watcher, World, digest};
use chrono::TimeDelta;
use fastrand::Rng;
use serde_json::json;

use crate::failures::{self, pick};
use crate::rig::Machine;
use crate::{Topic, trips};

/// A few more I/O points than a raise with its notice has, not counting the reads of old gates.
const POINTS: usize = 100;

/// Starts one fault, which lasts until [`repair`].
pub(crate) fn strike(machine: &mut Machine, world: &mut World, rng: &mut Rng) {
    let car = rng.usize(..world.cars.len());
    machine.witness.is_troubled = true;
    let kind = match rng.u32(..43) {
        0..16 => {
            let (kind, matching, acts) = failures::any(rng);
            let skip = if matching == "POST" { 0 } else { rng.usize(..3) };
            let times = pick(rng, &[1, 3, 6, usize::MAX]);
            let rule = |act| Rule { matching: matching.to_owned(), skip, times, act };
            world.rules.extend(acts.into_iter().map(rule));
            kind
        }
        16..26 => {
            for _ in 0..rng.usize(1..=2) {
                let point = rng.usize(..POINTS + machine.disk.names().len());
                machine.planned.push((point, interruption(rng)));
            }
            return;
        }
        26 => {
            machine.disk.is_full = true;
            "full disk"
        }
        27 | 28 => damage(machine, rng),
        29 => {
            machine.host.withdrawal = Some(pick(rng, &Withdrawal::ALL));
            "authority withdrawn"
        }
        30 => {
            machine.skew = TimeDelta::seconds(clock_step(rng));
            "clock step"
        }
        31 | 32 => {
            world.freeze_cache(car, TimeDelta::minutes(rng.i64(5..120)));
            "frozen cache"
        }
        33 | 34 => {
            world.cars[car].cache_lag = TimeDelta::seconds(pick(rng, &[2, 10, 60, 1_200, 5_000]));
            "lagging cache"
        }
        35 => {
            machine.host.watcher = pick(rng, &[Watcher::Fails, Watcher::Silent, Watcher::Down]);
            "outbox failure"
        }
        36 => spoil_calendar(world, rng),
        37 => {
            // A rename that an earlier run left unsynced is lost long after that run.
            machine.disk.cut_power(rng.u32(..));
            "power cut between runs"
        }
        38 | 39 => {
            let fault = pick(rng, &[TunnelFault::Refused, TunnelFault::Closed]);
            // One refusal is tried again. It takes three in a row to use up the tries.
            world.tunnel_faults.extend(vec![fault; pick(rng, &[1, 3, 3])]);
            "the command's tunnel fails"
        }
        40 => {
            machine.host.has_outbox = false;
            "outbox missing"
        }
        _ => change_under_preflight(world, car, rng),
    };
    machine.note(format_args!("-- fault: {kind}"));
    machine.witness.tally.count(Topic::Faults, kind);
}

pub(crate) fn repair(machine: &mut Machine, world: &mut World) {
    if std::mem::take(&mut machine.witness.is_troubled) {
        machine.note(format_args!("-- the faults stop"));
    }
    machine.disk.damaged.clear();
    (machine.disk.is_full, machine.skew) = (false, TimeDelta::zero());
    (machine.host.withdrawal, machine.host.watcher) = (None, Watcher::Sends);
    machine.host.has_outbox = true;
    world.rules.clear();
    world.tunnel_faults.clear();
    world.cars.iter_mut().for_each(|car| car.cache_lag = TimeDelta::zero());
    for spoilt in world.events.iter_mut().filter(|event| event.patch.is_some()) {
        spoilt.presence = Presence::Cancelled;
    }
}

fn interruption(rng: &mut Rng) -> Interruption {
    match rng.u32(..16) {
        0 | 1 => Interruption::Kill,
        2 | 3 => Interruption::PowerCut(rng.u32(..)),
        4 | 5 => Interruption::ErrorBefore,
        6 | 7 => Interruption::ErrorAfter,
        8 | 9 => Interruption::Withdraw(pick(rng, &Withdrawal::ALL)),
        10 => Interruption::NewEpoch,
        11 => Interruption::DiskFills,
        12..15 => Interruption::Signal,
        _ => Interruption::ClockStep(clock_step(rng)),
    }
}

fn clock_step(rng: &mut Rng) -> i64 {
    pick(rng, &[-1, 1]) * pick(rng, &[5, 90, 600, 3_600, 6 * 3_600, 24 * 3_600])
}

fn damage(machine: &mut Machine, rng: &mut Rng) -> &'static str {
    let Some((name, file)) = rng.choice(&machine.disk.durable.0).filter(|_| rng.u32(..6) > 0)
    else {
        let name = format!("{NOTICE}{}.json", digest(&json!([OWNER, "2025-01-01"])));
        let legacy = json!({ "schema_version": 1, "kind": "calendar_charge_notice" });
        machine.disk.damaged.insert(name, Damage::Bytes(legacy.to_string().into_bytes()));
        return "legacy file";
    };
    let with = |field: &str, value: u32| {
        let mut json = file.json.clone();
        json[field] = json!(value);
        Damage::Bytes(json.to_string().into_bytes())
    };
    let (kind, damage) = match rng.u32(..5) {
        0 => ("unreadable file", Damage::Unreadable),
        1 => {
            let torn = &file.bytes[..rng.usize(..file.bytes.len() / 2)];
            ("corrupt file", Damage::Bytes(torn.to_vec()))
        }
        2 => ("corrupt file", with("unknown_field", 1)),
        3 => ("future file", with("schema_version", 3)),
        _ if name.starts_with("command-") => ("unreadable file", Damage::Unreadable),
        _ => ("legacy file", with("schema_version", 1)),
    };
    machine.disk.damaged.insert(name.clone(), damage);
    kind
}

fn spoil_calendar(world: &mut World, rng: &mut Rng) -> &'static str {
    if let Some(journey) = trips::upcoming(world, rng).filter(|_| rng.u32(..4) == 0) {
        world.remove(&journey, Presence::Missing);
        return "blocks gone for good, as 404";
    }
    let is_ahead = |it: &&Event| it.presence == Presence::Live && it.start > world.now;
    if let Some(block) = world.events.iter().rfind(is_ahead).filter(|_| rng.u32(..3) == 0) {
        let id = format!("{}-{}", block.id, world.events.len());
        let mut twin = Event { id, driven_by: None, ..block.clone() };
        twin.patch =
            Some(|json| json["extendedProperties"]["private"]["dengine_d"] = json!("km 7"));
        world.events.push(twin);
        return "twin blocks that differ";
    }
    let (journey, start) = (format!("j{}", world.events.len()), world.at(1, "12:00"));
    let mut block = Event::drive(&journey, "outbound", "A, km 1", "B, km 2", start);
    block.driven_by = None;
    block.patch = Some(if rng.bool() {
        |json| json["extendedProperties"]["private"]["dengine_schema_version"] = json!("2")
    } else {
        |json| json["extendedProperties"]["private"]["driver"] = json!("a stranger")
    });
    world.events.push(block);
    "broken block"
}

/// The second request for the fleet opens the first preflight.
fn change_under_preflight(world: &mut World, car: usize, rng: &mut Rng) -> &'static str {
    let (seed, limit) = (rng.u64(..), rng.u32(10..=20) * 5);
    if rng.u32(..3) == 0 {
        world.once(
            "/vehicles",
            2,
            Act::run(move |world| world.cars[car].set_limit(limit, world.now)),
        );
        return "limit edited in a poll";
    }
    let change = move |world: &mut World| drop(trips::change(world, &mut Rng::with_seed(seed)));
    world.once("/vehicles", 2, Act::run(change));
    "calendar changed in a poll"
}
