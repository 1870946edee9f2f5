//! The contract's `status` operation.

use gate_records::Phase;
use gate_store::Gates;
use serde::Serialize;

use crate::Authority;

/// The current epoch's charge records, counted by phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// All of them.
    pub states: usize,
    /// Raised and confirmed.
    pub active: usize,
    /// With a command whose effect is not confirmed.
    pub held: usize,
    /// Taken over by the owner.
    pub owner_overrides: usize,
    /// Counting asks no provider.
    provider_operations: usize,
}

impl Counts {
    /// Counts an inventory.
    pub fn of(gates: &Gates, authority: &Authority) -> Self {
        let mut counts = Self::default();
        for record in authority.current(gates) {
            counts.states += 1;
            match record.phase() {
                Phase::Idle => {}
                Phase::Active(_) => counts.active += 1,
                Phase::Held(..) => counts.held += 1,
                Phase::OwnerOverride { .. } => counts.owner_overrides += 1,
            }
        }
        counts
    }
}
