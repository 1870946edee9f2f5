//! Lines about a trip that is over.

use charge_types::{Code, EpochMs};
use chrono::TimeDelta;
use gate_records::{ChargeRecord, Hold, Phase};

use super::line::Line;
use crate::{CarFacts, Context, Outcome};

/// How long an accepted command may take to show before that becomes news.
const TIME_TO_SHOW: TimeDelta = TimeDelta::hours(1);

fn days_since(context: &Context<'_>, at: EpochMs) -> Option<i64> {
    Some(context.time.today.since(context.time.home.day(at.instant()?)))
}

/// A stopped car that was raised is recalled once, the day after its trip or its failed command.
pub(super) fn is_off_reminder_due(context: &Context<'_>, record: &ChargeRecord) -> bool {
    let attempted_at = record.pending().map_or(EpochMs::default(), |attempt| attempt.attempted_at);
    let latest = record.legs().last_end().max(attempted_at);
    record.managed().is_some() && days_since(context, latest) == Some(1)
}

/// The line about a limit that is, or may be, still up.
pub(super) fn reminder(context: &Context<'_>, car: &CarFacts, outcome: &Outcome) -> Option<Line> {
    // A command that the next poll will send is no news, and a restore is silent.
    if outcome.is_postponed {
        return None;
    }
    // A car that charges at home may have drifted off its label, so a cable is enough.
    let is_back = car.observation.as_ref().is_ok_and(|observation| {
        observation.is_home(context.enrollment) || observation.state.charging.is_plugged_in()
    });
    let Some(record) = &outcome.record else {
        let limit =
            outcome.limit.filter(|_| outcome.code == Some(Code::EarlierEpochRaised) && is_back)?;
        let mut raises = car.earlier_raises.iter().filter(|raise| raise.limit == limit);
        raises.find(|raise| days_since(context, raise.last_end) == Some(1))?;
        let baseline = car.expected_baseline(context.enrollment, limit)?;
        return Some(Line::EarlierEpochRaised { limit, baseline });
    };

    let days = days_since(context, record.legs().last_end())?;
    let is_day_after = days == 1 && is_back && car.retained.ahead.is_empty();
    let is_weekly = days > 0 && days % 7 == 0;
    if !is_day_after && !is_weekly {
        return None;
    }
    let baseline = record.baseline();
    let limit = match record.phase() {
        Phase::Idle | Phase::OwnerOverride { .. } => return None,
        Phase::Active(managed) => outcome.limit.unwrap_or(*managed),
        Phase::Held(Hold::Unconfirmed, attempt) => {
            if attempt.attempted_at >= (context.time.now - TIME_TO_SHOW).into() {
                return None;
            }
            // The cache may be stuck on the old limit while the car has the new one.
            return Some(Line::NeverConfirmed { to: attempt.to, baseline });
        }
        Phase::Held(..) => outcome.limit?,
    };
    (limit > baseline).then_some(Line::StillRaised { limit, baseline })
}
