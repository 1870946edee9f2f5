//! Whole evenings as an owner lives them. Each notice is kept in `fixtures/notices`, where a Russian
//! reader can review them all; `INSTA_UPDATE=always cargo test -p charge-workflow` rewrites those.
//!
//! Unless a test says otherwise, it is 20:05 and the evening has just begun. One car of 75 kWh is at
//! home at 60% with a limit of 80%, charging at 7 kW, and takes 0.18 kWh/km. *The trip* is 140 km out
//! at 08:00 tomorrow and back at 16:00, which needs 91%.

mod advice;
mod bedtime;
mod contract;
mod drive_log;
mod holds;
mod mornings;
mod reminders;
mod round_trip;
mod small_hours;
mod timeline;
mod whose_drive;

use charge_sim::{Car, Event, HOME, Plug, Sim};
use charge_workflow::{Item, Notice};
use chrono::TimeDelta;
use serde_json::json;

use crate::rig::Scenario;

const VENUE: &str = "Venue, km 140";
const RED: &str = "5YJ3E1EA7KF000002";

fn evening() -> Sim {
    evening_at("20:05")
}

fn evening_at(time: &str) -> Sim {
    let sim = Sim::at("America/Chicago", &format!("2027-01-14T{time}:00"));
    sim.host.enroll("evening_hour", 20);
    sim.world().cars.clear();
    sim.add_plain_car("Belka");
    sim
}

fn the_trip() -> Sim {
    the_trip_at("20:05")
}

fn the_trip_at(time: &str) -> Sim {
    let sim = evening_at(time);
    sim.book_the_trip();
    sim
}

trait Evening {
    /// Adds a car that the enrollment does not name, unless it is the first.
    fn add_plain_car(&self, name: &str);
    /// Adds a block of a kind such as `lodging_outbound`, which the first car really drives. Its id
    /// is `<journey>-<kind>`.
    fn leg(&self, journey: &str, kind: &str, way: [&str; 2], day: i64, time: &str);
    fn book_the_trip(&self);
    /// Books a hotel that far away: there at 08:00 tomorrow, and back at 10:00 on that day.
    fn book_hotel(&self, km: u32, back_on_day: i64);
    /// Changes the first car.
    fn car(&self, change: impl FnOnce(&mut Car));
    /// Gives the first car a schedule that starts after midnight, at that time.
    fn schedule(&self, time: &str);
    /// Lets time pass until then, and polls.
    fn poll_at(&self, days: i64, time: &str) -> Notice;
    /// Polls, and returns the only item.
    fn only_item(&self) -> Item;
    /// Polls now and every quarter of an hour until midnight. Returns the time of the poll that
    /// sent the notice, if one did, and stops there.
    fn run_evening(&self) -> Option<String>;
    /// Compares the latest notice with its file, and returns it.
    fn reviewed(&self, name: &str, situation: &str) -> String;

    /// Runs the evening, expecting the notice at that time, and compares it with its file.
    #[track_caller]
    fn told_at(&self, time: &str, name: &str, situation: &str) -> String {
        assert_eq!(self.run_evening().as_deref(), Some(time), "{name}");
        self.reviewed(name, situation)
    }
}

impl Evening for Sim {
    fn add_plain_car(&self, name: &str) {
        let mut world = self.world();
        let mut car = Car::new(world.cars.len(), world.now);
        (car.name, car.kwh_per_km, car.power_kw, car.outside) = (name.into(), 0.18, 7.0, 16.0);
        car.forget_drives();
        for days in (1..=25).rev() {
            car.log_drive(world.now - TimeDelta::days(days), 50.0, 9.0);
        }
        world.cars.push(car);
    }

    fn leg(&self, journey: &str, kind: &str, [from, to]: [&str; 2], day: i64, time: &str) {
        let mut world = self.world();
        let block = Event::drive(journey, kind, from, to, world.at(day, time));
        world.events.push(Event { kind: kind.to_owned(), ..block });
    }

    fn book_the_trip(&self) {
        self.leg("trip", "meeting_outbound", [HOME, VENUE], 1, "08:00");
        self.leg("trip", "meeting_return", [VENUE, HOME], 1, "16:00");
    }

    fn book_hotel(&self, km: u32, back_on_day: i64) {
        let hotel = format!("Hotel, km {km}");
        self.leg("stay", "lodging_outbound", [HOME, &hotel], 1, "08:00");
        self.leg("stay", "lodging_return", [&hotel, HOME], back_on_day, "10:00");
    }

    fn car(&self, change: impl FnOnce(&mut Car)) {
        change(&mut self.world().cars[0]);
    }

    fn schedule(&self, time: &str) {
        let starts = self.world().at(1, time);
        self.car(|car| (car.plug, car.charges_from) = (Plug::Scheduled, Some(starts)));
    }

    fn poll_at(&self, days: i64, time: &str) -> Notice {
        self.world().advance_to(days, time);
        self.poll().notice
    }

    #[track_caller]
    fn only_item(&self) -> Item {
        let [item] = self.poll().items.try_into().unwrap();
        item
    }

    fn run_evening(&self) -> Option<String> {
        let (mut at, midnight, home, told) = {
            let world = self.world();
            (world.now, world.at(1, "00:00"), world.home, world.notices.len())
        };
        while at < midnight {
            let wait = (at - self.world().now).to_std().unwrap_or_default();
            self.world().advance(wait);
            // A held plan ends as a refusal, and may have sent the notice all the same.
            let _ = self.try_poll();
            if self.notices().len() > told {
                return Some(home.local(at).format("%R").to_string());
            }
            at += TimeDelta::minutes(15);
        }
        None
    }

    #[track_caller]
    fn reviewed(&self, name: &str, situation: &str) -> String {
        let notice = self.notices().pop().unwrap();
        insta::with_settings!({
            snapshot_path => "../../../../../../fixtures/notices",
            prepend_module_to_snapshot => false,
            omit_expression => true,
            description => situation,
        }, { insta::assert_snapshot!(name, notice) });
        notice
    }
}

/// Makes the first car report that it is at a fast charger while it is away from home.
fn fast_charger_when_away(sim: &Sim) {
    sim.patch_state(|state| {
        let is_away = state["drive_state"]["latitude"].as_f64().unwrap() > 36.17;
        state["charge_state"]["fast_charger_present"] = json!(is_away);
    });
}
