//! Whether an enrollment may keep the present epoch, or start a new one.

use charge_diagnostics::present_epochs;
use charge_survey::{CarReads, Sources, recover};
use charge_types::{Code, Result, limits};
use enrollment::{Enrollment, Policy};
use gate_records::ChargeRecord;
use gate_store::Gates;
use gateway::Batch;

/// What an enrollment does to the epoch.
pub(crate) enum EpochChange {
    /// It carries on.
    Kept,
    /// A new one starts. The present one has these cars raised, or about to be.
    New { on_a_trip: Vec<ChargeRecord> },
}

pub(crate) fn epoch_change(
    sources: &Sources<'_>,
    old: &Policy,
    new: &Enrollment,
    gates: &Gates,
) -> Result<EpochChange> {
    let present = present_epochs(old, gates);
    let records = || gates.charges.iter().map(|stored| &**stored);
    let mut same_id = records().filter(|record| *record.epoch() == new.enrollment_id);
    if present.contains(&new.enrollment_id) {
        let daily = new.daily_limit_percent;
        let is_changed = match old.enrollment() {
            Ok(old) => old.daily_limit_percent != daily,
            // The enrollment that is being put back is gone, but its records show its daily limit.
            Err(_) => daily.is_some() && same_id.any(|record| Some(record.baseline()) != daily),
        };
        return if is_changed {
            Err(Code::DailyLimitChanged.into())
        } else {
            Ok(EpochChange::Kept)
        };
    }
    if same_id.next().is_some() {
        return Err(Code::EpochReused.into());
    }
    let mut on_a_trip = Vec::new();
    for record in records().filter(|record| present.contains(record.epoch())) {
        let record = recover(sources.store(), record)?;
        if record.is_on_a_trip() {
            on_a_trip.push(record);
        }
    }
    Ok(EpochChange::New { on_a_trip })
}

/// The records among these whose car shows a limit that we raised it to, or cannot be read.
pub(crate) fn still_raised(sources: &Sources<'_>, records: Vec<ChargeRecord>) -> Vec<ChargeRecord> {
    let mut batch = Batch::default();
    let asked: Vec<_> =
        records.iter().map(|record| CarReads::ask(&mut batch, record.vin())).collect();
    let answers = batch.run(sources.network, limits::PLANNING);
    let is_raised = |(record, reads): (ChargeRecord, CarReads)| {
        let shown = reads.take(&answers, sources.clock.now()).observation.and_then(|it| it.limit());
        let is_back = shown.is_ok_and(|shown| record.raised_limits().all(|raised| raised != shown));
        (!is_back).then_some(record)
    };
    records.into_iter().zip(asked).filter_map(is_raised).collect()
}
