//! The only code that commands a car: the intent, the journal, the preflight, one POST, and then
//! the receipt or the no-send witness. It never plans, and never repeats a command.

mod boundary;

use charge_planner::HomeTime;
use charge_survey::{Authority, Preflight, PreflightFailure, Sources};
use charge_types::{Code, Hex32, Limit, Result};
use enrollment::Vehicle;
use gate_records::{Action, Attempt, ChargeRecord, Record};
use gate_store::{Staged, Stored, Writer};
use gateway::Commands;

pub use boundary::Answer;
use boundary::{Cleared, Journaled};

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
}

/// How far a planned command got. Its record says the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// The POST was made.
    Sent,
    /// The preflight objected.
    Stopped(PreflightFailure),
}

impl Broker<'_> {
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
        let (attempt, unsent) =
            intent.pending().zip(intent.not_dispatched()).ok_or(Code::RecordChanged)?;
        record.settled_limit().ok_or(Code::RecordChanged)?;
        // The largest record that this attempt can lead to must fit too.
        intent
            .accepted(attempt.attempted_at)
            .map(|accepted| Writer::bytes_within_limit(&accepted.overridden()))
            .transpose()?;
        // Staged first, so that a disk that fills up cannot leave an unsent command uncertain.
        let witness = self.writer.stage(unsent)?;
        let cleared = match self.clear(record, intent, attempt, preflight) {
            Ok(Ok(cleared)) => cleared,
            Ok(Err(failure @ PreflightFailure::Overridden(_))) => {
                return Ok(Dispatch::Stopped(failure));
            }
            Ok(Err(failure)) => {
                return self
                    .record_not_dispatched(witness, intent)
                    .map(|()| Dispatch::Stopped(failure));
            }
            Err(refusal) => {
                // If the witness cannot be stored either, the record stays uncertain, which is safe.
                let _ = self.record_not_dispatched(witness, intent);
                return Err(refusal);
            }
        };
        let (answer, journaled) = cleared.post(self);
        // Only now, so that no I/O comes between the fence and the POST. Its room serves the receipt.
        drop(witness);
        let answered = match answer {
            Answer::Accepted(dispatched_at) => intent.accepted(dispatched_at),
            Answer::Refused => intent.refused(),
            Answer::Uncertain => None,
        };
        // Either receipt is enough for a later poll, so the failure of one does not skip the other.
        let recorded = answered
            .map_or(Ok(()), |answered| self.writer.replace(record, answered, Writer::UNFENCED));
        journaled.and(recorded).map(|()| Dispatch::Sent)
    }

    /// Everything before the POST boundary.
    fn clear(
        &self,
        record: &mut Stored<ChargeRecord>,
        intent: &ChargeRecord,
        attempt: &Attempt,
        preflight: Preflight<'_>,
    ) -> Result<Result<Cleared, PreflightFailure>> {
        self.writer.replace(record, intent.clone(), &|| self.fence())?;
        let journaled = Journaled::write(self, &attempt.request_id, intent.vin(), attempt.to)?;
        if let Err(failure) = preflight.recheck(self.sources, self.authority, attempt.from) {
            if let PreflightFailure::Overridden(_) = failure {
                self.writer.replace(record, intent.overridden(), &|| self.fence())?;
            }
            return Ok(Err(failure));
        }
        self.writer.store().confirm(record)?;
        let cleared = journaled.pass_fence(self)?;
        let now = HomeTime::new(self.sources.clock.now(), self.authority.enrollment());
        let is_too_late = attempt.action == Action::Raise && !preflight.time.is_same_evening(&now);
        Ok(if is_too_late { Err(Code::FactsChanged.into()) } else { Ok(cleared) })
    }

    /// Records that `intent` was never sent, if it is what the store holds. It is read back because
    /// a write that failed may still have taken effect.
    fn record_not_dispatched(
        &self,
        witness: Staged<'_, ChargeRecord>,
        intent: &ChargeRecord,
    ) -> Result<()> {
        let stored = self.writer.store().load::<ChargeRecord>(&intent.name())?;
        witness.replace(
            &mut stored.filter(|stored| **stored == *intent).ok_or(Code::RecordChanged)?,
            Writer::UNFENCED,
        )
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
        for record in records.iter_mut().filter(|record| *record.vin() == car.vin) {
            self.writer.replace(record, record.overridden(), &|| self.fence())?;
        }
        let journaled = Journaled::write(self, request_id, &car.vin, percent)?;
        if self.authority.fleet(self.sources)?.get(&car.vin) != Some(car) {
            return Err(Code::VehicleNotAdmitted.into());
        }
        // An error now would read as "not sent", and nothing recovers from a manual receipt.
        Ok(journaled.pass_fence(self)?.post(self).0)
    }
}
