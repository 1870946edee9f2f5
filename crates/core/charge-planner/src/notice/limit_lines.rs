//! Lines about what has become of a car's limit: tonight's raise, and one that is still up.

use charge_types::Code;
use chrono::TimeDelta;
use gate_records::{Action, ChargeRecord, Hold, Phase};

use super::line::{Line, OffCause, Reset, StillRaised};
use super::situation::Situation;
use crate::facts::DaysAhead;

/// How long an accepted command may take to show before that becomes news.
const TIME_TO_SHOW: TimeDelta = TimeDelta::hours(1);

pub(super) fn raised(car: &Situation<'_>) -> Option<Line> {
    let record = car.record()?;
    let Phase::Active(to) = *record.phase() else { return None };
    Some(Line::Raised { to, baseline: record.baseline() })
}

pub(super) fn raise_unconfirmed(car: &Situation<'_>) -> Option<Line> {
    let record = car.record()?;
    let to = record.held(Hold::Unconfirmed)?.to;
    Some(Line::RaiseUnconfirmed { to, baseline: record.baseline() })
}

pub(super) fn raise_failed(car: &Situation<'_>) -> Option<Line> {
    let Phase::Held(hold @ (Hold::Refused | Hold::Uncertain), attempt) = car.record()?.phase()
    else {
        return None;
    };
    // Without a forecast tonight, the raise itself is the best sign of what the trip needs.
    let is_unknown =
        car.forecast.is_none() && car.polled.shown_limit().is_none_or(|it| it < attempt.to);
    let may_drive = car.context.plan_hold.is_some() || car.polled.decision.forecast.is_some();
    let set = car.missing_limit().or((is_unknown && may_drive).then_some(attempt.to));
    Some(Line::RaiseFailed { to: attempt.to, is_refused: *hold == Hold::Refused, set })
}

pub(super) fn second_driver(car: &Situation<'_>) -> Option<Line> {
    let is_counted = car.polled.car.itinerary.counts_second_driver(DaysAhead::TOMORROW)?;
    (car.context.admitted_cars > 1).then_some(Line::SecondDriver { is_counted })
}

pub(super) fn trip_moved(car: &Situation<'_>) -> Option<Line> {
    let (record, home) = (car.record()?, car.context.time.home);
    let Phase::Active(limit) = *record.phase() else { return None };
    let ends = car.polled.car.facts.retained.ahead.iter().map(|block| block.end).max()?;
    let (to, planned) = (home.day(ends), home.day(record.legs().last_end().instant()?));
    // A drive home that has slipped past midnight is still today's trip.
    (to > planned && ends - car.context.time.now > TimeDelta::hours(12))
        .then_some(Line::TripMoved { to, limit })
}

/// The line about a limit that is, or may be, still up after its trip.
pub(super) fn left_raised(car: &Situation<'_>) -> Option<Line> {
    let (facts, context) = (&car.polled.car.facts, car.context);
    let observation = facts.observation.as_ref().ok();
    let seems_home = observation.is_some_and(|it| it.seems_home(context.enrollment));
    // The limit is rightly up for a car that has yet to drive home, and may be if that is not known.
    let may_drive_home =
        car.polled.car.itinerary.lists_a_drive_home() || context.later_days != Some(Ok(()));
    if !seems_home && may_drive_home && observation.is_some_and(|it| it.location.is_some()) {
        return None;
    }
    // A car that charges at home may have drifted off its label, so a cable is enough.
    let is_back = seems_home || observation.is_some_and(|it| it.state.charging.is_plugged_in());
    let Some(record) = car.record() else { return earlier_epoch_raised(car).filter(|_| is_back) };
    let days = context.time.days_since(record.legs().last_end());
    let is_due = if days == 1 { is_back && facts.retained.ahead.is_empty() } else { days > 0 };
    still_raised(car, record, seems_home).filter(|_| is_due)
}

fn earlier_epoch_raised(car: &Situation<'_>) -> Option<Line> {
    let (facts, context) = (&car.polled.car.facts, car.context);
    let limit =
        car.polled.shown_limit().filter(|_| car.polled.hold() == Some(Code::EarlierEpochRaised))?;
    let mut raises = facts.earlier_raises.iter().filter(|raise| raise.limit == limit);
    raises.find(|raise| context.time.days_since(raise.last_end) == 1)?;
    Some(Line::EarlierEpochRaised {
        limit,
        baseline: facts.expected_baseline(context.enrollment, limit)?,
    })
}

fn still_raised(car: &Situation<'_>, record: &ChargeRecord, seems_home: bool) -> Option<Line> {
    let (baseline, shown) = (record.baseline(), car.polled.shown_limit());
    let (limit, why) = match record.phase() {
        Phase::Idle | Phase::OwnerOverride { .. } => return None,
        Phase::Active(managed) => {
            let limit = shown.unwrap_or(*managed);
            let ahead = car.polled.car.facts.retained.ahead.iter().map(|block| block.end).max();
            if let Some(ends) = ahead {
                return Some(Line::TripMoved { to: car.context.time.home.day(ends), limit });
            }
            let is_only_away = !seems_home && car.polled.hold().is_none();
            (limit, if is_only_away { StillRaised::Away } else { StillRaised::Trouble })
        }
        // The cache may be stuck on the old limit while the car has the new one.
        Phase::Held(Hold::Unconfirmed, attempt) => {
            let is_overdue = attempt.attempted_at < (car.context.time.now - TIME_TO_SHOW).into();
            let is_told = car.tonights_raise().is_some();
            return (is_overdue && !is_told).then_some(Line::NeverConfirmed { baseline });
        }
        Phase::Held(..) => (shown?, StillRaised::AutomationOff),
    };
    (limit > baseline).then_some(Line::StillRaised { limit, baseline, why })
}

pub(super) fn automation_off(car: &Situation<'_>) -> Option<Line> {
    let record = car.record().filter(|record| record.is_automation_off())?;
    let cause = match record.phase() {
        Phase::Held(_, attempt) if attempt.action == Action::Raise => OffCause::FailedRaise,
        Phase::Held(..) => OffCause::FailedRestore,
        _ => OffCause::Override,
    };
    // A raise of unknown effect may be up even while the cache shows the daily limit.
    let may_go_up = car.missing_limit().is_some() || car.tonights_raise().is_some();
    let baseline = record.baseline();
    let reset = match car.polled.shown_limit().filter(|_| !may_go_up) {
        Some(limit) if limit == baseline => Reset::Done,
        Some(limit) if limit < baseline => Reset::Now,
        _ => Reset::Later,
    };
    Some(Line::AutomationOff { cause, baseline, reset })
}
