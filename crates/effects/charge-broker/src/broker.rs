//! A poll's command, and the owner's own.

use charge_planner::HomeTime;
use charge_survey::{Authority, Preflight, PreflightFailure, Sources};
use charge_types::{Code, Hex32, Limit, Refusal, Result, Vin};
use enrollment::Vehicle;
use gate_records::{Action, Attempt, ChargeRecord, Record};
use gate_store::{Staged, Stored, Writer};
use gateway::Commands;
use stop_signals::{StopSignals, uninterrupted};

use crate::boundary::{Answer, Journaled, ReadyToPost};

/// The way to the car, for one holder of the store's lock.
#[derive(Clone, Copy)]
pub struct Broker<'a> {
    /// Where the preflight and the fence read from.
    pub sources: &'a Sources<'a>,
    /// The right to act.
    pub authority: &'a Authority,
    /// The locked store.
    pub writer: &'a Writer<'a>,
    /// The POST.
    pub commands: &'a dyn Commands,
    /// Requests to stop, which wait from the intent until the receipt.
    pub signals: &'a dyn StopSignals,
}

/// How far a planned command got. Its record says the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum Dispatch {
    /// The POST was made.
    Sent,
    /// It was not, because the preflight failed.
    NotSent(PreflightFailure),
}

/// Why a command did not reach the boundary.
enum NotReady {
    /// It concerns this car, and the poll goes on.
    Preflight(PreflightFailure),
    /// The store or the authority failed, which ends the poll.
    Refused(Refusal),
}

impl From<Refusal> for NotReady {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<'a> Broker<'a> {
    /// Reads all authority again.
    pub fn fence(&self) -> Result<()> {
        self.authority.fence(self.sources)
    }

    /// Moves a record to `intent`, which must hold a fresh attempt, and sends that attempt once.
    pub fn dispatch(
        &self,
        record: &mut Stored<ChargeRecord>,
        intent: &ChargeRecord,
        preflight: Preflight<'_>,
    ) -> Result<Dispatch> {
        uninterrupted(self.signals, || self.send(record, intent, preflight))
    }

    fn send(
        &self,
        record: &mut Stored<ChargeRecord>,
        intent: &ChargeRecord,
        preflight: Preflight<'_>,
    ) -> Result<Dispatch> {
        #[expect(clippy::disallowed_methods, reason = "the broker is the one witness")]
        let not_dispatched = intent.not_dispatched().ok_or(Code::RecordChanged)?;
        let attempt = intent.pending().ok_or(Code::RecordChanged)?;
        let is_idle_or_active = record.settled_limit().is_some();
        if !is_idle_or_active {
            return Err(Code::RecordChanged.into());
        }
        // The largest record that this attempt can lead to must fit too.
        if let Some(accepted) = intent.accepted(attempt.attempted_at) {
            Writer::bytes_within_limit(&accepted.overridden())?;
        }
        // The witness, which is the record for "never sent", is written now and only renamed later,
        // so that a disk that fills up cannot leave an unsent command uncertain.
        let witness = self.writer.stage(not_dispatched)?;
        let ready = match self.prepare_post(record, intent, attempt, preflight) {
            Ok(ready) => ready,
            Err(NotReady::Preflight(failure)) => {
                if let PreflightFailure::Unsure(_) = failure {
                    self.record_not_dispatched(witness, record, intent)?;
                }
                return Ok(Dispatch::NotSent(failure));
            }
            Err(NotReady::Refused(refusal)) => {
                // If the witness cannot be stored either, the record stays uncertain, which is safe.
                let _ = self.record_not_dispatched(witness, record, intent);
                return Err(refusal);
            }
        };
        let posted = ready.post(self.writer, self.sources.clock);
        // Deleting the unused witness frees the disk space that the receipt needs. It is done only
        // now so that no I/O comes between the fence and the POST.
        drop(witness);
        let answered = match posted.answer {
            Answer::Accepted(dispatched_at) => intent.accepted(dispatched_at),
            Answer::Refused => intent.refused(),
            Answer::Uncertain => None,
        };
        // The record is written even if the journal was not. A later poll can take up an acceptance
        // from either.
        let recorded = match answered {
            Some(answered) => self.writer.replace(record, answered, Writer::UNFENCED),
            None => Ok(()),
        };
        posted.journaled?;
        recorded?;
        Ok(Dispatch::Sent)
    }

