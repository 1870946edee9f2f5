//! The host's *policy*, which says who may use which cars, and the *enrollment* inside it, which is
//! the owner's decision to let the calendar move the charge limit. This crate turns both to and from
//! bytes, and works out which of the Tessie account's cars the policy *admits*. It never touches a
//! file.
//!
//! Each enrollment has an id, and the time during which one id is enrolled is an *epoch*.

mod enrollment;
mod fleet;
mod policy;

pub use enrollment::Enrollment;
pub use fleet::{Fleet, Vehicle};
pub use policy::{Policy, without_bom};
