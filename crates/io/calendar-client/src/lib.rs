//! The two fixed GETs on the owner's primary Google calendar.
//!
//! The *drive engine* is another part of NanoClaw. For each drive that a meeting or a flight needs,
//! it writes a calendar event with the drive's ends in private properties. We call such an event a
//! *block*, and pass over all others. This crate never knows the store, another provider or any
//! command, and asks for no title or attendee.

mod event;
mod requests;

pub use requests::{Page, list, reread};
