//! What the store alone settles about an interrupted command.

use charge_types::Result;
use gate_records::{ChargeRecord, Hold, Journal, Record};
use gate_store::{Gates, Store};

use crate::Authority;

/// The charge records that a poll starts from, in the inventory's order: the checkpoint of a
/// command that was never sent, or an uncertain one's acceptance when its journal holds the
/// receipt. Earlier epochs are history, and stay as they are.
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
    let recovered = match record.held(Hold::Uncertain) {
        None => record.rolled_back(),
        Some(attempt) => {
            let intent =
                Journal::intent(record.owner_chat(), &attempt.request_id, record.vin(), attempt.to);
            match store.load::<Journal>(&intent.name())? {
                Some(journal) => journal.acceptance_of(&intent)?.and_then(|at| record.accepted(at)),
                None => None,
            }
        }
    };
    Ok(recovered.unwrap_or_else(|| record.clone()))
}
