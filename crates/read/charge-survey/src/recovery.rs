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
    gates.charges.iter().map(|record| recover(store, authority, record)).collect()
}

fn recover(store: Store<'_>, authority: &Authority, record: &ChargeRecord) -> Result<ChargeRecord> {
    let recovered = match record.held(Hold::Uncertain) {
        _ if *record.epoch() != authority.enrollment().enrollment_id => None,
        None => record.rolled_back(),
        Some(attempt) => {
            let intent =
                Journal::intent(record.owner_chat(), &attempt.request_id, record.vin(), attempt.to);
            let accepted_at = store
                .load::<Journal>(&intent.name())?
                .map(|journal| journal.acceptance_of(&intent));
            accepted_at.transpose()?.flatten().and_then(|at| record.accepted(at))
        }
    };
    Ok(recovered.unwrap_or_else(|| record.clone()))
}
