//! The product at work in a household: its cron, its operator, and the owner who reads its notices.

mod cadence;
mod operator;
mod owner;
mod tessie;
mod troubles;

use charge_sim::memory::{MemoryHost, NOTICE, Rig};
use charge_sim::{Unaudited, Watcher, World};
use chrono::TimeDelta;
use fastrand::Rng;

use crate::car::{Car, Fact};
use crate::judge::{Judge, Yardstick};
use crate::life::{DAYS_BEFORE, Life, Schedule};
use crate::score::Score;
use crate::year::{Poll, Tick, Trial};
use cadence::Circumstances;
use operator::Operator;
use troubles::{PollTrouble, Troubles};

/// No poll asks about an older block.
const BLOCKS_LAST: TimeDelta = TimeDelta::days(45);

pub(crate) struct Product<'a> {
    life: &'a Life,
    poll: Poll<'a>,
    rig: Rig<()>,
    judge: Judge<'a>,
    /// For what befalls only the product, so that the household's life does not depend on it.
    rng: Rng,
    operator: Operator,
    troubles: Troubles,
    calendar_changes_made: usize,
    runs_every_poll: bool,
    /// What the latest poll met, if it left nothing for the next to do.
    settled: Option<Circumstances>,
}

impl<'a> Product<'a> {
    pub(crate) fn new(life: &'a Life, trial: Trial<'a>) -> Self {
        let mut world = World::new(life.hour_of(0, 0), life.home, Box::new(Unaudited));
        world.cars = tessie::account(life);
        Self {
            life,
            poll: trial.poll,
            rig: Rig::new(world, MemoryHost::new(life.home), ()),
            judge: Judge::new(life),
            rng: Rng::with_seed(!life.seed).fork(),
            operator: Operator::default(),
            troubles: Troubles::default(),
            calendar_changes_made: 0,
            runs_every_poll: trial.runs_every_poll,
            settled: None,
        }
    }

    pub(crate) fn finish(mut self) -> (Score, Yardstick) {
        if matches!(self.life.habits.schedule, Schedule::Hidden(..)) {
            self.judge.score.hidden_schedule_days = (self.life.end_day - DAYS_BEFORE - 1) as u32;
        }
        (self.judge.score, self.judge.yardstick)
    }

    pub(crate) fn tick(&mut self, tick: Tick, cars: &mut [Car<'a>]) {
        self.take_in_facts(tick, cars);
        if tick.day < DAYS_BEFORE || (tick.day == DAYS_BEFORE && !tick.is_from(12)) {
            return;
        }
        if tick.is_at(12) {
            self.forget_the_past(tick);
        }
        self.do_operators_work(tick, cars);
        self.start_troubles(tick.now);
        self.judge.time_passes(tick, &cars[0]);
        if self.is_poll_due(tick, &cars[0]) {
            let trouble = self.draw_trouble();
            if self.may_skip_poll(tick, cars) && trouble.lets_polls_be_skipped() {
                self.judge.evening(tick.day).last_poll = Some(tick.now);
            } else {
                self.run_poll(tick, trouble, cars);
            }
        }
    }

    fn take_in_facts(&mut self, tick: Tick, cars: &[Car<'a>]) {
        for (index, car) in cars.iter().enumerate() {
            for fact in &car.facts {
                match *fact {
                    Fact::Departed(it) if it.day > DAYS_BEFORE => self.judge.morning(index, it),
                    Fact::LimitChanged if index == 0 => self.judge.cause_to_stop(tick.now),
                    Fact::Drove(drive) => self.rig.world.lock().cars[index].log(drive),
                    Fact::Charged(charge) => {
                        self.rig.world.lock().cars[index]
                            .charges
                            .get_or_insert_default()
                            .push(charge);
                    }
                    Fact::Departed(_) | Fact::LimitChanged => {}
                }
            }
        }
    }

    /// No decision rests on old blocks or on past days' notices, and every poll would read them.
    fn forget_the_past(&mut self, tick: Tick) {
        self.rig.world.lock().events.retain(|event| event.end > tick.now - BLOCKS_LAST);
        self.rig.machine().disk.forget(|name| name.starts_with(NOTICE));
    }

    /// Brings the providers up to the present.
    fn update_world(&mut self, tick: Tick, cars: &[Car<'a>]) {
        let mut world = self.rig.world.lock();
        let passed = (tick.now - world.now).to_std().unwrap_or_default();
        (world.now, world.monotonic) = (tick.now, world.monotonic + passed);
        let changes = self.life.calendar[self.calendar_changes_made..].iter();
        for (_, change) in changes.take_while(|(at, _)| *at <= tick.now) {
            change.apply(&mut world);
            self.calendar_changes_made += 1;
        }
        world.cars.iter_mut().zip(cars).for_each(|(shown, car)| tessie::show(car, shown));
        drop(world);
        self.apply_lasting_troubles();
    }

    fn run_poll(&mut self, tick: Tick, trouble: PollTrouble, cars: &mut [Car<'a>]) {
        self.update_world(tick, cars);
        let was_untroubled = trouble.lets_polls_be_skipped() && !self.troubles.are_any(tick.now);
        let trouble = self.apply_trouble(trouble);
        let polled = self.rig.run(self.poll);
        let report = polled.map(|polled| polled.unwrap_or_else(|refused| *refused.report));

        let (machine, mut world) = (self.rig.machine(), self.rig.world.lock());
        let (has_outbox, is_delivered) =
            (machine.host.has_outbox, machine.host.watcher == Watcher::Sends);
        let (notice, was_commanded) = (world.notices.pop(), !world.commands().is_empty());
        self.judge.score.polls += u32::from(!world.log.is_empty());
        (world.log, world.violations) = Default::default();
        let was_raised = world.cars[0].limit > cars[0].limit;
        for (shown, car) in
            world.cars.iter().zip(&mut *cars).filter(|(shown, car)| shown.limit != car.limit)
        {
            car.set_limit(shown.limit);
        }
        let name = world.cars[0].name.clone();
        drop((machine, world));

        let is_calm = !was_commanded && report.as_ref().is_some_and(cadence::is_calm);
        self.settled = (is_calm && was_untroubled).then(|| self.circumstances(tick, cars));
        if was_commanded {
            self.command_was_sent(trouble, tick.now);
        }
        let item = report.iter().flat_map(|report| &report.items).find(|item| item.vehicle == name);
        if let Some(item) = item {
            self.read_mail(item.code, tick.now);
        }
        let is_evening = tick.is_from(self.judge.yardstick.evening_hour);
        let evening = self.judge.evening(tick.day);
        if is_evening && has_outbox {
            evening.last_poll = Some(tick.now);
            evening.planned_percent =
                item.and_then(|item| item.round_trip_percent).or(evening.planned_percent);
        }
        evening.was_notice_lost |= notice.is_some() && !is_delivered;
        let is_first_raise = was_raised && !std::mem::replace(&mut evening.was_raised, true);
        self.judge.score.raises += u32::from(is_first_raise);
        if let Some(notice) = notice.filter(|_| is_delivered) {
            self.read_notice(tick, &notice, cars);
        }
    }
}
