//! What past polls did, kept for the operator. No command or notice depends on
//! it, and losing it changes no poll's result. It holds no address, label or coordinates.
//!
//! It lives in `history/` under the config's `state_dir`, as one file of JSON lines for each UTC
//! day. A line is an [`Entry`]: one result, and the run of polls that gave it. A [`History`] reads
//! those files and a [`Recorder`] adds to them, touching only today's, so that a poll's cost does
//! not grow with the history.

mod entry;
mod history;
mod printed;
mod recorder;

pub use entry::{Entry, NoticeLine, PollResult};
pub use history::{History, Span};
pub use printed::{Printed, Topic};
pub use recorder::Recorder;
