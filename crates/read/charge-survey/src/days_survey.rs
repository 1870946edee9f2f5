//! The facts for a look at the days ahead, on the same itinerary as a poll's.

use charge_planner::{
    Agenda, AgendaFault, CarFacts, Context, DaysAhead, HomeTime, Itinerary, Retained,
};
use charge_types::{Result, limits};
use gateway::Batch;

use crate::routes::route;
use crate::{Authority, CarReads, Sources, list_window};

/// The cars that have legs from today through some later day.
pub struct DaysSurvey<'a> {
    /// What is the same for every car.
    pub context: Context<'a>,
    /// The cars, each with all of those legs. Their records play no part.
    pub cars: Vec<CarFacts>,
    /// The blocks and mappings that would hold a poll on the evening before their day.
    pub faults: Vec<AgendaFault>,
}

impl<'a> DaysSurvey<'a> {
    /// Gathers the facts through the `last` day, then passes the fence.
    pub fn take(
        sources: &Sources<'_>,
        authority: &'a Authority,
        time: HomeTime,
        last: DaysAhead,
    ) -> Result<Self> {
        let (network, clock, enrollment) = (sources.network, sources.clock, authority.enrollment());
        let (deadline, window) = (clock.monotonic() + limits::PLANNING, time.window(last));
        let mut batch = Batch::default();
        let inventory = batch.ask(tessie_client::inventory());
        let first_page = batch.ask(calendar_client::list(window.0, window.1, None));
        let answers = batch.run(network, clock.until(deadline));
        let fleet = authority.policy().admit(&answers.take(inventory)?);
        let entries = list_window(answers.take(first_page), window, network, clock, deadline)?;
        let (agenda, faults) = Agenda::with_faults(&entries, &time, last, enrollment, &fleet)?;

        let (mut batch, mut asked) = (Batch::default(), Vec::new());
        for car in fleet.cars().iter().filter(|car| agenda.legs_of(&car.vin).next().is_some()) {
            let mut reads = CarReads::ask(&mut batch, &car.vin);
            reads.locate(&mut batch);
            reads.measure(&mut batch, time.now);
            asked.push((car, reads));
        }
        let (answers, mut cars) = (batch.run(network, clock.until(deadline)), Vec::new());
        for (car, reads) in asked {
            let replies = reads.take(&answers, clock.now());
            let mut itinerary = Itinerary::new(agenda.legs_of(&car.vin).cloned());
            faults.iter().filter_map(|fault| fault.day).for_each(|day| itinerary.doubt(day));
            cars.push(CarFacts {
                vehicle: car.clone(),
                record: None,
                earlier_raises: Vec::new(),
                observation: replies.observation,
                retained: Retained::default(),
                itinerary,
                measurements: replies.measurements,
            });
        }
        let admitted_cars = fleet.cars().len();
        let context =
            Context { time, enrollment, plan_hold: None, is_tomorrow_free: false, admitted_cars };
        route(&mut cars, |_| true, &context, sources, deadline);
        authority.fence(sources)?;
        Ok(Self { context, cars, faults })
    }
}
