//! Puts the evening's *notice*, the one message that the owner gets in a day, into Russian. It is
//! read on a phone at bedtime, so the thing to do comes first, no figure stands twice, and nothing
//! promises a charge. It never does I/O.
//!
//! A new kind of line needs its sentence in `sentence.rs`, its short form for a long fleet in
//! `summary.rs`, and its name and English gist, for the operator, in `gist.rs`.

mod gist;
mod grammar;
mod message;
mod name;
mod paragraph;
mod sentence;
mod summary;
mod trip;

pub use gist::{Gist, gists};
pub use message::render;
