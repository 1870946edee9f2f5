//! The fixed GETs to *Tessie*, the service through which we reach a Tesla, and their typed replies.
//! All of them read data that Tessie has stored, so none wakes a car. This crate never knows the
//! store, another provider or any command.
//!
//! Real replies put nulls, empty text and booleans where numbers belong. So every field is read as
//! [`gateway::Loose`], and only those that a decision rests on are required.

mod api;
mod charges;
mod history;
mod inventory;
mod vehicle;

pub use api::BASE;
pub use charges::{Charge, charges};
pub use history::{History, capacities, drives, since_charge};
pub use inventory::inventory;
pub use vehicle::{location, sleep, state};
