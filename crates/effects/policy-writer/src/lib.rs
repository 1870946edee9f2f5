//! The only code that writes a policy, for the operator's `charge-enroll` alone. It never creates a
//! policy, touches a charge or notice record, or commands a car.
//!
//! [`PresentPolicy::read`] reads the policy as it is. [`Proposal::new`] puts an enrollment into a
//! copy of it, refuses whatever a poll would refuse, and previews the result. Once the operator has
//! agreed, [`Proposal::commit`] keeps the old policy under another name and replaces it.
//! A [`Pause`] does the same with no enrollment.

mod cars;
mod epoch;
mod pause;
mod present;
mod proposal;
mod write;

pub use cars::Overrules;
pub use pause::Pause;
pub use present::PresentPolicy;
pub use proposal::Proposal;
