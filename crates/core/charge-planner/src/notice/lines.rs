//! Which lines a car gets.

use charge_types::{CarState, Charging, Code, Limit, Timestamp};
use chrono::TimeDelta;
use gate_records::{Action, ChargeRecord, Hold, Phase};

use super::line::{Line, Obstacle, OffCause};
use super::reminder::{is_off_reminder_due, reminder};
use crate::{
    CarFacts, Context, DaysAhead, Kind, Need, Observation, Outcome, charge_state, energy_code,
};

/// A schedule that starts later than this before the departure is worth a line on any charger.
const SHORTEST_CHARGE: TimeDelta = TimeDelta::hours(2);
/// A car that is still waiting this long after its schedule is not going to start.
const TIME_TO_START: TimeDelta = TimeDelta::minutes(30);
/// No Tesla takes more from a home charger.
const FASTEST_HOME_KW: f64 = 11.5;

pub(super) fn lines(context: &Context<'_>, car: &CarFacts, outcome: &Outcome) -> Vec<Line> {
    let mut lines = Vec::from_iter(raise_line(context, outcome));
    let has_other_cars = context.admitted_cars > 1;
    if !lines.is_empty() && has_other_cars && car.itinerary.has_second_driver(DaysAhead::TOMORROW) {
        lines.push(Line::SecondDriver);
    }
    let has_just_turned_off = outcome.has_just_turned_off(car);
    if let (Some(need), Ok(observation)) = (&outcome.need, &car.observation) {
        lines.extend(trip_lines(context, car, outcome, need, observation));
    } else if let Some(cause) = outcome.unplanned
        && (context.time.is_late() || has_just_turned_off)
    {
        let km = car.itinerary.distance(DaysAhead::TOMORROW).map(|km| km.0.ceil() as u32);
        lines.push(Line::Unplanned { cause, km });
    }
    lines.extend(reminder(context, car, outcome));
    if let Some(record) = outcome.record.as_ref().filter(|record| record.is_automation_off())
        && (has_just_turned_off || !lines.is_empty() || is_off_reminder_due(context, record))
    {
        lines.push(Line::AutomationOff { cause: off_cause(record), baseline: record.baseline() });
    }
    lines
}

/// The line about a raise that was made or tried this evening.
fn raise_line(context: &Context<'_>, outcome: &Outcome) -> Option<Line> {
    let record = outcome.record.as_ref().filter(|record| record.day() == context.time.today)?;
    let (to, baseline) = (record.managed()?, record.baseline());
    match record.phase() {
        Phase::Active(_) => Some(Line::Raised { to, baseline }),
        Phase::Held(hold, attempt) if attempt.action == Action::Raise => match hold {
            Hold::Unconfirmed => Some(Line::RaiseUnconfirmed { to, baseline }),
            Hold::Refused => Some(Line::RaiseRefused { to, baseline }),
            Hold::Uncertain => Some(Line::RaiseUncertain { to, baseline }),
            Hold::NotDispatched => None,
        },
        _ => None,
    }
}

/// The limit that tonight's raise has set, or that its line asks the owner to see to.
fn raised_tonight(context: &Context<'_>, outcome: &Outcome) -> Option<Limit> {
    raise_line(context, outcome)?;
    outcome.record.as_ref()?.managed()
}

fn off_cause(record: &ChargeRecord) -> OffCause {
    match record.phase() {
        Phase::Held(_, attempt) if attempt.action == Action::Raise => OffCause::FailedRaise,
        Phase::Held(..) => OffCause::FailedRestore,
        _ => OffCause::Override,
    }
}

/// What stands between the car and tomorrow's required charge.
fn trip_lines(
    context: &Context<'_>,
    car: &CarFacts,
    outcome: &Outcome,
    need: &Need,
    observation: &Observation,
) -> Vec<Line> {
    // A restore that was accepted has probably worked, even while the cache shows the raised limit.
    let unconfirmed = outcome.record.as_ref().and_then(|record| record.held(Hold::Unconfirmed));
    let restored_to = unconfirmed.filter(|it| it.action == Action::Restore).map(|it| it.to);
    let Some(likely_limit) = restored_to.or(outcome.limit) else { return Vec::new() };
    let limit_after_tonight = raised_tonight(context, outcome).unwrap_or(likely_limit);
    let still_needed = need.raise_above(limit_after_tonight);
    let mut lines = Vec::new();
    if let (Some(target), Some(obstacle)) = (still_needed, obstacle(context, car, outcome)) {
        lines.push(Line::LimitTooLow { limit: likely_limit, target, obstacle });
        // The forecast supposes that the owner sets that limit. A car that has finished charging
        // shows no power to forecast from, and an unknown plug is in that line already.
        let charging = latest_state(outcome, observation).charging;
        if charging != Charging::Complete && obstacle != Obstacle::PlugUnknown {
            lines.extend(shortfall_line(context, outcome, need, observation, target));
        }
    } else {
        lines.extend(shortfall_line(context, outcome, need, observation, limit_after_tonight));
    }
    if outcome.kind == Kind::Unplugged && car.stays_away(context.enrollment) {
        lines.extend(still_needed.map(|target| Line::PlugInTonight { target }));
    }
    if need.stops > 0 {
        lines.push(Line::ChargingStops(need.stops));
    }
    lines
}

