//! What the store alone settles about an interrupted command.

use charge_types::Result;
use gate_records::{ChargeRecord, Hold, Journal, Phase, Receipt, Record};
use gate_store::{Gates, Store};

use crate::Authority;

/// The charge records that a poll starts from, in the inventory's order: the checkpoint of a
/// command that was never sent, or an uncertain one's acceptance when its journal holds the
/// receipt. A command whose journal holds any reply was sent, whatever its record says. Earlier epochs are history, and stay as they are.
pub fn recovered(
    store: Store<'_>,
    authority: &Authority,
    gates: &Gates,
) -> Result<Vec<ChargeRecord>> {
    let recover_if_current = |record: &ChargeRecord| {
        if authority.is_current(record) { recover(store, record) } else { Ok(record.clone()) }
    };
    gates.charges.iter().map(|record| recover_if_current(record)).collect()
}

/// The same for one record, whatever its epoch.
pub fn recover(store: Store<'_>, record: &ChargeRecord) -> Result<ChargeRecord> {
    let Phase::Held(hold @ (Hold::Uncertain | Hold::NotDispatched), attempt) = record.phase()
    else {
        return Ok(record.clone());
    };
    let intent =
        Journal::intent(record.owner_chat(), &attempt.request_id, record.vin(), attempt.to);
    let receipt = match store.load::<Journal>(&intent.name())? {
        Some(journal) => journal.receipt_for(&intent)?,
        None => None,
    };
    let recovered = match (hold, receipt) {
        (Hold::NotDispatched, None) => record.rolled_back(),
        (Hold::NotDispatched, Some(_)) => record.answered_after_all(),
        _ => receipt.and_then(Receipt::acceptance).and_then(|at| record.accepted(at)),
    };
    Ok(recovered.unwrap_or_else(|| record.clone()))
}
