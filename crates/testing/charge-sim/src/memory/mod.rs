//! The host in memory, for runs of many thousands of polls. Any call on it can be interrupted, and a
//! [`Witness`] sees every effect as it happens.

mod disk;
mod host;
mod interfaces;
mod machine;
mod witness;

pub use disk::{Damage, MemoryDisk, NOTICE, STATE, StoredFile, View, is_gate};
pub use host::{MemoryHost, Withdrawal};
pub use machine::{Interruption, Machine, Rig};
pub use witness::{Sight, Witness};
