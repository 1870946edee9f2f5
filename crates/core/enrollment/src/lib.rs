//! The protected policy and its charging enrollment, read from bytes, and the cars that they
//! admit from the live inventory. It never knows about files, and has no writer.

mod enrollment;
mod fleet;
mod policy;

pub use enrollment::Enrollment;
pub use fleet::{Fleet, Vehicle};
pub use policy::Policy;
