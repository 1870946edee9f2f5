//! The verdict on a notice, as the owner reads it.

use charge_sim::{Car, Plug, Said, said_about};
use charge_types::Timestamp;
use chrono::{TimeDelta, Timelike};

use super::{Judge, Notice};
use crate::score::Alarm;

const NEXT_POLL: TimeDelta = TimeDelta::minutes(15);

impl Judge {
    pub(crate) fn notice(&mut self, day: usize, text: &str, car: &Car, now: Timestamp) {
        let said = said_about(&car.name, text);
        let alarms = said.iter().filter_map(|line| self.alarm(*line, day, car, now));
        // One line that matters makes the notice worth reading.
        let alarm = alarms.min();
        self.score.notices += 1;
        if let Some(alarm) = alarm {
            *self.score.alarms.entry(alarm).or_default() += 1;
        }
        let was_false = alarm == Some(Alarm::False);
        if was_false {
            let (level, most) = (car.level, self.prudent_need(day + 1, now));
            let news = text.split_once("\n\n").unwrap_or_default().1.replace('\n', " ");
            self.record_finding(
                now,
                format_args!("a false alarm at {level:.0}%, needing at most {most:.0}%: {news}"),
            );
        }
        self.evenings.entry(day).or_default().notice = Some(Notice { at: now, said, was_false });
    }

    /// `None` for a line that asks nothing of the owner.
    fn alarm(&self, line: Said, day: usize, car: &Car, now: Timestamp) -> Option<Alarm> {
        let tomorrow = self.outings.get(&(day + 1));
        let driven = tomorrow.filter(|outing| !outing.drives.is_empty());
        let true_need = driven.map_or(0.0, |outing| self.yardstick.need(outing.kwh()));
        let prudent_need = self.prudent_need(day + 1, now);
        // How much a line matters when, left alone, the car will set out with this charge.
        let leaving_with = |charge: f64| match charge {
            _ if charge < true_need && true_need > 0.0 => Alarm::Needed,
            _ if charge < prudent_need && prudent_need > 0.0 => Alarm::Cautious,
            _ => Alarm::False,
        };
        let if_true = |is_true: bool, alarm: Alarm| if is_true { alarm } else { Alarm::False };
        let on_hand = self.charge_on_hand(day, car, now);
        let at_limit = on_hand.max(f64::from(car.limit - car.hidden));
        let departure =
            tomorrow.and_then(|outing| outing.drives.first()).map_or(now, |drive| drive.start);
        let charged_from =
            |start: Timestamp| car.level_after(departure - start) - f64::from(car.hidden);
        let outage_ends_tonight = self.outage.end > now
            && self.home.day(self.outage.end + NEXT_POLL) == self.home.day(now);

        Some(match line {
            Said::Raised | Said::SecondDriver | Said::NotOurs | Said::PlugInTonight => return None,
            Said::PlugIn => {
                let is_about_to = (now..now + NEXT_POLL).contains(&self.plugs_in_at);
                let is_early = self.home.local(now).hour() < 22;
                if_true(car.plug == Plug::Out && !(is_about_to && is_early), leaving_with(on_hand))
            }
            Said::NoPower => if_true(car.plug == Plug::NoPower, leaving_with(on_hand)),
            Said::StartCharging => match (car.plug, car.charges_from.map(charged_from)) {
                (Plug::Stopped, Some(charge)) if charge >= true_need && on_hand < prudent_need => {
                    Alarm::HiddenSchedule
                }
                (Plug::Stopped | Plug::Scheduled, charge) => {
                    leaving_with(charge.unwrap_or(on_hand))
                }
                _ => Alarm::False,
            },
            Said::TooLittle => leaving_with(charged_from(now).min(prudent_need - 1.0).max(on_hand)),
            Said::Stops => leaving_with(if car.at.is_home() { 100.0 } else { on_hand }),
            Said::SetLimit => if_true(!outage_ends_tonight, leaving_with(at_limit)),
            Said::CheckLimit | Said::AutomationOff => {
                if_true(self.has_cause_to_stop, Alarm::Needed)
            }
            Said::StillRaised => if_true(
                car.limit > self.habits.daily_limit || self.has_cause_to_stop,
                Alarm::Needed,
            ),
            Said::Unplanned => {
                match leaving_with(if car.plug == Plug::Out { on_hand } else { at_limit }) {
                    Alarm::Needed => Alarm::Needed,
                    _ => if_true(prudent_need > 0.0 && !outage_ends_tonight, Alarm::Cautious),
                }
            }
        })
    }

    /// The least usable charge that a careful owner would count on after today's driving.
    fn charge_on_hand(&self, day: usize, car: &Car, now: Timestamp) -> f64 {
        let todays = self.outings.get(&day).filter(|_| self.last_morning != day);
        let drives = todays.map_or(&self.present_drives, |outing| &outing.drives);
        let kwh: f64 = drives.iter().map(|drive| drive.kwh * (1.0 - drive.done(now))).sum();
        let days_asleep = if car.plug == Plug::Out { (now - car.busy_at).num_days() } else { 0 };
        let used = self.yardstick.points(kwh) * (1.0 + self.yardstick.allowances);
        car.level.floor() - f64::from(car.hidden) - used - days_asleep as f64
    }
}
