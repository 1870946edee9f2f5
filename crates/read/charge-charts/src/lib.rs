//! Draws a plan and a back-test as text, within 80 columns. It never prints.
//!
//! Every mark has a shape of its own, so the colours that a terminal adds are only a help. The
//! plotting crates that were looked at tell their lines apart by colour alone.

mod canvas;
mod charge;
mod energy;

pub use charge::charge_over_time;
pub use energy::planned_against_used;
