//! Gathers the facts that the planner needs, for the poll and for `charge-status` alike. It never
//! has any effect: it writes no record, commands no car and sends no message.
//!
//! - [`Authority`] is the right to act. It exists when the *store* (the folder of our records) is
//!   private, its `policy.json` has an *enrollment* (the owner's charging settings), and the host
//!   agrees with those settings. To pass the *fence* is to read all of that again and find it
//!   unchanged, which is done before every effect.
//! - A [`Survey`] is one reading of the calendar, the cars and the routes.
//! - The [`Preflight`] reads the limit, the fleet and the legs again, just before a command.
//!
//! Everything is read through [`Sources`], which has no way to change anything.

mod authority;
mod calendar;
mod car_reads;
mod estimate;
mod other_cars;
mod preflight;
mod recovery;
mod routes;
mod sources;
mod status;
mod survey;

pub use authority::{Authority, AuthorityChecks};
pub use calendar::list_window;
pub use car_reads::{CarReads, CarReplies};
pub use estimate::{Estimate, Question, estimate};
pub use preflight::{Preflight, PreflightFailure};
pub use recovery::{recover, recovered};
pub use sources::Sources;
pub use status::Counts;
pub use survey::Survey;
