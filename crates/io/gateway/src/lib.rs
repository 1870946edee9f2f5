//! HTTPS through the *gateway*: the host's proxy, which adds each provider's credentials so that
//! this program never holds them. It is the only route to the network. This crate knows no
//! provider, and follows no redirect.
//!
//! - A [`Read`] is a GET with a function that understands its reply. Reads that do not depend on
//!   each other go in one [`Batch`], which runs them side by side on a [`Reads`] such as [`Tunnel`].
//!   A read that meets passing trouble is tried again.
//! - The one POST goes through [`Commands`], on a connection of its own. It is never tried again.

mod batch;
mod command;
mod loose;
mod reply;
mod retry;
mod tunnel;
mod width;

pub use batch::{Answers, Batch, Deliver, Read, Reads, Ticket, url};
pub use command::{CommandRoute, Commands, Connection};
pub use loose::{Item, List, Loose};
pub use reply::Reply;
pub use retry::{Attempts, Failure, read_with_retries};
pub use tunnel::Tunnel;