    /// Everything before the boundary.
    fn prepare_post(
        &self,
        record: &mut Stored<ChargeRecord>,
        intent: &ChargeRecord,
        attempt: &Attempt,
        preflight: Preflight<'_>,
    ) -> Result<ReadyToPost<'a>, NotReady> {
        let unsure = |code| NotReady::Preflight(PreflightFailure::Unsure(code));
        self.writer.replace(record, intent.clone(), &|| self.fence())?;
        let journaled = self.journal(&attempt.request_id, intent.vin(), attempt.to)?;
        let connection = self.commands.connect(tessie_client::BASE);
        if let Err(failure) = preflight.recheck(self.sources, self.authority, attempt.from) {
            if let PreflightFailure::Overridden(_) = failure {
                self.writer.replace(record, intent.overridden(), &|| self.fence())?;
            }
            return Err(NotReady::Preflight(failure));
        }
        let connected = journaled.on(connection).map_err(unsure)?;
        self.writer.store().confirm(record)?;
        let ready = connected.pass_fence(&|| self.fence())?;

        let now = HomeTime::new(self.sources.clock.now(), self.authority.enrollment());
        if attempt.action == Action::Raise && !preflight.time.is_same_evening(&now) {
            return Err(unsure(Code::FactsChanged));
        }
        if self.signals.is_requested() {
            return Err(unsure(Code::Deferred));
        }
        Ok(ready)
    }

    fn journal(&self, request_id: &Hex32, vin: &Vin, percent: Limit) -> Result<Journaled> {
        let owner_chat = &self.authority.main().jid;
        Journaled::write(self.writer, &|| self.fence(), owner_chat, request_id, vin, percent)
    }

    /// Records that `intent` was never sent, if it is what the store holds. It is read back because
    /// a write that failed may still have taken effect.
    fn record_not_dispatched(
        &self,
        witness: Staged<'_, ChargeRecord>,
        record: &mut Stored<ChargeRecord>,
        intent: &ChargeRecord,
    ) -> Result<()> {
        match self.writer.store().load::<ChargeRecord>(&intent.name())? {
            Some(stored) if *stored == *intent => {
                *record = stored;
                witness.replace(record, Writer::UNFENCED)
            }
            _ => Err(Code::RecordChanged.into()),
        }
    }

    /// The owner's own command. The car's records of every epoch become overridden first, so that
    /// no poll takes the new limit for its own work, even if the owner later sets the old one again.
    pub fn manual(
        &self,
        records: &mut [Stored<ChargeRecord>],
        car: &Vehicle,
        percent: Limit,
        request_id: &Hex32,
    ) -> Result<Answer> {
        // The connection comes first, so that a command that cannot be sent stops no automation.
        let mut connection = self.commands.connect(tessie_client::BASE);
        connection.check_open()?;
        uninterrupted(self.signals, || {
            for record in records.iter_mut().filter(|record| *record.vin() == car.vin) {
                self.writer.replace(record, record.overridden(), &|| self.fence())?;
            }
            let journaled = self.journal(request_id, &car.vin, percent)?;
            if self.authority.fleet(self.sources)?.get(&car.vin) != Some(car) {
                return Err(Code::VehicleNotAdmitted.into());
            }
            let ready = journaled.on(connection)?.pass_fence(&|| self.fence())?;
            if self.signals.is_requested() {
                return Err(Code::Deferred.into());
            }
            // A failure to journal the answer is dropped: an error now would read as "not sent",
            // and no poll ever needs a manual command's receipt.
            Ok(ready.post(self.writer, self.sources.clock).answer)
        })
    }
}
