//! One household's year, as a queue of things that happen.

use std::collections::BTreeMap;
use std::sync::MutexGuard;

use charge_sim::{Act, Car, Plug, Shared, Unaudited, Watcher, World};
use charge_survey::Sources;
use charge_types::{Day, HomeZone, Timestamp};
use charge_workflow::{Effects, RefusedPoll, Report};
use chrono::{NaiveDate, TimeDelta};
use fastrand::Rng;

use crate::chance::Chance;
use crate::driving::{DrivingDay, Logs};
use crate::habits::Habits;
use crate::judge::Judge;
use crate::machine::Machine;
use crate::score::Score;

/// The poll under test: [`charge_workflow::poll`], or a wrapper that sabotages it.
pub type Poll<'a> = &'a (dyn Fn(&Sources<'_>, &Effects<'_>) -> Result<Report, RefusedPoll> + Sync);

const ZONES: [&str; 4] = ["America/Chicago", "Europe/Berlin", "Australia/Sydney", "Asia/Kathmandu"];
/// The car is driven for this long before the operator enrolls it.
const DAYS_BEFORE: usize = 35;
/// The last outing may begin on the last day.
const LONGEST_OUTING: usize = 20;
/// The hour that a draft proposes.
const EVENING_HOUR: u32 = 19;

/// Something that strikes every matching request for a while.
pub(crate) struct Outage {
    pub(crate) matching: &'static str,
    pub(crate) act: Act,
    pub(crate) until: Timestamp,
}

type Happening<'a> = Box<dyn FnOnce(&mut Year<'a>) + 'a>;

pub(crate) struct Year<'a> {
    pub(crate) shared: Shared,
    pub(crate) machine: Machine,
    pub(crate) judge: Judge,
    pub(crate) rng: Rng,
    pub(crate) habits: Habits,
    pub(crate) driving: Vec<DrivingDay>,
    pub(crate) capacity_kwh: f64,
    /// When the car's present outing ends.
    pub(crate) away_until: Timestamp,
    /// Since when the operator has been hearing of a hold that may yet clear.
    pub(crate) held_since: Option<Timestamp>,
    pub(crate) outages: Vec<Outage>,
    pub(crate) host_down_until: Timestamp,
    pub(crate) outbox_missing_until: Timestamp,
    home: HomeZone,
    first_day: Day,
    poll: Poll<'a>,
    /// By time, and then by the order in which they were added.
    queue: BTreeMap<(Timestamp, usize), Happening<'a>>,
    added: usize,
}

/// What kind of households to try.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// How long each one lives.
    pub days: usize,
    /// The real driving that their days follow, if any.
    pub logs: &'a Logs,
    /// Whether the calendar also has a second car's drives, with nothing to tell them apart.
    pub has_second_car: bool,
    /// What their cron runs.
    pub poll: Poll<'a>,
}

/// Takes the household of a seed through its days.
pub fn simulate_household(seed: u64, trial: Trial<'_>) -> Score {
    let last_day = DAYS_BEFORE + trial.days;
    let mut year = Year::new(seed, last_day, trial);
    let mut free_from = 3;
    for day in 3..last_day {
        if day >= free_from {
            free_from = day + year.plan_outing(day);
            // While the owner travels, the engine starts no block from home.
            if free_from == day + 1 && trial.has_second_car && year.rng.happens(0.2) {
                year.plan_second_cars_outing(day);
            }
        }
        year.at(year.hour_of(day, 4), move |year| year.begin_day(day));
    }
    let end = year.hour_of(last_day, 0);
    while let Some(((at, _), happening)) = year.queue.pop_first().filter(|((at, _), _)| *at < end) {
        let wait = (at - year.now()).to_std().unwrap_or_default();
        year.world().advance(wait);
        happening(&mut year);
    }
    year.judge.score
}

