//! The car that is meant when the operator names none.

use charge_survey::{Authority, Sources};
use charge_types::{Result, limits};
use enrollment::{Fleet, Policy};

use crate::draft::paused_enrollment;

/// `named` if there is one; else the enrollment's default, the policy's, or the only car.
pub fn named_or_usual_car(sources: &Sources<'_>, named: Option<&str>) -> Result<String> {
    if let Some(selector) = named {
        return Ok(selector.to_owned());
    }
    let authority = Authority::establish(sources)?;
    let default = authority.enrollment().default_vehicle.as_ref();
    match default.or(authority.policy().default_vehicle.as_ref()) {
        Some(selector) => Ok(selector.clone()),
        None => Ok(authority.fleet(sources)?.only_car()?.vin.to_string()),
    }
}

/// The cars to choose the usual one from, when a first draft has several and no default.
pub fn usual_car_choices(sources: &Sources<'_>) -> Result<Option<Fleet>> {
    let policy = Policy::parse(&sources.store().policy()?)?;
    let is_first = policy.enrollment().is_err() && paused_enrollment(sources, &policy)?.is_none();
    if !is_first || policy.default_vehicle.is_some() {
        return Ok(None);
    }
    let fleet = policy.admit(&tessie_client::inventory().alone(sources.network, limits::PLANNING)?);
    Ok(Some(fleet).filter(|fleet| fleet.cars().len() > 1))
}
