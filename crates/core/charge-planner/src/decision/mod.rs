//! The decision for one car.

mod record_update;
#[cfg(test)]
mod tests;

use std::convert::identity;

use charge_types::{Block, BlockRef, Charging, Code, Day, EpochMs, Hex32, Limit};
use energy_estimate::Timeline;
use gate_records::{ChargeRecord, Legs, Phase};

use self::record_update::updated_record;
use crate::facts::{Context, DaysAhead, Observation};
use crate::forecast::{Forecast, day_alone};
use crate::itinerary::{Itinerary, RoutedCar};

pub use self::record_update::admit_baseline;

/// What to record, what to do, and why.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The record that this poll's facts lead to, before any command.
    pub record: Option<ChargeRecord>,
    /// Its battery on the trip that begins tomorrow, if it has one, or why that is not known.
    pub forecast: Option<Result<Forecast, Code>>,
    /// The same with the legs that only start where it stands, if tomorrow has any.
    pub likely_forecast: Option<Result<Forecast, Code>>,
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
    /// Nothing: its charge or its limit is enough for tomorrow, or its limit is 100% already.
    Covered,
    /// Nothing: it lacks charge for tomorrow, and is unplugged.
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
pub fn decide(context: &Context<'_>, car: &RoutedCar) -> Decision {
    let facts = &car.facts;
    let forecast = Forecast::of(context, facts, &car.itinerary);
    let count_tomorrow = |itinerary: &Itinerary| itinerary.blocks(DaysAhead::TOMORROW).count();
    let likely =
        car.likely.as_ref().filter(|it| count_tomorrow(it) > count_tomorrow(&car.itinerary));
    let likely_forecast = likely.and_then(|likely| Forecast::of(context, facts, likely));

    let (mut record, hold) = match updated_record(context, facts) {
        Ok(record) => (record, context.plan_hold),
        Err(code) => (facts.record.clone(), Some(code)),
    };
    let verdict = match (record.as_ref().map(ChargeRecord::phase), hold, &forecast) {
        // The owner's override comes first, and then a command that is not settled.
        (Some(Phase::OwnerOverride { .. }), ..) => Verdict::Overridden,
        (Some(Phase::Held(unsettled, _)), ..) => Verdict::Held(unsettled.code()),
        _ if facts.is_bystander => Verdict::NoDrive,
        // Next come a hold on the car or on the whole plan, and then a forecast that failed.
        (_, Some(code), _) => Verdict::Held(code),
        (_, _, Some(Err(code))) => Verdict::Held(*code),
        (_, _, forecast) => {
            let forecast = forecast.as_ref().and_then(|forecast| forecast.as_ref().ok());
            plan(context, car, record.as_mut(), forecast).unwrap_or_else(Verdict::Held)
        }
    };
    Decision { record, forecast, likely_forecast, verdict }
}

/// For a car that is idle, active or not yet recorded. An error is a hold.
fn plan(
    context: &Context<'_>,
    car: &RoutedCar,
    record: Option<&mut ChargeRecord>,
    forecast: Option<&Forecast>,
) -> Result<Verdict, Code> {
    let mut active = record.filter(|record| matches!(record.phase(), Phase::Active(_)));
    if let Some(record) = &mut active {
        set_legs(record, record.legs().with_replacements(&car.facts.retained.replacements))?;
    }
    // The contract demands a hold when a read about the car fails, even if the answer would have
    // changed nothing.
    let observed = car.facts.observation.as_ref().ok();
    let location_failure = observed.and_then(Observation::location_failure);
    let is_location_used = forecast.is_some() || (active.is_some() && car.needs_location());
    if let Some(code) =
        car.facts.retained.failed_read().or(location_failure.filter(|_| is_location_used))
    {
        return Err(code);
    }

    let mut without_command = Verdict::NoDrive;
    if let Some(forecast) = forecast {
        if let Some(to) = raise_to(context, car, forecast)? {
            let tomorrow = car.itinerary.blocks(DaysAhead::TOMORROW);
            let legs = match active {
                Some(_) => legs_to_retain(context, car, tomorrow),
                None => Legs::from_blocks(tomorrow.map(BlockRef::from)),
            };
            let legs = legs.map_err(|refusal| refusal.code)?;
            return Ok(Verdict::Send(Command::Raise(to, context.time.today, legs)));
        }
        let is_unplugged = observed.is_some_and(Observation::is_unplugged);
        let lacks_charge = forecast.timeline.shortfall > 0;
        without_command =
            if is_unplugged && lacks_charge { Verdict::Unplugged } else { Verdict::Covered };
    }
    let Some(record) = active else { return Ok(without_command) };
    Ok(match reason_to_wait(context, car, record, forecast)? {
        None => Verdict::Send(Command::Restore),
        Some(_) if without_command == Verdict::Unplugged => Verdict::Unplugged,
        Some(wait) => Verdict::Waiting(wait),
    })
}

