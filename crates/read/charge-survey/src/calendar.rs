//! The reads that a plan rests on, made once for the survey and again for each preflight.

use std::time::Duration;

use calendar_client::Page;
use charge_planner::{Agenda, CarFacts, Due, HomeTime, Leg, Retained};
use charge_types::{Clock, Code, Entry, FleetEntry, Reread, Result, Timestamp, Vin, limits};
use enrollment::Fleet;
use gate_records::{ChargeRecord, LegRef};
use gateway::{Answers, Batch, Reads, Ticket};

use crate::{Authority, Sources};

/// The fleet, and the agenda or the reason why the plan is held.
pub(crate) struct Plan {
    pub(crate) fleet: Result<Fleet>,
    pub(crate) agenda: Result<Agenda>,
    time: HomeTime,
}

pub(crate) struct PlanTickets {
    inventory: Ticket<Vec<FleetEntry>>,
    first_page: Ticket<Page>,
    time: HomeTime,
}

pub(crate) type RereadTickets<'a> = Vec<(&'a LegRef, Ticket<Reread>)>;

pub(crate) fn ask_rereads<'a>(
    batch: &mut Batch,
    record: Option<&'a ChargeRecord>,
) -> RereadTickets<'a> {
    let legs = record
        .filter(|record| CarFacts::has_legs_to_reread(record))
        .map(|record| record.legs().refs());
    legs.unwrap_or_default()
        .iter()
        .map(|leg| (leg, batch.ask(calendar_client::reread(&leg.id))))
        .collect()
}

impl PlanTickets {
    pub(crate) fn ask(batch: &mut Batch, time: HomeTime) -> Self {
        let (from, to) = time.window();
        Self {
            inventory: batch.ask(tessie_client::inventory()),
            first_page: batch.ask(calendar_client::list(from, to, None)),
            time,
        }
    }

    pub(crate) fn take(
        self,
        answers: &Answers,
        sources: &Sources<'_>,
        authority: &Authority,
        deadline: Duration,
    ) -> Plan {
        let fleet = answers
            .take(self.inventory)
            .map_err(Into::into)
            .and_then(|rows| authority.policy().admit(&rows));
        let agenda = fleet.as_ref().map_err(Clone::clone).and_then(|fleet| {
            let entries = list_window(
                answers.take(self.first_page),
                self.time.window(),
                sources.network,
                sources.clock,
                deadline,
            )?;
            Agenda::new(&entries, &self.time, authority.enrollment(), fleet)
        });
        Plan { fleet, agenda, time: self.time }
    }
}

/// Follows a listing from its first page to its last. A partial one is no listing.
pub fn list_window(
    first_page: Result<Page, Code>,
    (from, to): (Timestamp, Timestamp),
    network: &dyn Reads,
    clock: &dyn Clock,
    deadline: Duration,
) -> Result<Vec<Entry>, Code> {
    let unfinished = |code| if code == Code::Deferred { Code::CalendarUnavailable } else { code };
    let mut listing = first_page.map_err(unfinished)?;
    for _ in 1..limits::CALENDAR_PAGES {
        let Some(token) = &listing.next else { break };
        let read = calendar_client::list(from, to, Some(token));
        let page = read.alone(network, clock.until(deadline)).map_err(unfinished)?;
        listing.entries.extend(page.entries);
        listing.next = page.next;
    }
    if listing.next.is_some() { Err(Code::TooManyLegs) } else { Ok(listing.entries) }
}

impl Plan {
    /// A car's legs: today's, and in the evening tomorrow's.
    pub(crate) fn legs_of<'a>(&'a self, vin: &'a Vin) -> impl Iterator<Item = &'a Leg> {
        let legs = self.agenda.iter().flat_map(|agenda| agenda.legs_of(vin));
        legs.filter(|leg| self.time.evening || leg.due == Due::Today)
    }

    pub(crate) fn retained(&self, answers: &Answers, tickets: RereadTickets<'_>) -> Retained {
        let rereads = tickets.into_iter().map(|(leg, ticket)| (leg, answers.take(ticket)));
        Retained::new(rereads, self.agenda.as_ref().ok(), self.time.now)
    }
}
