//! One generated household, from its enrollment until its last trip is long over.

use std::fmt;
use std::time::Duration;

use charge_sim::{Car, Plug, Presence, World};
use charge_types::{HomeZone, Timestamp};
use chrono::{NaiveDate, TimeDelta, Timelike};
use fastrand::Rng;
use serde_json::json;

use crate::failures::pick;
use crate::rig::{Rig, check};
use crate::{Poll, Tally, Violation, trips, troubles};

/// Each zone with a day on which its clocks change, some of them at midnight or by half an hour.
const HOMES: [(&str, &str); 8] = [
    ("America/Chicago", "2027-03-14"),
    ("America/Chicago", "2027-11-07"),
    ("Europe/Berlin", "2027-03-28"),
    ("Europe/Berlin", "2027-10-31"),
    ("America/Santiago", "2027-09-05"),
    ("America/Santiago", "2027-04-04"),
    ("Australia/Lord_Howe", "2027-10-03"),
    ("Asia/Kathmandu", "2028-02-29"),
];
/// How long trips are booked and faults strike.
const BUSY: TimeDelta = TimeDelta::days(14);
/// The number that gives the unmapped car its VIN and its name.
pub const SPARE_CAR: usize = 8;
const TRACE_LINES: usize = 120;

/// Whether anything goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faults {
    /// Calendars change, clocks go to and from summer time and owners plug in late. That is all.
    Off,
    /// Everything fails, owners edit limits, and operators withdraw and re-enroll.
    On,
}

/// A broken guarantee, with the way to see it again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The household's seed.
    pub seed: u64,
    /// What broke.
    pub violation: Violation,
    /// Everything that led to it.
    pub trace: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = if f.alternate() { self.trace.len() } else { TRACE_LINES };
        for line in &self.trace[self.trace.len().saturating_sub(shown)..] {
            writeln!(f, "{line}")?;
        }
        write!(f, "seed {} broke {}", self.seed, self.violation)
    }
}

/// Takes the household of a seed through its days, with `poll` on its cron.
pub fn live(seed: u64, faults: Faults, poll: Poll<'_>) -> Result<Tally, Failure> {
    Household::new(seed, faults).live(poll).map_err(|violation| {
        // Tracing is slow, so only a failure is lived again with it.
        let mut again = Household::new(seed, faults);
        again.rig.machine().trace = Some(Vec::new());
        assert_eq!(again.live(poll).err().as_ref(), Some(&violation), "seed {seed} must replay");
        let trace = again.rig.machine().trace.take().unwrap_or_default();
        Failure { seed, violation, trace }
    })
}

struct Household {
    rig: Rig,
    rng: Rng,
    faults: Faults,
    /// The cars that the enrollment names. A spare one may come after them.
    named_cars: usize,
    daily_limit: u32,
    evening_hour: u32,
    /// The chance of a new fault before a poll; it is higher when a command is due.
    fault_rate: f64,
    busy_until: Timestamp,
}

impl Household {
    fn new(seed: u64, faults: Faults) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (zone, change) = pick(&mut rng, &HOMES);
        let home = HomeZone::parse(zone).unwrap();
        let first_day = change.parse::<NaiveDate>().unwrap() - TimeDelta::days(rng.i64(1..12));
        let now = home.instant(first_day.and_hms_opt(12, 0, rng.u32(..60)).unwrap()).unwrap();
        let (daily_limit, evening_hour) = (rng.u32(10..=17) * 5, rng.u32(18..=22));
        let mut cars: Vec<_> = (0..rng.usize(1..=3))
            .map(|index| {
                let mut car = Car::new(index, now);
                (car.limit, car.level) = (daily_limit, rng.u32(30..=daily_limit).into());
                car.capacity_kwh = rng.u32(55..=100).into();
                car.start_up_km = 2.0;
                car.hidden = pick(&mut rng, &[0, 0, 3]);
                car.power_kw = pick(&mut rng, &[3.0, 7.0, 11.0]);
                car.plugs_in_at_home = rng.bool();
                // A short history measures as well as a month's, and is much quicker to serve.
                car.forget_drives();
                car.log_drive(now - TimeDelta::days(1), 100.0, 100.0 * car.kwh_per_km);
                car
            })
            .collect();

