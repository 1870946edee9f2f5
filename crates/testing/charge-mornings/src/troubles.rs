//! What goes wrong with the providers and the host. Every rate here is an assumption.

use charge_sim::{Act, Plug, Rule, TunnelFault, Watcher};
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::chance::Chance;
use crate::year::{Outage, Year};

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

impl Year<'_> {
    /// The troubles that begin on a day.
    pub(crate) fn plan_troubles(&mut self, day: usize) {
        let mut yearly = |times: f64, start: fn(&mut Self)| {
            if self.rng.happens(times / 365.0) {
                let at = self.hour_of(day, 0) + self.rng.minutes(0..24 * 60);
                self.at(at, start);
            }
        };
        yearly(8.0, Self::start_provider_outage);
        yearly(6.0, |year| {
            let (quirk, until) = (year.rng.pick(&QUIRKS), year.now() + year.rng.minutes(60..4000));
            year.outages.push(Outage { matching: "/state", act: Act::patch(quirk), until });
        });
        yearly(3.0, |year| year.host_down_until = year.now() + year.rng.minutes(20..600));
        yearly(3.0, |year| year.outbox_missing_until = year.now() + year.rng.minutes(10..90));
        yearly(3.0, |year| {
            // Tessie joins two drives into one impossible row.
            let (now, kwh) = (year.now(), year.capacity_kwh / 8.0);
            year.world().cars[0].log_timed_drive(now - TimeDelta::minutes(37), now, 200.0, kwh);
        });
    }

    fn start_provider_outage(&mut self) {
        let (matching, act) = match self.rng.u32(..4) {
            0 => ("/calendar/", Act::error(503)),
            1 => ("distancematrix", Act::error(500)),
            2 => ("api.tessie.com", Act::error(502)),
            _ => ("GET", Act::Drop),
        };
        // Most last minutes, and a few last hours.
        let minutes = 5.0 * 100_f64.powf(self.rng.f64());
        let until = self.now() + TimeDelta::minutes(minutes as i64);
        self.judge.providers_are_down(self.now(), until);
        self.outages.push(Outage { matching, act, until });
    }

    /// Leaves the world with the troubles that last, and no others.
    pub(crate) fn apply_outages(&mut self) {
        let mut world = self.shared.lock();
        (world.rules, world.tunnel_faults) = Default::default();
        self.outages.retain(|outage| outage.until > world.now);
        self.outages.iter().for_each(|outage| world.always(outage.matching, outage.act.clone()));
        if self.habits.lacks_since_charge {
            world.always("consumption_since_charge", Act::error(400));
        }
        if self.habits.has_empty_gear {
            world.always("/state", Act::patch(empty_gear));
        }
        self.machine.set_outbox(world.now >= self.outbox_missing_until);
    }

    /// Adds the troubles of a single poll.
    pub(crate) fn trouble_this_poll(&mut self) {
        self.apply_outages();
        let (mut world, rng) = (self.shared.lock(), &mut self.rng);
        if rng.happens(0.02) {
            let route =
                rng.pick(&["/calendar/", "/vehicles", "/state", "/drives", "distancematrix"]);
            world.once(route, 1, if rng.bool() { Act::Drop } else { Act::error(503) });
        }
        if rng.happens(0.002) {
            let unknown =
                |state: &mut Value| state["charge_state"]["charging_state"] = json!("Unknown");
            world.once("/state", 1, Act::patch(unknown));
        }
        let car = &world.cars[0];
        if car.plug == Plug::In && car.level >= f64::from(car.limit) {
            // After a raise, a car that had finished takes a few seconds to start again.
            let act =
                Act::patch(|state| state["charge_state"]["charging_state"] = json!("Complete"));
            world.rules.push(Rule {
                matching: "/state".into(),
                skip: 2,
                times: rng.usize(..4),
                act,
            });
        }
        world.watcher = if rng.happens(0.005) { Watcher::Fails } else { Watcher::Sends };
        let lag = if rng.happens(0.1) { rng.minutes(0..5) } else { TimeDelta::zero() };
        world.cars[0].cache_lag = lag;
    }

    /// Adds trouble for this poll's command, should it send one.
    pub(crate) fn trouble_the_command(&mut self) -> CommandTrouble {
        let (mut world, machine) = (self.shared.lock(), self.machine.clone());
        let (act, trouble) = match self.rng.u32(..1000) {
            0..20 => {
                world.tunnel_faults.push_back(TunnelFault::Refused);
                return CommandTrouble::Harmless;
            }
            20..30 => (Act::run(move |_| machine.send_stop_signal()), CommandTrouble::Harmless),
            30..32 => (Act::run(move |_| machine.kill()), CommandTrouble::Unanswered),
            32..36 => (Act::LoseReply, CommandTrouble::Unanswered),
            36..38 => (Act::error(500), CommandTrouble::Unanswered),
            38..40 => (Act::json(200, &json!({ "result": false })), CommandTrouble::Unanswered),
            40..43 => {
                let limit = world.cars[0].limit;
                let act = Act::patch(move |state| {
                    state["charge_state"]["charge_limit_soc"] = json!(limit)
                });
                world.always("/state", act.clone());
                let until = world.now + self.rng.minutes(600..4000);
                return CommandTrouble::NeverShown(Outage { matching: "/state", act, until });
            }
            _ => return CommandTrouble::Harmless,
        };
        world.once("POST", 1, act);
        trouble
    }

    /// Takes in that a command did go out with that trouble.
    pub(crate) fn command_was_sent(&mut self, trouble: CommandTrouble) {
        match trouble {
            CommandTrouble::Harmless => return,
            CommandTrouble::Unanswered => {}
            CommandTrouble::NeverShown(outage) => self.outages.push(outage),
        }
        self.judge.command_failed(self.now());
    }
}

pub(crate) enum CommandTrouble {
    /// None, or none that needs to stop the automation.
    Harmless,
    /// The poll never hears that the command was accepted.
    Unanswered,
    /// The cache goes on showing the old limit.
    NeverShown(Outage),
}
