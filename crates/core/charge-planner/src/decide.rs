//! The decision for one car.

use charge_types::{BlockRef, Charging, Code, Day, EpochMs, Hex32, Limit};
use gate_records::{ChargeRecord, Legs, Phase};

use crate::need::{demand, target};
use crate::record_update::updated_record;
use crate::{CarFacts, Context, DaysAhead, Need};

/// What to record, what to do, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The record that this poll's facts lead to, before any command.
    pub record: Option<ChargeRecord>,
    /// What tomorrow asks of the car, if it has a counted leg and that could be worked out.
    pub need: Option<Need>,
    /// Why it could not be worked out, if the car has such a leg.
    pub unplanned: Option<Code>,
    /// What to do.
    pub verdict: Verdict,
}

/// What to do with a car.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Send a command.
    Send(Command),
    /// Nothing: it has no counted leg tomorrow, or it is not evening.
    NoDrive,
    /// Nothing: its charge or its limit already covers tomorrow.
    Covered,
    /// Nothing: it is short and unplugged.
    Unplugged,
    /// Nothing: it was raised earlier and is not due for restoring.
    Waiting(Wait),
    /// Nothing: the owner has taken over.
    Overridden,
    /// Nothing, because something is unsure.
    Held(Code),
}

/// Why a raised limit stays up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// A retained leg has not ended.
    Drives,
    /// The car is not proven to be parked at home.
    Away,
    /// The next legs need more than the baseline too, and were taken on.
    NextTrip,
}

/// A change of the limit.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Up to this limit, on this evening, for these legs.
    Raise(Limit, Day, Legs),
    /// Back to the baseline.
    Restore,
}

impl Command {
    /// The record that holds the intent. `None` when the record's phase allows no such command.
    pub fn intent(
        &self,
        record: &ChargeRecord,
        request_id: Hex32,
        at: EpochMs,
    ) -> Option<ChargeRecord> {
        match self {
            Self::Raise(to, day, legs) => record.raising(*to, *day, legs.clone(), request_id, at),
            Self::Restore => record.restoring(request_id, at),
        }
    }
}

/// Decides for one car.
pub fn decide(context: &Context<'_>, car: &CarFacts) -> Decision {
    let need = Need::of(context, car);
    let (mut record, hold) = match updated_record(context, car) {
        Ok(record) => (record, context.plan_hold),
        Err(code) => (car.record.clone(), Some(code)),
    };
    let verdict = match record.as_ref().map(ChargeRecord::phase) {
        // The owner's override comes first, and then a command that is not settled.
        Some(Phase::OwnerOverride { .. }) => Verdict::Overridden,
        Some(Phase::Held(unsettled, _)) => Verdict::Held(unsettled.code()),
        // Next come a hold on the car or on the whole plan, and then a forecast that failed.
        _ => match hold {
            Some(code) => Verdict::Held(code),
            None => need
                .and_then(|need| plan(context, car, record.as_mut(), need))
                .unwrap_or_else(Verdict::Held),
        },
    };
    Decision { record, need: need.ok().flatten(), unplanned: need.err(), verdict }
}

/// For a car that is idle, active or not yet recorded. An error is a hold.
fn plan(
    context: &Context<'_>,
    car: &CarFacts,
    record: Option<&mut ChargeRecord>,
    need: Option<Need>,
) -> Result<Verdict, Code> {
    let mut active = record.filter(|record| matches!(record.phase(), Phase::Active(_)));
    if let Some(record) = &mut active {
        set_legs(record, record.legs().with_replacements(&car.retained.replacements))?;
    }
    let mut without_command = Verdict::NoDrive;
    if let Some(need) = need {
        if let Some(to) = raise_to(context, car, &need)? {
            let legs = legs_to_retain(car, active.is_some()).map_err(|refusal| refusal.code)?;
            return Ok(Verdict::Send(Command::Raise(to, context.time.today, legs)));
        }
        let is_unplugged = car.fresh_observation()?.is_unplugged();
        without_command =
            if is_unplugged && need.shortfall > 0 { Verdict::Unplugged } else { Verdict::Covered };
    }
    let Some(record) = active else { return Ok(without_command) };
    Ok(match reason_to_wait(context, car, record, need)? {
        None => Verdict::Send(Command::Restore),
        Some(_) if without_command == Verdict::Unplugged => Verdict::Unplugged,
        Some(wait) => Verdict::Waiting(wait),
    })
}

