//! What a car's cached state does to its record, before any planning.

use charge_types::{Code, Limit};
use gate_records::ChargeRecord;

use crate::facts::{CarFacts, Context, EarlierRaise};

/// The record as the observation leaves it, or the reason why the car holds whatever its legs are.
/// A state that is missing or too old changes nothing.
pub(super) fn updated_record(
    context: &Context<'_>,
    car: &CarFacts,
) -> Result<Option<ChargeRecord>, Code> {
    if let Some(record) = &car.record
        && inventory_shows_override(context, car, record)
    {
        return Ok(Some(record.overridden()));
    }
    let observation = match &car.observation {
        Ok(observation) => observation,
        Err(Code::VehicleNotAdmitted) => return Err(Code::VehicleNotAdmitted),
        Err(_) => return Ok(car.record.clone()),
    };
    let limit = match observation.limit_if_fresh() {
        Ok(limit) => limit,
        Err(Code::StateStale) => return Ok(car.record.clone()),
        Err(code) => return Err(code),
    };
    let Some(record) = &car.record else {
        if car.is_bystander {
            return Ok(None);
        }
        let enrollment = context.enrollment;
        admit_baseline(limit, enrollment.daily_limit_percent, &car.earlier_raises)?;
        return Ok(Some(ChargeRecord::first_sight(
            &enrollment.owner_chat,
            &car.vehicle.vin,
            &enrollment.enrollment_id,
            enrollment.home_timezone,
            context.time.today,
            limit,
        )));
    };
    let changed = match record.settled_limit() {
        Some(expected) => (expected != limit).then(|| record.overridden()),
        None => record.read_back(limit, observation.state.at.into()),
    };
    Ok(Some(changed.unwrap_or_else(|| record.clone())))
}

/// The inventory holds a state too. It may lag behind the car's own, so it counts only where no lag
/// can explain it.
fn inventory_shows_override(context: &Context<'_>, car: &CarFacts, record: &ChargeRecord) -> bool {
    let Some(listed) = car.listed_limit else { return false };
    let Some(settled) = record.settled_limit() else {
        return record.is_overridden_by(listed.limit, listed.at.into());
    };
    // A settled record keeps no time, so the state must be newer than any that can have settled it.
    let time = context.time;
    let is_newest = match &car.observation {
        Ok(seen) => seen.limit_if_fresh() == Ok(settled) && listed.at > seen.state.at,
        // Tessie dates a state in whole milliseconds.
        Err(_) => listed.at.timestamp_millis() >= time.now.timestamp_millis(),
    };
    let is_after_the_raise =
        record.managed().is_some() && listed.at > time.home.start(record.day().next(), 1);
    listed.limit != settled && (is_newest || is_after_the_raise)
}

/// Whether the limit that a car shows at first sight may become its baseline. A limit that we set
/// ourselves must never do so, unless the operator has enrolled it as the daily limit.
pub fn admit_baseline(
    shown: Limit,
    daily: Option<Limit>,
    earlier_raises: &[EarlierRaise],
) -> Result<(), Code> {
    if daily == Some(shown) {
        Ok(())
    } else if earlier_raises.iter().any(|raise| raise.limit == shown) {
        Err(Code::EarlierEpochRaised)
    } else if daily.is_some() {
        Err(Code::BaselineMismatch)
    } else {
        Ok(())
    }
}
