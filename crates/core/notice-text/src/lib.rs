//! Puts the evening's *notice*, the one message that the owner gets in a day, into Russian. Each
//! line says what happened and what the owner should do, the message says whether the automation
//! carries on, and nothing in it promises a charge. It never does I/O.
//!
//! A new kind of line needs its full sentence in `sentence.rs`, and its short form, for a fleet
//! too long to list, in `summary.rs`. `message.rs` chooses the closing sentences by the lines.

mod grammar;
mod message;
mod name;
mod sentence;
mod summary;

pub use message::render;
