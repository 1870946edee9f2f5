//! The owner's manual limit.

use charge_broker::Answer;
use charge_survey::{Authority, Sources};
use charge_types::{Code, Limit, Result};
use gate_store::{Lock, Writer};
use serde::Serialize;

use crate::Effects;

/// What a manual command came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Manual {
    /// The car's alias.
    pub vehicle: String,
    /// The limit that was sent.
    pub percent: Limit,
    /// Tessie's answer.
    pub outcome: ManualOutcome,
    /// Whether the car has a record in this epoch, which is now overridden.
    pub automation_stopped: bool,
}

/// Tessie's answer to a manual command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ManualOutcome {
    /// Accepted, which is not proof that the car shows it.
    Accepted,
    /// Refused.
    Refused,
    /// The effect is unknown.
    Uncertain,
}

/// Sets a car's limit once, with a poll's authority, after any running poll has finished.
/// `confirmation` must be the car's alias followed by `:set_charge_limit`.
pub fn set_limit(
    sources: &Sources<'_>,
    effects: &Effects<'_>,
    selector: &str,
    percent: Limit,
    confirmation: &str,
) -> Result<Manual> {
    let writer = Writer::lock(sources.store(), effects.disk, Lock::OrWait)?;
    let (authority, mut gates) = Authority::with_gates(sources)?;
    let fleet = authority.fleet(sources)?;
    let car = fleet.require(selector)?;
    if confirmation.strip_suffix(":set_charge_limit") != Some(&car.alias) {
        return Err(
            Code::ConfirmationMismatch.at(format_args!("expected {}:set_charge_limit", car.alias))
        );
    }
    let broker = effects.broker(sources, &authority, &writer);
    let outcome = match broker.manual(&mut gates.charges, car, percent, &effects.ids.fresh()?)? {
        Answer::Accepted(_) => ManualOutcome::Accepted,
        Answer::Refused => ManualOutcome::Refused,
        Answer::Uncertain => ManualOutcome::Uncertain,
    };
    let automation_stopped = authority.current(&gates).any(|record| *record.vin() == car.vin);
    Ok(Manual { vehicle: car.alias.clone(), percent, outcome, automation_stopped })
}
