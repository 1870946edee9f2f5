//! HTTPS through the *gateway*: the host's proxy, which adds each provider's credentials so that
//! this program never holds them. It is the only route to the network. This crate knows no
//! provider, and follows no redirect.
//!
//! - A [`Read`] is a GET with a function that understands its reply. Reads that do not depend on
//!   each other go in one [`Batch`], which runs them side by side on a [`Reads`] such as [`Tunnel`].
//! - The one POST goes through [`Commands`], on a connection of its own.
//! - A read, or the opening of that connection, is tried again when its failure may pass. The POST
//!   itself never is.

mod batch;
mod command;
mod download;
mod failure;
mod loose;
mod reply;
mod retry;
mod socket;
mod trace;
mod tunnel;
mod width;

pub use batch::{Answers, Batch, Deliver, Get, Read, Reads, Ticket, url};
pub use command::{CommandRoute, Commands, Connection};
pub use failure::{Cause, Failure};
pub use loose::{Item, List, Loose};
pub use reply::Reply;
pub use retry::{Attempts, connect_with_retries, read_with_retries};
pub use trace::Trace;
pub use tunnel::Tunnel;
