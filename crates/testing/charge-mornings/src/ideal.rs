//! The best that the contract allows. It knows what each booked trip will really take, which car
//! makes it and what the night will bring, and nothing of its own ever fails. But like the product
//! it raises only the default car, in the evening, for the next day, and never over somebody else's
//! limit; and it has one notice an evening, which the owner heeds no more often.

use std::collections::BTreeSet;

use crate::car::{Car, Deeds};
use crate::judge::Yardstick;
use crate::life::{DAYS_BEFORE, Life, Outing};
use crate::year::Tick;

pub(crate) struct Ideal<'a> {
    life: &'a Life,
    yardstick: Yardstick,
    /// The limit that it has left the default car with, and the day that this is for.
    raised: Option<(u32, usize)>,
    /// The latest day whose notice asked for something.
    asked_on: usize,
    /// The evenings with a raise, or before a morning that will be short.
    notices: BTreeSet<usize>,
    /// For each car, the latest day on which it was seen to need nothing more.
    settled_on: Vec<usize>,
}

impl<'a> Ideal<'a> {
    pub(crate) fn new(life: &'a Life, yardstick: Yardstick) -> Self {
        let settled_on = vec![0; life.cars.len()];
        Self { life, yardstick, raised: None, asked_on: 0, notices: BTreeSet::new(), settled_on }
    }

    pub(crate) fn notices(&self) -> u32 {
        self.notices.len() as u32
    }

    pub(crate) fn tick(&mut self, tick: Tick, cars: &mut [Car<'a>]) {
        self.restore(tick, &mut cars[0]);
        let is_judged = (DAYS_BEFORE..self.life.end_day - 1).contains(&tick.day);
        if !is_judged || !tick.is_from(self.yardstick.evening_hour) {
            return;
        }
        for (index, car) in cars.iter_mut().enumerate() {
            let is_booked = |outing: &&Outing| {
                outing.cancelled_at.is_none() && outing.booked_at.is_some_and(|at| at <= tick.now)
            };
            let outing = car.own.outings.get(&(tick.day + 1)).filter(is_booked);
            if let Some(outing) = outing.filter(|_| self.settled_on[index] != tick.day) {
                self.prepare(tick, index, car, outing);
            }
        }
    }

    fn restore(&mut self, tick: Tick, car: &mut Car<'a>) {
        let Some((limit, day)) = self.raised else { return };
        let has_left = tick.now > car.own.outings[&day].start();
        if car.limit == limit && has_left && car.at.is_home() && car.is_parked_for_the_night() {
            car.set_limit(self.life.habits.daily_limit);
        }
        // A limit that a Supercharger has lowered may come back.
        if car.limit != limit && car.supercharger_kw().is_none() {
            self.raised = None;
        }
    }

    fn prepare(&mut self, tick: Tick, index: usize, car: &mut Car<'a>, outing: &Outing) {
        let trip = self.yardstick.real(car.own, outing.trip());
        let leaves_with = |car: &Car<'a>| car.clone().leaves_with(tick.day, outing.start());
        if trip.stops(leaves_with(car)) == 0 {
            self.settled_on[index] = tick.day;
            return;
        }
        self.notices.insert(tick.day);

        // The contract allows tomorrow's driving with the allowances, and the trip may need less.
        let hidden = car.own.battery.hidden(self.life.weather.celsius(outing.start()));
        let allowed = self.yardstick.with_allowances(car.own, outing.legs.iter()).need();
        let target = ((allowed.min(trip.need()) + hidden).ceil() as u32).min(100);
        let expected = self.raised.map_or(self.life.habits.daily_limit, |(limit, _)| limit);
        if index == 0 && car.limit == expected && (target > car.limit || self.raised.is_some()) {
            car.set_limit(target.max(car.limit));
            self.raised = Some((car.limit, tick.day + 1));
        }

        let Some(delay) = self.life.heeds_after[tick.day].filter(|_| self.asked_on != tick.day)
        else {
            return;
        };
        let mut asked = car.clone();
        asked.promise(
            tick.now + delay,
            Deeds { plugs_in: true, starts_charging: true, sets_limit: Some(target) },
        );
        if leaves_with(&asked) > leaves_with(car) + 0.01 {
            (*car, self.asked_on) = (asked, tick.day);
        }
    }
}
