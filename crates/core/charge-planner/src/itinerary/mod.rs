//! What one car will really drive.
//!
//! The calendar also has blocks for taxis and rentals in other cities, and lacks blocks for some
//! real driving. So the car is followed from where it is now through its legs, and Maps is asked
//! how far each leg starts from where the last one left it. Maps bills by the pair of places, so
//! a pair is asked for only when its answer will be used.

mod follow;
mod planned;
mod route;
#[cfg(test)]
mod tests;

pub use planned::{LegRoute, Pair, PlannedLeg, Roads, Start, Way};
pub use route::Itinerary;
