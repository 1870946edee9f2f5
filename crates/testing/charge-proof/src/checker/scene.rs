//! The truth at one instant.

use std::collections::BTreeMap;

use charge_sim::memory::{MemoryDisk, MemoryHost, NOTICE};
use charge_sim::{Event, OWNER, Presence, Spot, World, digest};
use charge_types::Timestamp;
use chrono::{Days, NaiveDate, Timelike};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) disk: &'a MemoryDisk,
    pub(crate) host: &'a MemoryHost,
    pub(crate) world: &'a World,
    /// The host's clock. The contract knows no other, so days and ends are judged by it.
    pub(crate) now: Timestamp,
}

/// A JSON percent, or zero.
pub(super) fn percent(value: &Value) -> u32 {
    value.as_u64().unwrap_or(0) as u32
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A record's retained legs: each key with its block's id.
pub(super) fn retained(record: &Value) -> BTreeMap<String, String> {
    let pair = |leg: &Value| (text(&leg["leg_key"]).to_owned(), text(&leg["id"]).to_owned());
    record["event_refs"].as_array().into_iter().flatten().map(pair).collect()
}

pub(super) fn leg_key(event: &Event) -> String {
    format!("{}:{}", event.kind, event.journey)
}

pub(super) fn journal_name(id: &str) -> String {
    format!("command-{}.json", digest(&json!([OWNER, id])))
}

pub(super) fn slot_name(day: NaiveDate) -> String {
    format!("{NOTICE}{}.json", digest(&json!([OWNER, day.to_string()])))
}

impl<'a> Scene<'a> {
    /// Whether every fault has stopped.
    pub(super) fn is_calm(&self) -> bool {
        let world = self.world;
        let is_sound = |event: &Event| {
            event.patch.is_none() || event.presence != Presence::Live || event.end <= world.now
        };
        world.rules.is_empty()
            && world.tunnel_faults.is_empty()
            && self.host.has_outbox
            && world.events.iter().all(is_sound)
            && world.cars.iter().all(|car| {
                car.is_active && car.cache_lag.is_zero() && !car.is_cache_behind(world.now)
            })
            && self.now == world.now
            && self.host.withdrawal.is_none()
            && self.disk.damaged.is_empty()
            && !self.disk.is_full
    }

    pub(super) fn day(&self, at: Timestamp) -> NaiveDate {
        self.world.home.local(at).date()
    }

    pub(super) fn today(&self) -> NaiveDate {
        self.day(self.now)
    }

    pub(super) fn tomorrow(&self) -> NaiveDate {
        self.today() + Days::new(1)
    }

    /// The day that a raise is for: the one after its evening.
    pub(super) fn day_of_raise(&self, intent: &Value) -> NaiveDate {
        text(&intent["day"]).parse().map_or(self.tomorrow(), |day: NaiveDate| day + Days::new(1))
    }

    fn hour(&self) -> u32 {
        self.world.home.local(self.now).hour()
    }

    pub(super) fn is_evening(&self) -> bool {
        self.hour() >= percent(&self.host.enrollment["evening_hour"])
    }

    /// Whether a poll that began at this time is past 22:00 and the evening's first half hour. No
    /// trip of these households leaves early enough to bring bedtime forward.
    pub(super) fn is_bedtime(&self, began_at: Timestamp) -> bool {
        let time = self.world.home.local(began_at);
        let evening = percent(&self.host.enrollment["evening_hour"]);
        time.date() == self.today() && (time.hour(), time.minute()) >= (evening, 30).max((22, 0))
    }

    /// The car that the enrollment gives a block to, whichever car will really drive it.
    pub(super) fn assigned_car(&self, block: &Event) -> Option<usize> {
        let enrollment = &self.host.enrollment;
        self.selected(match &block.driver {
            Some(driver) => &enrollment["person_vehicles"][driver],
            None => &enrollment["default_vehicle"],
        })
    }

    /// Whether a mapping or the default names a car.
    pub(super) fn is_named(&self, car: usize) -> bool {
        let enrollment = &self.host.enrollment;
        let mapped =
            enrollment["person_vehicles"].as_object().into_iter().flat_map(|it| it.values());
        mapped.chain([&enrollment["default_vehicle"]]).any(|it| self.selected(it) == Some(car))
    }

    fn selected(&self, selector: &Value) -> Option<usize> {
        self.world.cars.iter().position(|car| *selector == car.vin || *selector == car.name)
    }

    /// The car whose VIN is in a URL or a record.
    pub(super) fn car_in(&self, text: &str) -> Option<usize> {
        self.world.cars.iter().position(|car| text.contains(&car.vin))
    }

    /// A car's record of the present epoch as a process sees it, or null.
    pub(super) fn record(&self, car: usize) -> &'a Value {
        self.disk.volatile.record(&self.world.cars[car].vin, self.host.epoch())
    }

    pub(super) fn is_parked_at_home(&self, car: usize) -> bool {
        self.world.cars[car].at.is_home() && !self.world.cars[car].moving
    }

    fn live_events(&self) -> impl Iterator<Item = &'a Event> + use<'a> {
        self.world.events.iter().filter(|event| event.presence == Presence::Live)
    }

    /// The unfinished drives that a car will really make on a day. Today's include earlier ones.
    pub(super) fn drives(&self, car: usize, day: NaiveDate) -> impl Iterator<Item = &'a Event> {
        let is_unfinished = move |it: &&Event| it.driven_by == Some(car) && it.end > self.now;
        let is_due = move |drive: &&Event| self.day_of(drive).max(self.today()) == day;
        self.live_events().filter(is_unfinished).filter(is_due)
    }

    /// The way home in the small hours belongs to the evening before, unless the way there began
    /// after midnight too.
    fn day_of(&self, drive: &Event) -> NaiveDate {
        let start = self.world.home.local(drive.start);
        let sets_out = |other: &Event| {
            other.kind == "meeting_outbound"
                && other.journey == drive.journey
                && self.day(other.start) == start.date()
        };
        let is_late =
            drive.kind == "meeting_return" && start.hour() < 6 && !self.live_events().any(sets_out);
        start.date() - Days::new(is_late.into())
    }

    /// Whether a car stands at a place, as near as a rounded position can say, or drives to it.
    pub(super) fn will_be_at(&self, car: usize, place: Spot) -> bool {
        let ends = self.live_events().filter(|drive| drive.driven_by == Some(car));
        let mut places =
            ends.filter_map(|drive| Spot::parse(&drive.to)).chain([self.world.cars[car].at]);
        places.any(|at| (at.km - place.km).abs() < 1.0)
    }

    /// The percent of a car's battery that the rest of a day's driving takes, with the owner's
    /// allowances.
    pub(super) fn usage(&self, car: usize, day: NaiveDate) -> f64 {
        let post = |address: &str| Spot::parse(address).unwrap().km;
        let rest = |drive: &Event| {
            let from =
                if drive.start < self.now { self.world.cars[car].at.km } else { post(&drive.from) };
            (post(&drive.to) - from).abs()
        };
        let truth = &self.world.cars[car];
        let kwh: f64 = self.drives(car, day).map(|drive| truth.kwh_for(rest(drive))).sum();
        let margin = self.setting("cold_buffer_fraction") + self.setting("highway_buffer_fraction");
        kwh * (1.0 + margin) / truth.capacity_kwh * 100.0
    }

    pub(super) fn setting(&self, name: &str) -> f64 {
        self.host.enrollment[name].as_f64().unwrap()
    }

    pub(super) fn presence(&self, id: &str) -> Presence {
        let event = self.world.events.iter().find(|event| event.id == id);
        event.map_or(Presence::Missing, |event| event.presence)
    }

    /// The blocks that stand for a leg now.
    pub(super) fn blocks(&self, key: &str) -> impl Iterator<Item = &'a Event> {
        let leg = key.split_once(':');
        self.live_events().filter(move |event| leg == Some((&event.kind, &event.journey)))
    }

    /// Whether a leg has ended or is proven cancelled, now or when the run began: the clock may
    /// have stepped in between.
    pub(super) fn is_done(&self, key: &str, id: &str, began_at: Timestamp) -> bool {
        self.is_done_now(key, id) || Self { now: began_at, ..*self }.is_done_now(key, id)
    }

    fn is_done_now(&self, key: &str, id: &str) -> bool {
        // A cancelled block's twin is sought only through tomorrow. One that comes later is
        // planned on its own evening.
        let stands = |block: &Event| block.id == id || self.day(block.start) <= self.tomorrow();
        self.presence(id) != Presence::Missing
            && !self.blocks(key).any(|block| block.end > self.now && stands(block))
    }
}