/// The limit to raise to now, if any.
fn raise_to(
    context: &Context<'_>,
    car: &RoutedCar,
    forecast: &Forecast,
) -> Result<Option<Limit>, Code> {
    let observation = car.facts.fresh_observation()?;
    let Some(target) = forecast.raise_above(observation.limit()?) else { return Ok(None) };
    match observation.state.charging {
        Charging::Unknown => Err(Code::ChargingUnknown),
        Charging::Disconnected => {
            // At the end of the evening it is raised anyway, for an owner who plugs in after midnight.
            // But a command wakes the car, which is not worth it where nobody will plug it in. And
            // where the car has no signal, the command would fail and turn its automation off.
            let sleeps_away = observation.is_asleep() && stays_away(context, car);
            let is_worth_it = !sleeps_away && !observation.fell_silent_in_gear();
            Ok((context.time.is_ending() && is_worth_it).then_some(target))
        }
        _ => Ok(Some(target)),
    }
}

/// Whether a car is away, and the calendar has no leg left today that could bring it home.
pub(crate) fn stays_away(context: &Context<'_>, car: &RoutedCar) -> bool {
    car.itinerary.is_away(&car.facts, context.enrollment)
        && !car.itinerary.has_legs(DaysAhead::TODAY)
}

/// The `new` legs, and those of an active car's retained legs that still matter: the ones that may not be
/// over and, until it is proven to be home, the last that ended. Without that one, cancelling the
/// new legs would restore the limit on the road.
fn legs_to_retain<'a>(
    context: &Context<'_>,
    car: &RoutedCar,
    new: impl Iterator<Item = &'a Block>,
) -> charge_types::Result<Legs> {
    let (observation, retained) = (car.facts.observation.as_ref(), &car.facts.retained);
    let is_home = observation.is_ok_and(|observation| observation.is_home(context.enrollment));
    let last_ended = retained.last_ended().filter(|_| !is_home).cloned();
    let blocks = retained.ahead.iter().cloned().chain(new.map(BlockRef::from)).chain(last_ended);
    Legs::from_blocks(blocks)?.and_unread(&retained.unread)
}

/// Why an active car stays raised. `None` when it is due for restoring. If that is for its next
/// drives, such as the one home, they are added to `record`.
fn reason_to_wait(
    context: &Context<'_>,
    car: &RoutedCar,
    record: &mut ChargeRecord,
    forecast: Option<&Forecast>,
) -> Result<Option<Wait>, Code> {
    let RoutedCar { facts, itinerary, .. } = car;
    if let Some(code) = facts.retained.failure {
        return Err(code);
    }
    if !facts.retained.is_over() {
        return Ok(Some(Wait::Drives));
    }
    // A car can sleep at an airport for longer than its state stays fresh.
    let is_elsewhere = (facts.observation.as_ref())
        .is_ok_and(|observation| observation.is_labelled_elsewhere(context.enrollment));
    let observation = match facts.fresh_observation() {
        Err(Code::StateStale) if is_elsewhere && facts.retained.was_driven() => {
            return Ok(Some(Wait::Away));
        }
        observed => observed?,
    };

    // Restoring would be undone at once if the next legs need more than the baseline too.
    let is_above_baseline = |timeline: &Timeline| timeline.target > record.baseline().get();
    let mut next = Vec::new();
    if itinerary.has_legs(DaysAhead::TODAY)
        && let Some(today) = day_alone(context, facts, itinerary, DaysAhead::TODAY, identity)
        && is_above_baseline(&today?)
    {
        next.extend(itinerary.blocks(DaysAhead::TODAY));
    }
    if forecast.is_some_and(|forecast| is_above_baseline(&forecast.timeline)) {
        next.extend(itinerary.blocks(DaysAhead::TOMORROW));
    }
    if !next.is_empty() {
        set_legs(record, legs_to_retain(context, car, next.into_iter()))?;
        return Ok(Some(Wait::NextTrip));
    }
    let is_due = !facts.retained.was_driven() || observation.is_home(context.enrollment);
    Ok((!is_due).then_some(Wait::Away))
}

fn set_legs(active: &mut ChargeRecord, legs: charge_types::Result<Legs>) -> Result<(), Code> {
    let legs = legs.map_err(|refusal| refusal.code)?;
    *active = active.retaining(legs).ok_or(Code::RecordChanged)?;
    Ok(())
}
