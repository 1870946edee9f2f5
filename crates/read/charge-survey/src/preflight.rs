//! Reading again, just before a command, everything that it was decided on.

use charge_planner::{CarFacts, HomeTime};
use charge_types::{Code, Limit, limits};
use gateway::Batch;

use crate::calendar::{PlanTickets, ask_rereads};
use crate::{Authority, Sources};

/// The facts behind one car's command.
#[derive(Clone, Copy)]
pub struct Preflight<'a> {
    /// The moment of the survey.
    pub time: HomeTime,
    /// The car as surveyed.
    pub car: &'a CarFacts,
}

/// Why a command must not be sent after all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PreflightFailure {
    /// The car shows another limit, so the owner has changed it.
    Overridden(Limit),
    /// Something else has changed or cannot be read.
    Unsure(Code),
}

impl From<Code> for PreflightFailure {
    fn from(code: Code) -> Self {
        // The preflight's budget is one read's, so running out of it is a slow provider.
        Self::Unsure(if code == Code::Deferred { Code::ProviderTimeout } else { code })
    }
}

impl Preflight<'_> {
    /// Checks in one round trip that the car still shows `from`, is admitted under the same
    /// alias, and has the same legs at the same revisions.
    pub fn recheck(
        &self,
        sources: &Sources<'_>,
        authority: &Authority,
        from: Limit,
    ) -> Result<(), PreflightFailure> {
        let (car, deadline) = (self.car, sources.clock.monotonic() + limits::READ);
        let mut batch = Batch::default();
        let tickets = PlanTickets::ask(&mut batch, self.time);
        let rereads = ask_rereads(&mut batch, car.record.as_ref());
        let state = batch.ask(tessie_client::state(&car.vehicle.vin));
        let answers = batch.run(sources.network, limits::READ);

        // The limit comes first: an override must be recorded whatever else has failed.
        let state = answers.take(state)?;
        let shown = car.observed()?.0.later_limit(state, sources.clock.now())?;
        if shown != from {
            return Err(PreflightFailure::Overridden(shown));
        }
        let plan = tickets.take(&answers, sources, authority, deadline);
        plan.agenda.as_ref().map_err(|refusal| refusal.code)?;
        let retained = plan.retained(&answers, rereads);
        let is_unchanged = plan
            .fleet
            .as_ref()
            .is_ok_and(|fleet| fleet.get(&car.vehicle.vin) == Some(&car.vehicle))
            && plan.legs_of(&car.vehicle.vin).eq(car
                .itinerary
                .legs()
                .iter()
                .map(|planned| &planned.leg))
            && retained == car.retained;
        if is_unchanged {
            Ok(())
        } else {
            Err(retained.unknown.unwrap_or(Code::FactsChanged).into())
        }
    }
}
