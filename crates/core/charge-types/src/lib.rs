//! The checked values that every charging crate shares. It never does I/O.
//!
//! - Identifiers and the charge [`Limit`], each of which is known to have the host's format.
//! - The owner's [`HomeZone`], which is the only way from an instant to a day or an hour.
//! - What the *providers* (Google Calendar, Google Maps and Tessie) told us, in our own units.
//! - The [`Code`] of every *hold* (doing nothing for a car, because something is unsure) and every
//!   [`Refusal`] (an operation that ends in an error).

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

pub use calendar::{Block, BlockRef, Entry, LegKind, Place, Reread, Road};
pub use car::{
    CarState, Charging, FleetEntry, ListedLimit, Location, Position, Schedule, Sleep, Whereabouts,
};
pub use clock::{Clock, EpochMs, Timestamp, parse_instant};
pub use code::Code;
pub use home_zone::{Day, HomeZone};
pub use ids::{Digest, EventId, Hex32, Ids, LegKey, Limit, Vin};
pub use json_fields::JsonField;
pub use refusal::{Refusal, Result};
