//! The three kinds of record that calendar charging stores: their bytes, their file names and their
//! legal changes. It never touches a file.
//!
//! - A [`ChargeRecord`] remembers one car's *baseline* (its daily limit), whether its limit is
//!   raised and for which drives, and any command whose effect is not confirmed yet.
//! - A [`NoticeRecord`] says that a day's one message to the owner has been used.
//! - A [`Journal`] says that a command was about to be sent, and later holds Tessie's answer.
//!
//! The first two are called *gates*, because each keeps an effect from happening twice. A value of
//! any of these types always satisfies the *contract*, which is the host's specification of charging.

mod charge;
mod charge_json;
mod journal;
mod legs;
mod notice;
mod record;

pub use charge::{Action, Attempt, ChargeRecord, Hold, Phase};
pub use journal::{Journal, Receipt};
pub use legs::{LegRef, Legs};
pub use notice::{NoticePhase, NoticeRecord};
pub use record::Record;
