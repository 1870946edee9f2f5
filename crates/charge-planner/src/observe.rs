//! What a look at the car does to its record, before any planning.

use charge_types::Code;
use gate_records::ChargeRecord;

use crate::{CarFacts, Context};

/// The record as the sighting leaves it, or the reason why the car holds whatever its legs are.
/// A state that is missing or too old changes nothing.
pub(crate) fn observe(context: &Context<'_>, car: &CarFacts) -> Result<Option<ChargeRecord>, Code> {
    let (sighting, limit) = match car.observed() {
        Ok(observed) => observed,
        Err(code @ (Code::LimitOutOfRange | Code::VehicleNotAdmitted)) => return Err(code),
        Err(_) => return Ok(car.record.clone()),
    };
    let Some(record) = &car.record else {
        let enrollment = context.enrollment;
        // A limit that an earlier epoch raised must never become the daily one.
        let is_daily = enrollment.daily_limit == Some(limit);
        if !is_daily && car.earlier_baselines.iter().any(|baseline| *baseline != limit) {
            return Err(Code::StillRaised);
        }
        if !is_daily && enrollment.daily_limit.is_some() {
            return Err(Code::BaselineMismatch);
        }
        let (owner, vin, today) = (&enrollment.owner_chat, &car.vehicle.vin, context.moment.today);
        return Ok(Some(ChargeRecord::first_sight(
            owner,
            vin,
            &enrollment.id,
            enrollment.home,
            today,
            limit,
        )));
    };
    Ok(Some(match record.settled_limit() {
        Some(expected) if expected != limit => record.overridden(),
        _ => record.read_back(limit, sighting.state.at.into()).unwrap_or_else(|| record.clone()),
    }))
}
