//! What the owner does: drives, plugs in or forgets to, reads notices, and moves the slider.

use charge_sim::{Drive, Plug, Said, said_about};
use chrono::{TimeDelta, Timelike};

use crate::chance::Chance;
use crate::habits::Schedule;
use crate::judge::Outing;
use crate::year::Year;

/// What an unplugged car loses in a day. Its last snapshot does not show that.
const DRAIN_POINTS_A_DAY: f64 = 0.7;
const HOTEL_KW: f64 = 7.0;

impl Year<'_> {
    /// The judge sees the car as it leaves.
    pub(crate) fn set_out(&mut self, day: usize, outing: Outing) {
        if let Some(first) = outing.drives.first() {
            let drives = outing.drives.clone();
            let is_all_shown = outing.is_all_shown();
            self.at(first.start - TimeDelta::seconds(1), move |year| {
                let mut world = year.shared.lock();
                let (now, car) = (world.now, &mut world.cars[0]);
                if car.plug == Plug::Out {
                    car.level -= DRAIN_POINTS_A_DAY * (now - car.busy_at).num_days() as f64;
                }
                year.judge.morning(day, car, now);
                drop(world);
                if !is_all_shown {
                    year.judge.surprise(drives[drives.len() - 1].end);
                }
                year.drive(drives);
            });
        }
        self.judge.expect(day, outing);
    }

    pub(crate) fn drive(&mut self, drives: Vec<Drive>) {
        let last = drives[drives.len() - 1];
        self.away_until = last.end;
        self.judge.driven(&drives, self.today());
        self.world().drives = drives;
        let chance = if last.to.is_home() { self.habits.plugs_in } else { 0.3 };
        if self.rng.happens(chance) {
            // Most plug in as they get out, and some only at bedtime.
            let is_prompt = self.rng.happens(0.9);
            let at = last.end + self.rng.minutes(if is_prompt { 1..6 } else { 30..300 });
            if is_prompt {
                self.judge.will_plug_in(at);
            }
            self.at(at, Self::plug_in);
        }
    }

    fn is_parked_for_the_night(&self) -> bool {
        self.now() >= self.away_until
    }

    fn plug_in(&mut self) {
        if !self.is_parked_for_the_night() || self.world().cars[0].plug != Plug::Out {
            return;
        }
        let (is_home, home_kw) = (self.world().cars[0].at.is_home(), self.home_kw());
        let mut world = self.world();
        let (now, hour_now) = (world.now, world.home.local(world.now).hour());
        let (plug, hour) = match self.habits.schedule {
            Schedule::Reported(hour) if is_home && hour_now >= 6 => (Plug::Scheduled, Some(hour)),
            Schedule::Hidden(hour) if is_home && hour_now >= 6 => (Plug::Stopped, Some(hour)),
            _ => (Plug::In, None),
        };
        let charges_from = hour.map(|hour| world.at(i64::from(hour < 6), &format!("{hour:02}:00")));
        let car = &mut world.cars[0];
        (car.plug, car.charges_from, car.busy_at) = (plug, charges_from, now);
        car.power_kw = if is_home { home_kw } else { HOTEL_KW };
    }

    fn start_charging(&mut self) {
        let mut world = self.world();
        let (now, car) = (world.now, &mut world.cars[0]);
        if car.plug != Plug::Out {
            (car.plug, car.charges_from, car.busy_at) = (Plug::In, None, now);
        }
    }

    /// Somebody other than the automation sets the limit.
    pub(crate) fn move_slider(&mut self, percent: u32) {
        let now = self.now();
        if self.world().cars[0].limit != percent {
            self.world().cars[0].set_limit(percent, now);
            self.judge.limit_was_changed(now);
        }
    }

    pub(crate) fn read(&mut self, notice: &str) {
        let said = said_about("Belka", notice);
        if !self.rng.happens(self.habits.heeds_notices) {
            return;
        }
        let at = self.now() + self.rng.minutes(5..90);
        for line in said {
            match line {
                Said::PlugIn => {
                    let at = at.max(self.away_until + TimeDelta::minutes(2));
                    self.at(at, |year| {
                        year.plug_in();
                        year.start_charging();
                    });
                }
                Said::NoPower | Said::StartCharging => self.at(at, Self::start_charging),
                Said::SetLimit | Said::CheckLimit => self.at(at, |year| {
                    if year.world().cars[0].limit <= year.habits.daily_limit {
                        year.move_slider(100);
                    }
                }),
                Said::StillRaised => self.at(at, |year| year.move_slider(year.habits.daily_limit)),
                // Opening the app wakes the car.
                Said::Unplanned => self.at(at, |year| {
                    let now = year.now();
                    year.world().cars[0].busy_at = now;
                }),
                _ => {}
            }
        }
    }

    /// The day's small events, at any time from noon on.
    pub(crate) fn plan_whims(&mut self, day: usize) {
        let at = self.hour_of(day, 12) + self.rng.minutes(0..16 * 60);
        if self.rng.happens(self.habits.slider_moves / 365.0) {
            let (percent, for_how_long) =
                (self.rng.pick(&[50, 95, 100, 100]), self.rng.minutes(60..4000));
            self.at(at, move |year| year.move_slider(percent));
            self.at(at + for_how_long, |year| year.move_slider(year.habits.daily_limit));
        }
        if self.rng.happens(0.02) {
            let plug = self.rng.pick(&[Plug::NoPower, Plug::Stopped, Plug::Scheduled]);
            self.at(at, move |year| year.cut_supply(plug));
        }
        if self.rng.happens(0.1) {
            let at = self.hour_of(day, 18) + self.rng.minutes(0..180);
            self.at(at, move |year| {
                let is_home = year.world().cars[0].at.is_home();
                if is_home && year.is_parked_for_the_night() && year.judge.has_left_on(day) {
                    year.run_an_errand(day);
                }
            });
        }
    }

    /// A fuse blows, or somebody taps Stop or moves the schedule to when the sun is up.
    fn cut_supply(&mut self, plug: Plug) {
        let mut world = self.shared.lock();
        let ten_o_clock =
            [0, 1].map(|days| world.at(days, "10:00")).into_iter().find(|at| *at > world.now);
        let (now, car) = (world.now, &mut world.cars[0]);
        if car.plug != Plug::Out {
            (car.plug, car.busy_at) = (plug, now);
            car.charges_from = ten_o_clock.filter(|_| plug == Plug::Scheduled);
            self.judge.surprise(now);
        }
    }
}
