//! The calendar and the fleet, which are read for the survey and again for each preflight.

use std::time::Duration;

use calendar_client::Page;
use charge_planner::{Agenda, CarFacts, DaysAhead, HomeTime, Leg, Retained};
use charge_types::{Clock, Code, Entry, FleetEntry, Reread, Result, Timestamp, Vin, limits};
use enrollment::Fleet;
use gate_records::{ChargeRecord, LegRef};
use gateway::{Answers, Batch, Reads, Ticket};

use crate::{Authority, Sources};

/// The fleet, and the agenda or the reason why the plan is held.
pub(crate) struct FleetAndAgenda {
    pub(crate) fleet: Result<Fleet>,
    pub(crate) agenda: Result<Agenda>,
    pub(crate) is_tomorrow_free: bool,
    time: HomeTime,
}

/// The two reads that a [`FleetAndAgenda`] starts from.
pub(crate) struct FleetAndAgendaReads {
    inventory: Ticket<Vec<FleetEntry>>,
    first_page: Ticket<Page>,
    time: HomeTime,
}

pub(crate) type Rereads<'a> = Vec<(&'a LegRef, Ticket<Reread>)>;

/// Asks again, by id, for each leg that a record's limit is up for.
pub(crate) fn ask_rereads<'a>(batch: &mut Batch, record: Option<&'a ChargeRecord>) -> Rereads<'a> {
    let Some(record) = record.filter(|record| CarFacts::has_legs_to_reread(record)) else {
        return Vec::new();
    };
    let legs = record.legs().refs().iter();
    legs.map(|leg| (leg, batch.ask(calendar_client::reread(&leg.id)))).collect()
}

impl FleetAndAgendaReads {
    pub(crate) fn ask(batch: &mut Batch, time: HomeTime) -> Self {
        let (from, to) = time.window(DaysAhead::TOMORROW);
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
    ) -> FleetAndAgenda {
        let Self { inventory, first_page, time } = self;
        let fleet = answers.take(inventory).map(|cars| authority.policy().admit(&cars));
        let (first_page, window) = (answers.take(first_page), time.window(DaysAhead::TOMORROW));
        let entries = list_window(first_page, window, sources.network, sources.clock, deadline);
        let agenda = match (&fleet, &entries) {
            (Ok(fleet), Ok(entries)) => Agenda::new(entries, &time, authority.enrollment(), fleet),
            (Err(code), _) | (_, Err(code)) => Err((*code).into()),
        };
        let is_tomorrow_free = entries.is_ok_and(|entries| Agenda::ends_today(&entries, &time));
        FleetAndAgenda { fleet: fleet.map_err(Into::into), agenda, is_tomorrow_free, time }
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
        listing.entry_bytes += page.entry_bytes;
        if listing.entry_bytes > limits::BLOCK_BYTES {
            return Err(Code::TooManyLegs);
        }
        listing.entries.extend(page.entries);
        listing.next = page.next;
    }
    if listing.next.is_some() { Err(Code::TooManyLegs) } else { Ok(listing.entries) }
}

impl FleetAndAgenda {
    /// A car's legs: today's, and in the evening tomorrow's.
    pub(crate) fn legs_of<'a>(&'a self, vin: &'a Vin) -> impl Iterator<Item = &'a Leg> {
        let legs = self.agenda.iter().flat_map(|agenda| agenda.legs_of(vin));
        legs.filter(|leg| self.time.evening || leg.day == DaysAhead::TODAY)
    }

    pub(crate) fn retained(&self, answers: &Answers, rereads: Rereads<'_>) -> Retained {
        let rereads = rereads.into_iter().map(|(leg, ticket)| (leg, answers.take(ticket)));
        Retained::new(rereads, self.agenda.as_ref().ok(), self.time.now)
    }
}
