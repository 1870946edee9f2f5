//! An enrollment for the operator to review. Printing it grants nothing.

mod cars;
mod choices;

pub use cars::{DraftCar, present_epochs};
pub use choices::{Draft, draft};
