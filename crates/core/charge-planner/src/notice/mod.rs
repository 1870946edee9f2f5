//! What the owner is told this evening, and whether it is time to tell it.
//!
//! There is one notice an evening, so it must not be spent before the evening's news is in. A new
//! kind of news is a variant of [`Line`] and a rule in `lines.rs`; its words are in `notice-text`.

mod content;
mod line;
mod lines;
mod reminder;
#[cfg(test)]
mod tests;

pub use content::{CarNews, NoticeContent, NoticeState, TripNews};
pub use line::{Line, Obstacle, OffCause};
