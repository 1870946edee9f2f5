//! The calendar and the fleet, which are read for the survey and again for each preflight.

use std::time::Duration;

use calendar_client::Page;
use charge_planner::{Agenda, CarFacts, DaysAhead, HomeTime, Leg, Retained};
use charge_types::{
    Clock, Code, Entry, FleetEntry, Refusal, Reread, Result, Timestamp, Vin, limits,
};
use chrono::TimeDelta;
use enrollment::{Enrollment, Fleet};
use gate_records::{ChargeRecord, LegRef};
use gateway::{Answers, Batch, Reads, Ticket};

use crate::{Authority, Sources};

/// The host's clock is wrong when it is farther than this from Calendar's.
const CLOCK_TOLERANCE: TimeDelta = TimeDelta::hours(1);

/// The fleet, and the drives of today and tomorrow.
pub(crate) struct FleetAndAgenda {
    pub(crate) fleet: Result<Fleet>,
    /// The inventory's rows for the cars of that fleet.
    pub(crate) admitted: Vec<FleetEntry>,
    pub(crate) agenda: Result<Agenda>,
    /// Why the whole plan is held.
    pub(crate) hold: Option<Refusal>,
    pub(crate) is_tomorrow_free: bool,
    pub(crate) is_evening_in_doubt: bool,
    time: HomeTime,
}

/// The two reads that a [`FleetAndAgenda`] starts from.
pub(crate) struct FleetAndAgendaReads {
    inventory: Ticket<Vec<FleetEntry>>,
    listing: Listing,
    time: HomeTime,
}

/// A listing of the calendar, whose first page is part of a batch.
pub(crate) struct Listing {
    first_page: Ticket<Page>,
    window: (Timestamp, Timestamp),
}

/// What a listing gave.
pub(crate) struct Listed {
    pub(crate) entries: Result<Vec<Entry>, Code>,
    /// The time on Calendar's clock, if the host's is wrong.
    true_time: Option<Timestamp>,
}

impl Listing {
    /// Asks for the drives from today through the `last` day.
    pub(crate) fn ask(batch: &mut Batch, time: HomeTime, last: DaysAhead) -> Self {
        let window = time.window(last);
        Self { first_page: batch.ask(calendar_client::list(window.0, window.1, None)), window }
    }

    pub(crate) fn take(
        self,
        answers: &Answers,
        sources: &Sources<'_>,
        deadline: Duration,
    ) -> Listed {
        let (first_page, clock) = (answers.take(self.first_page), sources.clock);
        let date = first_page.as_ref().ok().and_then(|page| page.date);
        Listed {
            true_time: date.filter(|date| (*date - clock.now()).abs() > CLOCK_TOLERANCE),
            entries: list_window(first_page, self.window, sources.network, clock, deadline),
        }
    }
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
        let inventory = batch.ask(tessie_client::inventory());
        Self { inventory, listing: Listing::ask(batch, time, DaysAhead::TOMORROW), time }
    }

    pub(crate) fn take(
        self,
        answers: &Answers,
        sources: &Sources<'_>,
        authority: &Authority,
        deadline: Duration,
    ) -> FleetAndAgenda {
        let (Self { inventory, listing, time }, enrollment) = (self, authority.enrollment());
        let inventory = answers.take(inventory);
        let fleet =
            inventory.as_ref().map(|cars| authority.policy().admit(cars)).map_err(|code| *code);
        let mut admitted = inventory.unwrap_or_default();
        admitted.retain(|car| fleet.as_ref().is_ok_and(|fleet| fleet.get(&car.vin).is_some()));

        let Listed { entries, true_time } = listing.take(answers, sources, deadline);
        let agenda = match (&fleet, &entries) {
            (Ok(fleet), Ok(entries)) => {
                Agenda::new(entries, &time, DaysAhead::TOMORROW, enrollment, fleet)
            }
            (Err(code), _) | (_, Err(code)) => Err((*code).into()),
        };
        let hold = match &agenda {
            _ if true_time.is_some() => Some(Code::ClockWrong.into()),
            Ok(agenda) => agenda.faults.first().map(|fault| fault.refusal.clone()),
            Err(refusal) => Some(refusal.clone()),
        };
        let is_same_evening = |at| time.is_same_evening(&HomeTime::new(at, enrollment));
        FleetAndAgenda {
            fleet: fleet.map_err(Into::into),
            admitted,
            agenda,
            hold,
            is_tomorrow_free: entries.is_ok_and(|entries| Agenda::ends_today(&entries, &time)),
            is_evening_in_doubt: !true_time.is_none_or(is_same_evening),
            time,
        }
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
    /// Takes in the days after tomorrow, from a longer listing.
    pub(crate) fn add_later_days(
        &mut self,
        entries: &[Entry],
        enrollment: &Enrollment,
    ) -> Result<(), Code> {
        if let (Ok(fleet), Ok(agenda)) = (&self.fleet, &mut self.agenda) {
            let longer = Agenda::new(entries, &self.time, DaysAhead::FARTHEST, enrollment, fleet);
            agenda.add_later_days(longer.map_err(|refusal| refusal.code)?);
        }
        Ok(())
    }

    /// A car's legs: today's, and in the evening the later ones.
    pub(crate) fn legs_of<'a>(&'a self, vin: &'a Vin) -> impl Iterator<Item = &'a Leg> {
        let legs = self.agenda.iter().flat_map(|agenda| agenda.legs_of(vin));
        legs.filter(|leg| self.time.evening || leg.day == DaysAhead::TODAY)
    }

    pub(crate) fn retained(&self, answers: &Answers, rereads: Rereads<'_>) -> Retained {
        let rereads = rereads.into_iter().map(|(leg, ticket)| (leg, answers.take(ticket)));
        Retained::new(rereads, self.agenda.as_ref().ok(), self.time.now)
    }
}