fn obstacle(context: &Context<'_>, car: &CarFacts, outcome: &Outcome) -> Option<Obstacle> {
    if !matches!(
        outcome.kind,
        Kind::OwnerOverride | Kind::Held | Kind::Unconfirmed | Kind::Deferred
    ) {
        return None;
    }
    if outcome.record.as_ref().is_some_and(ChargeRecord::is_automation_off) {
        return Some(Obstacle::AutomationOff);
    }
    Some(match outcome.code? {
        Code::BaselineMismatch | Code::EarlierEpochRaised => Obstacle::NotAtDailyLimit {
            daily: car.expected_baseline(context.enrollment, outcome.limit?)?,
        },
        Code::Unconfirmed => Obstacle::AwaitingConfirmation,
        Code::ChargingUnknown => Obstacle::PlugUnknown,
        // Such a car is raised like any other, so it is only its cable that is in the way.
        Code::LegUnknown if !outcome.is_postponed => return None,
        _ => Obstacle::Trouble,
    })
}

/// The state after this poll's command, if there was one.
fn latest_state(outcome: &Outcome, observation: &Observation) -> CarState {
    outcome.later_state.unwrap_or(observation.state)
}

/// The charge that a plug can still add towards the required one. The rest needs stops.
fn chargeable_shortfall(need: &Need) -> u32 {
    let beyond_full = need.tomorrow.required.saturating_sub(Limit::FULL.get());
    need.shortfall.saturating_sub(beyond_full)
}

/// Whether a car that had finished at its old limit has not yet shown how it charges under the new.
pub(super) fn is_starting_to_charge(
    context: &Context<'_>,
    outcome: &Outcome,
    need: &Need,
    observation: &Observation,
) -> bool {
    let Some(limit) = raised_tonight(context, outcome) else { return false };
    let state = latest_state(outcome, observation);
    let has_room = state.level + 1.0 < f64::from(limit.get());
    let is_unknown = match state.charging {
        Charging::Complete => true,
        Charging::Flowing(None) => observation.state.charging == Charging::Complete,
        _ => false,
    };
    chargeable_shortfall(need) > 0 && has_room && is_unknown
}

fn shortfall_line(
    context: &Context<'_>,
    outcome: &Outcome,
    need: &Need,
    observation: &Observation,
    limit: Limit,
) -> Option<Line> {
    let shortfall = Some(chargeable_shortfall(need)).filter(|shortfall| *shortfall > 0)?;
    let charging = latest_state(outcome, observation).charging;
    match charging {
        Charging::Disconnected => Some(Line::Unplugged { shortfall }),
        Charging::NoPower => Some(Line::NoPower { shortfall }),
        Charging::Stopped => Some(Line::ChargingStopped { shortfall }),
        // That often lasts for only one poll, so it is not news while another poll can follow.
        Charging::Unknown => context.time.is_ending().then_some(Line::PlugUnknown { shortfall }),
        Charging::Scheduled(Some(starts)) if context.time.now - starts > TIME_TO_START => {
            Some(Line::ChargingStopped { shortfall })
        }
        Charging::Scheduled(starts) => {
            let starts = starts.filter(|starts| is_too_late(*starts, shortfall, context, need))?;
            let home = context.time.home;
            let (starts, departs) = (home.local(starts), home.local(need.departs));
            Some(Line::ScheduledLate { shortfall, starts, departs })
        }
        Charging::Complete if raised_tonight(context, outcome).is_some() => {
            // An unconfirmed or failed raise has its own line, which is the likelier cause.
            let is_confirmed = matches!(raise_line(context, outcome), Some(Line::Raised { .. }));
            let is_stuck =
                is_confirmed && is_starting_to_charge(context, outcome, need, observation);
            (is_stuck && context.time.is_late()).then_some(Line::NotResumed { shortfall })
        }
        Charging::Complete | Charging::Flowing(_) => {
            let state = charge_state(charging, need.on_hand, limit, context.enrollment);
            let wait = (need.departs - context.time.now).max(TimeDelta::zero()).to_std().ok()?;
            let departure = match state.after(wait, need.capacity) {
                Ok(Some(charge)) => charge.0 as u32,
                // Without a known charging power there is no forecast, and so nothing to warn of.
                Ok(None) => return None,
                Err(error) => return Some(Line::Unplanned { cause: energy_code(error), km: None }),
            };
            let reachable = need.tomorrow.required.min(Limit::FULL.get());
            (departure < reachable).then_some(Line::TooLittle { departure })
        }
    }
}

/// Whether a schedule leaves too little time. A car that waits reports no power, so this goes by
/// the enrolled rate or, without one, by the most that any home charger gives.
fn is_too_late(starts: Timestamp, shortfall: u32, context: &Context<'_>, need: &Need) -> bool {
    let time = need.departs - starts.max(context.time.now);
    let kw = context.enrollment.charge_rate_kw.unwrap_or(FASTEST_HOME_KW);
    let missing_kwh = f64::from(shortfall) / 100.0 * need.capacity.0;
    time < SHORTEST_CHARGE || kw * time.as_seconds_f64() / 3600.0 < missing_kwh
}
