//! One household's year, lived a quarter of an hour at a time, under each strategy.

use charge_survey::Sources;
use charge_types::Timestamp;
use charge_workflow::{Effects, RefusedPoll, Report};
use chrono::TimeDelta;

use crate::car::{Car, Departure, Fact};
use crate::ideal::Ideal;
use crate::judge::Yardstick;
use crate::life::{DAYS_BEFORE, Life, Logs};
use crate::product::Product;
use crate::score::{Mornings, Score, Strategy};

/// The poll under test: [`charge_workflow::poll`], or a wrapper that sabotages it.
pub type Poll<'a> = &'a (dyn Fn(&Sources<'_>, &Effects<'_>) -> Result<Report, RefusedPoll> + Sync);

pub(crate) const QUARTER: TimeDelta = TimeDelta::minutes(15);

/// What kind of households to try.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// How many mornings of each one are judged.
    pub days: usize,
    /// The real driving that their days follow, if any.
    pub logs: &'a Logs,
    /// What their cron runs.
    pub poll: Poll<'a>,
    /// Whether an evening's polls all run, even those that meet nothing new.
    pub runs_every_poll: bool,
}

/// A time at which cron could run a poll.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    pub(crate) now: Timestamp,
    pub(crate) day: usize,
    /// The quarters of an hour from now until midnight.
    pub(crate) quarters_left: i64,
}

impl Tick {
    pub(crate) fn is_from(self, hour: u32) -> bool {
        self.quarters_left <= 4 * (24 - i64::from(hour))
    }

    pub(crate) fn is_at(self, hour: u32) -> bool {
        self.quarters_left == 4 * (24 - i64::from(hour))
    }
}

/// Takes the household of a seed through its days.
pub fn simulate_household(seed: u64, trial: Trial<'_>) -> Score {
    let life = Life::draw(seed, trial.days, trial.logs);
    let daily = life.habits.daily_limit;
    let mut product = Product::new(&life, trial);
    let departures = live(&life, daily, |tick, cars| product.tick(tick, cars));
    let (mut score, yardstick) = product.finish();
    score.days = trial.days as u32;

    let mut ideal = Ideal::new(&life, yardstick);
    for (strategy, departures) in [
        (Strategy::Product, departures),
        (Strategy::None, live(&life, daily, |_, _| {})),
        (Strategy::AlwaysFull, live(&life, 100, |_, _| {})),
        (Strategy::Ideal, live(&life, daily, |tick, cars| ideal.tick(tick, cars))),
    ] {
        count(&life, yardstick, &departures, score.of(strategy));
    }
    score.of(Strategy::Ideal).notices = ideal.notices();
    score
}

/// Lives a life with `look_after` at each tick. It returns each car's judged departures.
fn live<'a>(
    life: &'a Life,
    usual_limit: u32,
    mut look_after: impl FnMut(Tick, &mut [Car<'a>]),
) -> Vec<(usize, Departure)> {
    let mut cars: Vec<_> = life.cars.iter().map(|own| Car::new(life, own, usual_limit)).collect();
    let (mut now, mut departures) = (life.hour_of(0, 0), Vec::new());
    for day in 0..life.end_day {
        for quarters_left in (1..=(life.hour_of(day + 1, 0) - now).num_minutes() / 15).rev() {
            look_after(Tick { now, day, quarters_left }, &mut cars);
            now += QUARTER;
            for (index, car) in cars.iter_mut().enumerate() {
                car.facts.clear();
                car.advance(now);
                departures.extend(car.facts.iter().filter_map(|fact| match fact {
                    Fact::Departed(it) if it.day > DAYS_BEFORE => Some((index, *it)),
                    _ => None,
                }));
            }
        }
    }
    departures
}

fn count(
    life: &Life,
    yardstick: Yardstick,
    departures: &[(usize, Departure)],
    mornings: &mut Mornings,
) {
    for (car, departure) in departures {
        let own = &life.cars[*car];
        let outing = &own.outings[&departure.day];
        let trip = yardstick.real(own, outing.trip());
        let hidden = own.battery.hidden(life.weather.celsius(outing.start()));
        let is_hard = trip.stops(f64::from(life.habits.daily_limit) - hidden) > 0;
        mornings.departures += 1;
        mornings.nearly_full += u32::from(departure.level.round() >= 95.0);
        mornings.hard += u32::from(is_hard);
        mornings.hard_and_ready += u32::from(is_hard && trip.stops(departure.usable) == 0);
    }
}