impl<'a> Year<'a> {
    fn new(seed: u64, last_day: usize, trial: Trial<'a>) -> Self {
        let Trial { logs, has_second_car, poll, .. } = trial;
        let mut rng = Rng::with_seed(seed);
        let (habits, driving) =
            (Habits::draw(&mut rng), logs.days(last_day + LONGEST_OUTING, &mut rng));
        let home = HomeZone::parse(rng.pick(&ZONES)).unwrap();
        let first_day = Day(NaiveDate::from_ymd_opt(2027, 1, 1).unwrap()).ahead(rng.u32(..365));
        let now = home.start(first_day, 0);
        let usual_kwh_per_km =
            driving.iter().map(|day| day.kwh_per_km).sum::<f64>() / driving.len() as f64;
        let capacity_kwh = usual_kwh_per_km * habits.range_km;

        let mut world = World::new(now, home, Box::new(Unaudited));
        let car = &mut world.cars[0];
        (car.capacity_kwh, car.limit, car.plug) = (capacity_kwh, habits.daily_limit, Plug::Out);
        car.plugs_in_at_home = false;
        car.forget_drives();
        world.cars.extend(has_second_car.then(|| Car::new(1, now)));
        Self {
            shared: Shared::new(world),
            machine: Machine::new(home),
            judge: Judge::new(seed, habits, capacity_kwh, home),
            rng,
            habits,
            driving,
            capacity_kwh,
            away_until: now,
            held_since: None,
            outages: Vec::new(),
            host_down_until: now,
            outbox_missing_until: now,
            home,
            first_day,
            poll,
            queue: BTreeMap::new(),
            added: 0,
        }
    }

    pub(crate) fn at(&mut self, at: Timestamp, happening: impl FnOnce(&mut Self) + 'a) {
        self.added += 1;
        self.queue.insert((at, self.added), Box::new(happening));
    }

    pub(crate) fn world(&self) -> MutexGuard<'_, World> {
        self.shared.lock()
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.world().now
    }

    pub(crate) fn today(&self) -> usize {
        self.home.day(self.now()).since(self.first_day) as usize
    }

    pub(crate) fn hour_of(&self, day: usize, hour: u32) -> Timestamp {
        self.home.start(self.first_day.ahead(day as u32), hour)
    }

    pub(crate) fn home_kw(&self) -> f64 {
        self.habits.points_an_hour / 100.0 * self.capacity_kwh
    }

    /// Sets the weather, and queues the day's polls, whims and troubles.
    fn begin_day(&mut self, day: usize) {
        let (celsius, mut world) = (self.driving[day].celsius, self.world());
        (world.cars[0].outside, world.cars[0].hidden) =
            (celsius, if celsius < 2.0 { 3 } else { 0 });
        let long_ago = world.now - TimeDelta::days(45);
        world.events.retain(|event| event.end > long_ago);
        drop(world);
        if day < DAYS_BEFORE {
            return;
        }
        if day == DAYS_BEFORE {
            self.enroll().expect("a first enrollment");
            self.judge.start_judging(day + 1, &self.machine_enrollment());
        }
        self.plan_whims(day);
        self.plan_troubles(day);
        if self.rng.happens(0.02) {
            self.book_odd_event(day + 3);
        }
        // Outside the evening a poll can only restore or confirm, so a few stand for them all.
        let evening = (0..4 * (24 - EVENING_HOUR)).map(|quarter| (EVENING_HOUR, 15 * quarter));
        for (hour, minutes) in
            [(6, 0), (12, 0), (15, 0), (17, 0), (23, 75)].into_iter().chain(evening)
        {
            self.at(self.hour_of(day, hour) + TimeDelta::minutes(minutes.into()), Self::poll);
        }
    }

    fn machine_enrollment(&self) -> serde_json::Value {
        let policy = self.machine.run(&self.shared, |sources, _| sources.store().policy());
        serde_json::from_slice::<serde_json::Value>(&policy.unwrap()).unwrap()["charge_automation"]
            .take()
    }

    fn poll(&mut self) {
        let (now, today) = (self.now(), self.today());
        self.judge.time_passes(today, &self.shared.lock().cars[0], now);
        if now < self.host_down_until {
            return;
        }
        self.trouble_this_poll();
        let (trouble, before) = (self.trouble_the_command(), self.world().cars[0].limit);
        let polled = self.machine.run(&self.shared, self.poll);

        let mut world = self.shared.lock();
        let (car, was_commanded) = (world.cars[0].clone(), !world.commands().is_empty());
        let (notice, is_delivered) = (world.notices.pop(), world.watcher == Watcher::Sends);
        (world.log, world.violations) = Default::default();
        drop(world);
        self.judge.polled(today, &car, now, now >= self.outbox_missing_until);
        if car.limit != before {
            self.judge.commanded(today, car.limit > before);
        }
        if was_commanded {
            self.command_was_sent(trouble);
        }
        self.read_mail(&polled.unwrap_or_else(|refused| *refused.report));
        match notice {
            Some(notice) if is_delivered => {
                self.judge.notice(today, &notice, &car, now);
                self.read(&notice);
            }
            Some(_) => self.judge.notice_was_lost(today),
            None => {}
        }
    }
}