/// The limit to raise to now, if any.
fn raise_to(context: &Context<'_>, car: &CarFacts, need: &Need) -> Result<Option<Limit>, Code> {
    let observation = car.fresh_observation()?;
    let Some(target) = need.raise_above(observation.limit()?) else { return Ok(None) };
    match observation.state.charging {
        Charging::Unknown => Err(Code::ChargingUnknown),
        Charging::Disconnected => {
            // At the end of the evening it is raised anyway, for an owner who plugs in after midnight.
            // But a command wakes the car, which is not worth it where nobody will plug it in.
            let sleeps_away = observation.is_asleep() && car.stays_away(context.enrollment);
            Ok((context.time.is_ending() && !sleeps_away).then_some(target))
        }
        _ => Ok(Some(target)),
    }
}

/// Tomorrow's legs and, for a car that is raised already, its earlier ones that may not be over.
fn legs_to_retain(car: &CarFacts, is_raised: bool) -> charge_types::Result<Legs> {
    let tomorrow = car.itinerary.blocks(DaysAhead::TOMORROW).map(BlockRef::from);
    if !is_raised {
        return Legs::from_blocks(tomorrow);
    }
    let earlier = car.retained.ahead.iter().cloned();
    Legs::from_blocks(earlier.chain(tomorrow))?.and_unread(&car.retained.unread)
}

/// Why an active car stays raised. `None` when it is due for restoring.
fn reason_to_wait(
    context: &Context<'_>,
    car: &CarFacts,
    record: &mut ChargeRecord,
    need: Option<Need>,
) -> Result<Option<Wait>, Code> {
    if let Some(code) = car.retained.failure {
        return Err(code);
    }
    if !car.retained.is_over() {
        return Ok(Some(Wait::Drives));
    }
    // A car can sleep at an airport for longer than its state stays fresh.
    let is_elsewhere = car
        .observation
        .as_ref()
        .is_ok_and(|observation| observation.is_labelled_elsewhere(context.enrollment));
    let observation = match car.fresh_observation() {
        Err(Code::StateStale) if is_elsewhere && car.retained.was_driven() => {
            return Ok(Some(Wait::Away));
        }
        observed => observed?,
    };

    // Restoring would be undone at once if the next legs need more than the baseline too.
    let is_above_baseline = |target: u32| target > record.baseline().get();
    let mut next = Vec::new();
    if car.itinerary.has_legs(DaysAhead::TODAY)
        && is_above_baseline(target(&demand(DaysAhead::TODAY, context, car)?, observation))
    {
        next.extend(car.itinerary.blocks(DaysAhead::TODAY));
    }
    if need.is_some_and(|need| is_above_baseline(need.target)) {
        next.extend(car.itinerary.blocks(DaysAhead::TOMORROW));
    }
    if !next.is_empty() {
        set_legs(record, Legs::from_blocks(next.into_iter().map(BlockRef::from)))?;
        return Ok(Some(Wait::NextTrip));
    }

    if !car.retained.was_driven() || observation.is_home(context.enrollment) {
        return Ok(None);
    }
    match observation.location_failure() {
        Some(code) => Err(code),
        None => Ok(Some(Wait::Away)),
    }
}

fn set_legs(active: &mut ChargeRecord, legs: charge_types::Result<Legs>) -> Result<(), Code> {
    let legs = legs.map_err(|refusal| refusal.code)?;
    *active = active.retaining(legs).ok_or(Code::RecordChanged)?;
    Ok(())
}

#[cfg(test)]
mod tests;
