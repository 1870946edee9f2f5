//! The verdict on a car as it sets out.

use charge_sim::{Car, Plug, Said};
use charge_types::Timestamp;
use chrono::{TimeDelta, Timelike};

use super::{Evening, Judge, Outing};
use crate::habits::Schedule;
use crate::score::{Excuse, Verdict};

/// A car reports whole points.
const ROUNDING: f64 = 1.0;

/// Why a car is short.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    Unplugged,
    NoPower,
    NotCharging,
    StillCharging,
    LimitTooLow,
    TooFarForOneCharge,
}

impl Cause {
    fn of(car: &Car, need: f64) -> Vec<Self> {
        let (reachable, limit) = ((need + f64::from(car.hidden)).min(100.0), f64::from(car.limit));
        let is_at_limit = car.level + ROUNDING >= limit.min(reachable);
        let supply = match car.plug {
            Plug::Out if car.level + ROUNDING < reachable => Some(Self::Unplugged),
            _ if is_at_limit => None,
            Plug::NoPower => Some(Self::NoPower),
            Plug::Stopped | Plug::Scheduled => Some(Self::NotCharging),
            Plug::In | Plug::Out => Some(Self::StillCharging),
        };
        let limit =
            (car.plug != Plug::Out && limit + ROUNDING < reachable).then_some(Self::LimitTooLow);
        let too_far = (need + f64::from(car.hidden) > 100.0).then_some(Self::TooFarForOneCharge);
        [supply, limit, too_far].into_iter().flatten().collect()
    }

    fn fitting_lines(self) -> &'static [Said] {
        match self {
            Self::Unplugged => &[Said::PlugIn],
            Self::NoPower => &[Said::NoPower],
            // An owner who was asked to plug in and did so late, or into a schedule, was warned.
            Self::NotCharging => &[Said::StartCharging, Said::PlugIn],
            Self::StillCharging => {
                &[Said::TooLittle, Said::StartCharging, Said::PlugIn, Said::NoPower]
            }
            Self::LimitTooLow => &[Said::SetLimit, Said::CheckLimit, Said::PlugInTonight],
            Self::TooFarForOneCharge => &[Said::Stops],
        }
    }
}

impl Judge {
    pub(crate) fn morning(&mut self, day: usize, car: &Car, now: Timestamp) {
        self.last_morning = day;
        if day < self.first_day {
            return;
        }
        let (outing, evening) =
            (&self.outings[&day], self.evenings.remove(&(day - 1)).unwrap_or_default());
        let (need, usable) = (self.yardstick.need(outing.kwh()), car.level - f64::from(car.hidden));
        let causes = Cause::of(car, need);
        let verdict = if usable + ROUNDING >= need {
            Verdict::Ready
        } else {
            self.verdict_on_short(day, outing, &evening, car, &causes)
        };
        if evening.was_raised {
            self.score.points_beyond_need +=
                (usable - need.max(self.habits.daily_limit.into())).max(0.0);
        }
        if self.needs_more_than_daily_limit(day) {
            *self.score.hard_mornings.entry(verdict).or_default() += 1;
        } else if verdict != Verdict::Ready {
            *self.score.other_short_mornings.entry(verdict).or_default() += 1;
        }
        if verdict == Verdict::SilentlyShort {
            let (km, limit, notice) = (outing.shown_km, car.limit, &evening.notice);
            let least = self.yardstick.least(day, km);
            let what = format_args!(
                "silently short: {usable:.0}% of {need:.0}% (a forecast: {least:.0}%) for {km:.0} km, limit {limit}%, {causes:?}, {notice:?}"
            );
            self.record_finding(now, what);
        }
    }

    fn verdict_on_short(
        &self,
        day: usize,
        outing: &Outing,
        evening: &Evening,
        car: &Car,
        causes: &[Cause],
    ) -> Verdict {
        let fitting =
            causes.iter().flat_map(|cause| cause.fitting_lines()).chain(&[Said::Unplanned]);
        let said = evening.notice.as_ref().map(|notice| &notice.said);
        if fitting.into_iter().any(|line| said.is_some_and(|said| said.contains(line))) {
            let is_full = causes == [Cause::TooFarForOneCharge];
            return if is_full { Verdict::FullAndToldToStop } else { Verdict::Warned };
        }
        let has_enough_as_shown =
            car.level + ROUNDING >= self.yardstick.least(day, outing.shown_km);
        if outing.shown_km < 1.0 || (has_enough_as_shown && !outing.is_all_shown()) {
            return Verdict::Excused(Excuse::NoBlock);
        }
        match self.excuse(outing, evening, causes) {
            Some(excuse) => Verdict::Excused(excuse),
            None if has_enough_as_shown => Verdict::BeyondTheMargin,
            None => Verdict::SilentlyShort,
        }
    }

    fn excuse(&self, outing: &Outing, evening: &Evening, causes: &[Cause]) -> Option<Excuse> {
        let is_last_of_the_day =
            |at: &Timestamp| self.home.local(*at + TimeDelta::minutes(15)).hour() == 0;
        let Some(last_poll) = evening.last_poll else { return Some(Excuse::HostDown) };
        let news_at = outing.booked_at.max(self.surprised_at);
        if !is_last_of_the_day(&last_poll)
            && (news_at > last_poll || self.home.local(last_poll).hour() < 22)
        {
            return Some(Excuse::HostDown);
        } else if outing.booked_at > last_poll {
            return Some(Excuse::BookedTooLate);
        } else if self.surprised_at > last_poll {
            return Some(Excuse::ChangedOvernight);
        }
        // Raising takes no notice, so the notice's limits do not excuse a raise that was possible.
        let is_working = !self.has_cause_to_stop && self.outage.end < last_poll;
        let could_raise = is_working && evening.was_plugged_in && outing.is_routable;
        if causes.first() == Some(&Cause::LimitTooLow) && could_raise {
            return None;
        }
        let is_scheduled = matches!(self.habits.schedule, Schedule::Reported(_));
        match &evening.notice {
            None if evening.was_notice_lost => Some(Excuse::NoticeLost),
            Some(notice) if !notice.was_false && notice.at < news_at.max(self.outage.start) => {
                Some(Excuse::NoticeAlreadySent)
            }
            _ if is_scheduled
                && !self.habits.is_power_enrolled
                && causes.contains(&Cause::StillCharging) =>
            {
                Some(Excuse::PowerUnknown)
            }
            _ => None,
        }
    }
}
