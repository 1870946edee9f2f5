//! An enrollment for the operator to review. Printing it grants nothing.

mod assign;
mod cars;
mod choices;
mod paused;

pub use assign::{Assignment, assign};
pub use cars::{DraftCar, present_epochs};
pub use choices::{Draft, draft, draft_for};
pub(crate) use paused::paused_enrollment;
