//! The checked values that every charging crate shares: identifiers, limits, the home clock,
//! what a provider told us, and the fixed codes of holds and refusals. It never does I/O.

mod calendar;
mod car;
mod clock;
mod code;
mod home_zone;
mod ids;
mod json_fields;
pub mod limits;
mod refusal;
pub mod text;

pub use calendar::{Block, Entry, Place, Reread, Road};
pub use car::{CarState, Charging, FleetEntry, Location, Position, Sleep, Whereabouts};
pub use clock::{Clock, EpochMs, Timestamp};
pub use code::Code;
pub use home_zone::{Day, HomeZone};
pub use ids::{Digest, EventId, Hex32, Ids, LegKey, Limit, Vin};
pub use json_fields::JsonField;
pub use refusal::{Refusal, Result};
