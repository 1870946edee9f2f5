//! What a look at the car does to its record, before any planning.

use charge_types::{Code, Limit};
use gate_records::ChargeRecord;

use crate::{CarFacts, Context};

/// The record as the observation leaves it, or the reason why the car holds whatever its legs are.
/// A state that is missing or too old changes nothing.
pub(crate) fn observe(context: &Context<'_>, car: &CarFacts) -> Result<Option<ChargeRecord>, Code> {
    let shown = car
        .observation
        .as_ref()
        .map_err(|code| *code)
        .and_then(|observation| Ok((observation, observation.shown_limit()?)));
    let (observation, limit) = match shown {
        Ok(observed) => observed,
        Err(code @ (Code::LimitOutOfRange | Code::VehicleNotAdmitted)) => return Err(code),
        Err(_) => return Ok(car.record.clone()),
    };
    let Some(record) = &car.record else {
        let enrollment = context.enrollment;
        admit_baseline(limit, enrollment.daily_limit_percent, &car.earlier_baselines)?;
        let (owner, vin, today) = (&enrollment.owner_chat, &car.vehicle.vin, context.time.today);
        return Ok(Some(ChargeRecord::first_sight(
            owner,
            vin,
            &enrollment.enrollment_id,
            enrollment.home_timezone,
            today,
            limit,
        )));
    };
    Ok(Some(match record.settled_limit() {
        Some(expected) if expected != limit => record.overridden(),
        _ => record.read_back(limit, observation.state.at.into()).unwrap_or_else(|| record.clone()),
    }))
}

/// Whether the limit that a car shows at first sight may become its baseline. One that an earlier
/// epoch raised must never do so, unless the operator has enrolled it as the daily limit.
pub fn admit_baseline(
    shown: Limit,
    daily: Option<Limit>,
    earlier_baselines: &[Limit],
) -> Result<(), Code> {
    if daily == Some(shown) {
        Ok(())
    } else if earlier_baselines.iter().any(|baseline| *baseline != shown) {
        Err(Code::StillRaised)
    } else {
        daily.map_or(Ok(()), |_| Err(Code::BaselineMismatch))
    }
}
