//! What goes wrong with the providers and the host. Every rate here is an assumption.

use charge_sim::memory::Interruption;
use charge_sim::{Act, Plug, Rule, TunnelFault, Watcher};
use charge_types::Timestamp;
use chrono::TimeDelta;
use fastrand::Rng;
use serde_json::{Value, json};

use super::Product;
use crate::chance::Chance;
use crate::year::QUARTER;

const TICKS_A_YEAR: f64 = 365.0 * 96.0;

/// Fields of the cached state that go wrong for days, as owners have reported in public.
const QUIRKS: [fn(&mut Value); 6] = [
    |state| {
        (state["drive_state"]["latitude"], state["drive_state"]["longitude"]) = (json!(0), json!(0))
    },
    |state| state["drive_state"]["latitude"] = Value::Null,
    |state| state["drive_state"] = Value::Null,
    empty_gear,
    // It was last seen in gear, as it entered the garage.
    |state| {
        if state["charge_state"]["charging_state"] != "Disconnected" {
            state["drive_state"]["shift_state"] = json!("D");
        }
    },
    |state| state["charge_state"]["charger_voltage"] = json!(""),
];

fn empty_gear(state: &mut Value) {
    if state["drive_state"]["shift_state"].is_null() {
        state["drive_state"]["shift_state"] = json!("");
    }
}

/// Something that strikes every matching request for a while.
pub(super) struct Outage {
    matching: &'static str,
    act: Act,
    until: Timestamp,
}

/// The troubles that outlast a poll.
#[derive(Default)]
pub(super) struct Troubles {
    outages: Vec<Outage>,
    /// Until when the cache shows a limit that the car may no longer have.
    limit_stuck_until: Timestamp,
    host_down_until: Timestamp,
    outbox_missing_until: Timestamp,
}

impl Troubles {
    pub(super) fn is_host_down(&self, now: Timestamp) -> bool {
        now < self.host_down_until
    }

    /// Whether a poll would meet any, or may be the first after the host was down.
    pub(super) fn are_any(&self, now: Timestamp) -> bool {
        now < self.outbox_missing_until.max(self.host_down_until + QUARTER)
            || self.outages.iter().any(|outage| now < outage.until)
    }
}

/// The troubles of a single poll. They are drawn whether or not it runs, so that skipping a poll
/// changes no other.
pub(super) struct PollTrouble {
    has_unknown_plug: bool,
    /// For those that a second try mends, or that only a command or a notice can meet.
    rng: Rng,
}

impl PollTrouble {
    pub(super) fn lets_polls_be_skipped(&self) -> bool {
        !self.has_unknown_plug
    }
}

pub(super) enum CommandTrouble {
    /// None, or none that needs to stop the automation.
    Harmless,
    /// The poll never hears that the command was accepted.
    Unanswered,
    /// The cache goes on showing the old limit.
    NeverShown(Outage),
}

