//! The only code that writes a policy, for the operator's `charge-enroll` alone. It never creates a
//! policy, touches a charge or notice record, or commands a car.
//!
//! [`PresentPolicy::read`] reads the policy as it is. [`Proposal::new`] puts an enrollment into a
//! copy of it, refuses whatever a poll would refuse, and previews the result. Once the operator has
//! agreed, [`Proposal::commit`] keeps the old policy under another name and replaces it.

mod epoch;
mod present;
mod proposal;

pub use present::PresentPolicy;
pub use proposal::{Proposal, RaisedCars};
