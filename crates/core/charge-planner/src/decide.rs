//! The decision for one car.

use charge_types::{Block, Charging, Code, Day, EpochMs, Hex32, Limit, Sleep};
use gate_records::{ChargeRecord, Legs, Phase};

use crate::need::demand;
use crate::observe::observe;
use crate::{CarFacts, Context, Due, Need};

/// What to record, what to do, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The record that this poll's facts lead to, before any command.
    pub record: Option<ChargeRecord>,
    /// What tomorrow asks of the car, if it has a counted leg and that could be worked out.
    pub need: Option<Need>,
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
    let (need, observed) = (Need::of(context, car), observe(context, car));
    let bar = observed.as_ref().err().copied().or(context.plan_hold);
    let mut record = observed.unwrap_or_else(|_| car.record.clone());
    let verdict = match (record.as_ref().map(ChargeRecord::phase), bar) {
        (Some(Phase::OwnerOverride { .. }), _) => Verdict::Overridden,
        (Some(Phase::Held(hold, _)), _) => Verdict::Held(hold.code()),
        (_, Some(code)) => Verdict::Held(code),
        _ => need
            .transpose()
            .and_then(|need| plan(context, car, &mut record, need))
            .unwrap_or_else(Verdict::Held),
    };
    Decision { record, need: need.and_then(Result::ok), verdict }
}

/// For a car that is idle, active or not yet recorded.
fn plan(
    context: &Context<'_>,
    car: &CarFacts,
    record: &mut Option<ChargeRecord>,
    need: Option<Need>,
) -> Result<Verdict, Code> {
    let mut active = record.as_mut().filter(|record| matches!(record.phase(), Phase::Active(_)));
    if let Some(record) = &mut active {
        car.retained.unknown.map_or(Ok(()), Err)?;
        retain(record, record.legs().rebound(&car.retained.twins))?;
    }
    let mut rest = Verdict::NoDrive;
    if let Some(need) = need {
        if let Some(to) = raise(context, car, &need)? {
            let still_ahead = car.retained.ahead.iter().filter(|_| active.is_some());
            let legs = Legs::retain(still_ahead.chain(car.itinerary.blocks(Due::Tomorrow)))
                .map_err(|e| e.code)?;
            return Ok(Verdict::Send(Command::Raise(to, context.time.today, legs)));
        }
        let unplugged = car.observed()?.0.state.charging == Charging::Disconnected;
        rest = if unplugged && need.shortfall > 0 { Verdict::Unplugged } else { Verdict::Covered };
    }
    let Some(record) = active else { return Ok(rest) };
    Ok(match reason_to_wait(context, car, record, need)? {
        None => Verdict::Send(Command::Restore),
        Some(_) if rest == Verdict::Unplugged => rest,
        Some(wait) => Verdict::Waiting(wait),
    })
}

fn raise(context: &Context<'_>, car: &CarFacts, need: &Need) -> Result<Option<Limit>, Code> {
    let (observation, limit) = car.observed()?;
    let Some(target) = need.raise_above(limit) else { return Ok(None) };
    match observation.state.charging {
        Charging::Unknown => Err(Code::ChargingUnknown),
        Charging::Disconnected => {
            // A command wakes the car, which is not worth it where nobody will plug it in.
            let sleeps_away =
                observation.sleep == Ok(Sleep::Asleep) && !observation.is_home(context.enrollment);
            Ok((context.time.is_last_call() && !sleeps_away).then_some(target))
        }
        _ => Ok(Some(target)),
    }
}

/// `None` when an active car is due for restoring.
fn reason_to_wait(
    context: &Context<'_>,
    car: &CarFacts,
    record: &mut ChargeRecord,
    need: Option<Need>,
) -> Result<Option<Wait>, Code> {
    if !car.retained.is_over() {
        return Ok(Some(Wait::Drives));
    }
    // A car can sleep at an airport for longer than its state stays fresh.
    let is_elsewhere = car
        .observation
        .as_ref()
        .is_ok_and(|observation| observation.is_labelled_elsewhere(context.enrollment));
    let (observation, _) = match car.observed() {
        Err(Code::StateStale) if is_elsewhere && car.retained.was_driven() => {
            return Ok(Some(Wait::Away));
        }
        observed => observed?,
    };
    let today =
        car.itinerary.drives(Due::Today).then(|| demand(Due::Today, context, car)).transpose()?;
    let next: Vec<&Block> = [(Due::Today, today), (Due::Tomorrow, need.map(|need| need.tomorrow))]
        .into_iter()
        .filter(|(_, demand)| {
            demand.is_some_and(|demand| demand.required > record.baseline().get())
        })
        .flat_map(|(due, _)| car.itinerary.blocks(due))
        .collect();
    if !next.is_empty() {
        retain(record, Legs::retain(next))?;
        return Ok(Some(Wait::NextTrip));
    }
    if !car.retained.was_driven() || observation.is_home(context.enrollment) {
        return Ok(None);
    }
    observation.location_failure().map_or(Ok(Some(Wait::Away)), Err)
}

fn retain(active: &mut ChargeRecord, legs: charge_types::Result<Legs>) -> Result<(), Code> {
    *active = active.retaining(legs.map_err(|refusal| refusal.code)?).ok_or(Code::RecordChanged)?;
    Ok(())
}
