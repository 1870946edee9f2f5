//! A household's life, drawn in advance so that every way of looking after its cars meets the same.

mod blocks;
mod driving;
mod habits;
mod outings;
mod whims;

use std::collections::BTreeMap;

use charge_sim::Spot;
use charge_types::{Day, HomeZone, Timestamp};
use chrono::{NaiveDate, TimeDelta};
use fastrand::Rng;

use crate::chance::Chance;
use crate::physics::{Battery, Charger, Weather};
pub(crate) use blocks::CalendarChange;
use driving::DrivingDay;
pub use driving::Logs;
pub(crate) use habits::{Habits, Schedule};
pub(crate) use whims::Whim;

const ZONES: [&str; 4] = ["America/Chicago", "Europe/Berlin", "Australia/Sydney", "Asia/Kathmandu"];
/// The cars are driven for this long before the operator enrolls, which is enough for a draft to
/// propose allowances of its own.
pub(crate) const DAYS_BEFORE: usize = 120;
/// The last outing may begin on the last day.
const LONGEST_OUTING: usize = 22;

/// One drive that a car makes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// It starts then, unless charging on an earlier leg has made the car late.
    pub(crate) start: Timestamp,
    pub(crate) end: Timestamp,
    pub(crate) from: Spot,
    pub(crate) to: Spot,
    pub(crate) kwh: f64,
    pub(crate) part: Part,
    /// The charger at its end.
    pub(crate) charger: Option<Charger>,
    /// How soon the owner plugs in there unasked, if at all.
    pub(crate) plugs_in_after: Option<TimeDelta>,
    /// What a Supercharger on the way would do to the limit.
    pub(crate) supercharger: Supercharger,
}

impl Leg {
    pub(crate) fn km(&self) -> f64 {
        (self.to.km - self.from.km).abs()
    }
}

/// What a leg is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    /// It begins the outing of this day.
    Outing(usize),
    /// It begins an errand, which nobody planned.
    Errand,
    /// It follows on from the leg before.
    Later,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Supercharger {
    LeavesTheLimit,
    /// It is busy, and sets 80% until the car leaves.
    LowersItMeanwhile,
    /// The same, and the limit stays there.
    LeavesItChanged,
}

/// One car's driving on one day.
#[derive(Clone, Debug)]
pub(crate) struct Outing {
    pub(crate) legs: Vec<Leg>,
    /// The later days' legs up to home, unless it ends the day where it began it or at home.
    pub(crate) way_home: Vec<Leg>,
    /// When its blocks appear, if it has any.
    pub(crate) booked_at: Option<Timestamp>,
    /// Whether one of them is missing, or names the wrong place.
    pub(crate) has_faulty_blocks: bool,
    /// When it is called off. It is then never driven.
    pub(crate) cancelled_at: Option<Timestamp>,
}

impl Outing {
    pub(crate) fn start(&self) -> Timestamp {
        self.legs[0].start
    }

    /// Every leg until the car is back.
    pub(crate) fn trip(&self) -> impl Iterator<Item = &Leg> + Clone {
        self.legs.iter().chain(&self.way_home)
    }
}

pub(crate) struct CarLife {
    pub(crate) battery: Battery,
    /// In the order in which they are driven.
    pub(crate) legs: Vec<Leg>,
    /// By day.
    pub(crate) outings: BTreeMap<usize, Outing>,
    /// In time order.
    pub(crate) whims: Vec<(Timestamp, Whim)>,
}

pub(crate) struct Life {
    pub(crate) seed: u64,
    pub(crate) habits: Habits,
    pub(crate) home: HomeZone,
    /// The day after the last.
    pub(crate) end_day: usize,
    pub(crate) weather: Weather,
    /// The first is the enrollment's default car.
    pub(crate) cars: Vec<CarLife>,
    /// In time order.
    pub(crate) calendar: Vec<(Timestamp, CalendarChange)>,
    /// For each day, how long the owner would take to do what its notice asks, if at all.
    pub(crate) heeds_after: Vec<Option<TimeDelta>>,
    first_day: Day,
}

/// A life while it is being drawn.
struct Author {
    life: Life,
    rng: Rng,
    driving: Vec<DrivingDay>,
}

impl Life {
    /// The life of a seed, with that many days after its enrollment.
    pub(crate) fn draw(seed: u64, days: usize, logs: &Logs) -> Self {
        // The first draws from neighbouring seeds are alike, and those of their forks are not.
        let (mut rng, end_day) = (Rng::with_seed(seed).fork(), DAYS_BEFORE + 1 + days);
        let (habits, driving) =
            (Habits::draw(&mut rng), logs.days(end_day + LONGEST_OUTING, &mut rng));
        let home = HomeZone::parse(rng.pick(&ZONES)).unwrap();
        let first_day = Day(NaiveDate::from_ymd_opt(2027, 1, 1).unwrap()).ahead(rng.u32(..365));
        let car = |_| {
            let range_km = rng.between(300.0..520.0);
            let battery = Battery::draw(driving::mean_kwh_per_km(&driving) * range_km, &mut rng);
            CarLife { battery, legs: Vec::new(), outings: BTreeMap::new(), whims: Vec::new() }
        };
        let cars = (0..=usize::from(habits.has_second_car)).map(car).collect();
        let heeds = |_| rng.happens(habits.heeds_notices).then(|| rng.minutes(5..90));
        let heeds_after = (0..end_day).map(heeds).collect();
        let means = driving.iter().map(|day| day.celsius).collect();
        let weather = Weather { from: home.start(first_day, 0), means };
        let calendar = Vec::new();
        let life =
            Self { seed, habits, home, end_day, weather, cars, calendar, heeds_after, first_day };
        Author { life, rng, driving }.write()
    }

    pub(crate) fn date(&self, day: usize) -> Day {
        self.first_day.ahead(day as u32)
    }

    pub(crate) fn hour_of(&self, day: usize, hour: u32) -> Timestamp {
        self.home.start(self.date(day), hour)
    }
}

impl Author {
    fn write(mut self) -> Life {
        let mut free_from = 3;
        for day in 3..self.life.end_day {
            if day >= free_from {
                free_from = day + self.plan_outing(day);
                // While the owner travels, the engine starts no block from home.
                if free_from == day + 1 {
                    self.plan_errand(day);
                    self.plan_second_cars_day(day);
                }
            }
            self.plan_whims(day);
            if self.rng.happens(0.02) {
                self.book_odd_event(day);
            }
        }
        self.life.calendar.sort_by_key(|(at, _)| *at);
        self.life.cars.iter_mut().for_each(|car| car.whims.sort_by_key(|(at, _)| *at));
        self.life
    }
}
