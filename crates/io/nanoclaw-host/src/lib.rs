//! The NanoClaw *host*, which is the assistant runtime that we run beside, as seen through its
//! files. It never knows about vehicles, and never writes to the host's database.
//!
//! - [`Config`] is our own config file, which says where the host and the gateway are.
//! - [`Host`] reads the owner's home zone, the *main group* (the owner's Telegram chat), and
//!   whether the two contract files that allow charging are installed.
//! - [`Outbox`] hands the host a message to send to that group.

mod checkout;
mod config;
mod contracts;
mod database;
mod files;
mod host;
mod outbox;
mod sqlite;

pub use checkout::Checkout;
pub use config::Config;
pub use database::{Schedule, Task};
pub use host::{Host, MainGroup, Registry};
pub use outbox::{FileOutbox, Outbox};