        let mut enrollment = charge_sim::enrollment(zone);
        enrollment["evening_hour"] = json!(evening_hour);
        enrollment["reserve_percent"] = json!(rng.u32(5..=20));
        enrollment["daily_limit_percent"] = json!(rng.bool().then_some(daily_limit));
        for (index, car) in cars.iter().enumerate().skip(1) {
            let selector = if rng.bool() { &car.vin } else { &car.name };
            enrollment["person_vehicles"][format!("driver {index}")] = json!(selector);
        }
        let named_cars = cars.len();
        if rng.bool() {
            let km = pick(&mut rng, &[0.0, trips::COTTAGE_KM]);
            cars.push(spare_car(km, daily_limit, now));
        }
        let rig = Rig::new(now, home, enrollment);
        {
            let mut world = rig.world.lock();
            (world.cars, world.page_size) = (cars, pick(&mut rng, &[2, 250, 250]));
            world.latency = Duration::from_millis(rng.u64(..300));
        }
        let fault_rate = pick(&mut rng, &[0.02, 0.1, 0.3]);
        Self {
            rig,
            rng,
            faults,
            named_cars,
            daily_limit,
            evening_hour,
            fault_rate,
            busy_until: now + BUSY,
        }
    }

    fn live(&mut self, poll: Poll<'_>) -> Result<Tally, Violation> {
        let mut slot = self.rig.world.lock().now;
        while slot < self.last_day_ends() {
            let hour = self.rig.world.lock().home.local(slot).hour();
            // Days are polled thinly and evenings unevenly, so that few polls repeat the last.
            let minutes: &[i64] = match hour {
                _ if hour >= self.evening_hour => &[15, 30, 45],
                _ if hour + 3 >= self.evening_hour => &[60],
                _ => &[60, 120, 180],
            };
            let step = TimeDelta::minutes(pick(&mut self.rng, minutes));
            slot += step;
            self.pass_time_until(slot, step.as_seconds_f64() / 86_400.0);
            if self.faults == Faults::On {
                self.make_trouble(slot < self.busy_until)?;
            }
            self.rig.poll(poll)?;
        }
        let checker = &mut self.rig.machine().witness;
        checker.finish();
        checker.violation.clone().map_or(Ok(checker.tally.clone()), Err)
    }

    /// Late enough for the reminder on the evening after the last trip.
    fn last_day_ends(&self) -> Timestamp {
        let world = self.rig.world.lock();
        let live = world.events.iter().filter(|event| event.presence != Presence::Cancelled);
        live.map(|event| event.end).fold(self.busy_until, Timestamp::max) + TimeDelta::hours(40)
    }

    /// Lets the household live until `slot`, which is `days` on.
    fn pass_time_until(&mut self, slot: Timestamp, days: f64) {
        let (mut world, rng) = (self.rig.world.lock(), &mut self.rng);
        let wait = (slot - world.now).to_std().unwrap_or_default();
        world.advance(wait);
        let mut news = Vec::new();
        for car in 0..self.named_cars {
            use_car(&mut world, car, days, rng);
            if slot < self.busy_until && rng.f64() < 1.5 * days {
                news.extend(trips::book(&mut world, car, rng));
            }
        }
        let spare = world.cars.get(self.named_cars);
        if spare.is_some_and(|car| !car.at.is_home()) && slot < self.busy_until && rng.f64() < days
        {
            news.extend(trips::book_from_cottage(&mut world, rng));
        }
        // Plans change most in the evening, where the polls are densest.
        if slot < self.busy_until && rng.u32(..12) == 0 {
            news.extend(trips::change(&mut world, rng));
        }
        if slot < self.busy_until && rng.f64() < 0.1 * days {
            news.push(trips::book_rental(&mut world));
        }
        for line in news {
            self.rig.machine().note(format_args!("-- calendar: {line}"));
        }
    }

    fn make_trouble(&mut self, is_busy: bool) -> Result<(), Violation> {
        let (mut machine, mut world, rng) =
            (self.rig.machine(), self.rig.world.lock(), &mut self.rng);
        if !is_busy || rng.u32(..3) > 0 {
            troubles::repair(&mut machine, &mut world);
        }
        if !is_busy {
            return Ok(());
        }
        let is_critical =
            check(&mut machine, &world, |checker, scene| checker.expects_command(scene));
        while rng.f64() < self.fault_rate * if is_critical { 2.5 } else { 1.0 } {
            troubles::strike(&mut machine, &mut world, rng);
        }
        let (car, now) = (rng.usize(..world.cars.len()), world.now);
        let other = rng.u32(10..=20) * 5;
        let limit = pick(rng, &[self.daily_limit, other]);
        match rng.u32(..1_000) {
            0..4 => {
                machine.note(format_args!("-- the owner sets car {car} to {limit}%"));
                world.cars[car].set_limit(limit, now);
            }
            4 | 5 => {
                drop((machine, world));
                return self.rig.set_limit(car, limit);
            }
            6 | 7 => {
                machine.note(format_args!("-- a new epoch, with no care for the cars"));
                machine.host.begin_epoch();
            }
            8..60 if machine.witness.has_lasting_hold() => {
                machine.note(format_args!("-- the operator resets the limits and re-enrolls"));
                for car in world.cars.iter_mut().filter(|car| car.limit != self.daily_limit) {
                    car.set_limit(self.daily_limit, now);
                }
                machine.host.begin_epoch();
            }
            _ => {}
        }
        Ok(())
    }
}

/// A car that the enrollment does not name. It stands plugged in where legs begin, at home or at
/// the cottage, so a product that took those legs for its own would raise it.
fn spare_car(km: f64, limit: u32, now: Timestamp) -> Car {
    let mut car = Car::new(SPARE_CAR, now);
    (car.at.km, car.limit, car.level, car.capacity_kwh) = (km, limit, 40.0, 55.0);
    car
}

/// Errands and the cable, for a car that is parked at home.
fn use_car(world: &mut World, car: usize, days: f64, rng: &mut Rng) {
    let (now, car) = (world.now, &mut world.cars[car]);
    if car.moving || !car.at.is_home() {
        return;
    }
    if rng.f64() < days {
        (car.level, car.busy_at) = ((car.level - 15.0 * rng.f64()).max(5.0), now);
        car.plug = pick(rng, &[Plug::In, Plug::Out, Plug::Scheduled, Plug::Stopped, Plug::NoPower]);
    } else if car.plug != Plug::In && rng.u32(..6) == 0 {
        (car.plug, car.busy_at) = (Plug::In, now);
    }
}
