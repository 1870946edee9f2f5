//! Reading the car's limit, the fleet and the legs again, just before a command. The charge, the
//! cable and the position are not compared, since they change all the time.

use charge_planner::{DaysAhead, HomeTime, RoutedCar};
use charge_types::{CarState, Code, Limit, limits};
use gateway::Batch;

use crate::calendar::{FleetAndAgendaReads, ask_rereads};
use crate::{Authority, Sources};

/// The facts behind one car's command, ready to be checked again.
#[derive(Clone, Copy)]
pub struct Preflight<'a> {
    /// The time of the survey.
    pub time: HomeTime,
    /// The car as surveyed.
    pub car: &'a RoutedCar,
}

/// Why a command must not be sent after all.
#[derive(Clone, Debug, PartialEq)]
pub enum PreflightFailure {
    /// This state shows another limit, so the owner has changed it.
    Overridden(Box<CarState>),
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
        let (car, deadline) = (&self.car.facts, sources.clock.monotonic() + limits::READ);
        let mut batch = Batch::default();
        let reads = FleetAndAgendaReads::ask(&mut batch, self.time);
        let rereads = ask_rereads(&mut batch, car.record.as_ref());
        let state = batch.ask(tessie_client::state(&car.vehicle.vin));
        let answers = batch.run(sources.network, limits::READ);

        // The limit comes first: an override must be recorded whatever else has failed.
        let state = answers.take(state)?;
        let surveyed = car.fresh_observation()?;
        if surveyed.later_limit(state, sources.clock.now())? != from {
            return Err(PreflightFailure::Overridden(Box::new(state)));
        }
        let listed = reads.take(&answers, sources, authority, deadline);
        if let Some(refusal) = &listed.hold {
            return Err(refusal.code.into());
        }
        let vin = &car.vehicle.vin;
        let is_same_car =
            listed.fleet.as_ref().is_ok_and(|fleet| fleet.get(vin) == Some(&car.vehicle));
        let surveyed_legs = self.car.itinerary.legs().iter().map(|planned| &planned.leg);
        let has_same_legs =
            listed.legs_of(vin).eq(surveyed_legs.filter(|leg| leg.day <= DaysAhead::TOMORROW));
        let retained = listed.retained(&answers, rereads);
        if is_same_car && has_same_legs && retained == car.retained {
            Ok(())
        } else {
            Err(retained.failure.unwrap_or(Code::FactsChanged).into())
        }
    }
}