impl Product<'_> {
    /// The lasting troubles that begin in a quarter of an hour.
    pub(super) fn start_troubles(&mut self, now: Timestamp) {
        let (rng, troubles) = (&mut self.rng, &mut self.troubles);
        if rng.happens(8.0 / TICKS_A_YEAR) {
            let (matching, act) = match rng.u32(..4) {
                0 => ("/calendar/", Act::error(503)),
                1 => ("distancematrix", Act::error(500)),
                2 => ("api.tessie.com", Act::error(502)),
                _ => ("GET", Act::Drop),
            };
            // Most last minutes, and a few last hours.
            let until = now + TimeDelta::minutes((5.0 * 100_f64.powf(rng.f64())) as i64);
            self.judge.outage = now..until;
            troubles.outages.push(Outage { matching, act, until });
        }
        if rng.happens(6.0 / TICKS_A_YEAR) {
            let (quirk, until) = (rng.pick(&QUIRKS), now + rng.minutes(60..4000));
            troubles.outages.push(Outage { matching: "/state", act: Act::patch(quirk), until });
        }
        if rng.happens(3.0 / TICKS_A_YEAR) {
            troubles.host_down_until = now + rng.minutes(20..600);
        }
        if rng.happens(3.0 / TICKS_A_YEAR) {
            troubles.outbox_missing_until = now + rng.minutes(10..90);
        }
        if rng.happens(3.0 / TICKS_A_YEAR) {
            // Tessie joins two drives into one impossible row.
            let car = &mut self.rig.world.lock().cars[0];
            car.log_timed_drive(now - TimeDelta::minutes(37), now, 200.0, car.capacity_kwh / 8.0);
        }
    }

    /// Leaves the world with the troubles that last, and no others.
    pub(super) fn apply_lasting_troubles(&mut self) {
        let (mut machine, mut world) = (self.rig.machine(), self.rig.world.lock());
        let (habits, outages) = (self.life.habits, &mut self.troubles.outages);
        (world.rules, world.tunnel_faults) = Default::default();
        outages.retain(|outage| outage.until > world.now);
        outages.iter().for_each(|outage| world.always(outage.matching, outage.act.clone()));
        if habits.lacks_since_charge {
            world.always("consumption_since_charge", Act::error(400));
        }
        if habits.has_empty_gear {
            world.always("/state", Act::patch(empty_gear));
        }
        if world.now < self.troubles.limit_stuck_until {
            // To a poll, that looks like somebody else's change.
            self.judge.cause_to_stop(world.now);
        }
        machine.host.has_outbox = world.now >= self.troubles.outbox_missing_until;
    }

    pub(super) fn draw_trouble(&mut self) -> PollTrouble {
        PollTrouble { has_unknown_plug: self.rng.happens(0.002), rng: self.rng.fork() }
    }

    /// Adds the troubles of a single poll, and returns the one that its command would meet.
    pub(super) fn apply_trouble(
        &self,
        PollTrouble { has_unknown_plug, mut rng }: PollTrouble,
    ) -> CommandTrouble {
        let (mut machine, mut world) = (self.rig.machine(), self.rig.world.lock());
        if rng.happens(0.02) {
            let route =
                rng.pick(&["/calendar/", "/vehicles", "/state", "/drives", "distancematrix"]);
            world.once(route, 1, if rng.bool() { Act::Drop } else { Act::error(503) });
        }
        if has_unknown_plug {
            let unknown =
                |state: &mut Value| state["charge_state"]["charging_state"] = json!("Unknown");
            world.once("/state", 1, Act::patch(unknown));
        }
        let car = &world.cars[0];
        if car.plug == Plug::In && car.level >= f64::from(car.limit) {
            // After a raise, a car that had finished takes a few seconds to start again.
            let act =
                Act::patch(|state| state["charge_state"]["charging_state"] = json!("Complete"));
            let matching = format!("{}/state", car.vin);
            world.rules.push(Rule { matching, skip: 2, times: rng.usize(..4), act });
        }
        machine.host.watcher = if rng.happens(0.005) { Watcher::Fails } else { Watcher::Sends };
        world.cars[0].cache_lag =
            if rng.happens(0.1) { rng.minutes(0..5) } else { TimeDelta::zero() };
        drop((machine, world));
        self.trouble_the_command(&mut rng)
    }

    fn trouble_the_command(&self, rng: &mut Rng) -> CommandTrouble {
        let (mut machine, mut world) = (self.rig.machine(), self.rig.world.lock());
        match rng.u32(..1000) {
            0..20 => {
                // It takes three refusals in a row to use up the tries.
                world.tunnel_faults.extend(vec![TunnelFault::Refused; rng.pick(&[1, 3])]);
                return CommandTrouble::Harmless;
            }
            20..30 => {
                machine.during_command = Some(Interruption::Signal);
                return CommandTrouble::Harmless;
            }
            30..32 => machine.during_command = Some(Interruption::Kill),
            32..36 => world.once("POST", 1, Act::LoseReply),
            36..38 => world.once("POST", 1, Act::error(500)),
            38..40 => world.once("POST", 1, Act::json(200, &json!({ "result": false }))),
            40..43 => {
                let limit = world.cars[0].limit;
                let act = Act::patch(move |state| {
                    state["charge_state"]["charge_limit_soc"] = json!(limit)
                });
                world.always("/state", act.clone());
                let until = world.now + rng.minutes(600..4000);
                return CommandTrouble::NeverShown(Outage { matching: "/state", act, until });
            }
            _ => return CommandTrouble::Harmless,
        }
        CommandTrouble::Unanswered
    }

    /// Takes in that a command did go out with that trouble.
    pub(super) fn command_was_sent(&mut self, trouble: CommandTrouble, now: Timestamp) {
        match trouble {
            CommandTrouble::Harmless => return,
            CommandTrouble::Unanswered => {}
            CommandTrouble::NeverShown(outage) => {
                self.troubles.limit_stuck_until = outage.until;
                self.troubles.outages.push(outage);
            }
        }
        self.judge.cause_to_stop(now);
    }
}
