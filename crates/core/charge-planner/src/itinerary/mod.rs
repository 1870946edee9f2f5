//! What one car will really drive.
//!
//! The calendar also has blocks for taxis and rentals in other cities, and lacks blocks for some
//! real driving. So the car is followed from where it is now through its legs, and Maps is asked
//! how far each leg starts from where the last one left it. Maps bills by the pair of places, so
//! a pair is asked for only when its answer is likely to be used.

mod car;
mod days;
mod follow;
mod planned;
mod roads;
mod round_trip;
mod second_driver;
#[cfg(test)]
mod tests;
mod walk;

pub use car::RoutedCar;
pub use days::Itinerary;
pub use planned::{LeftOut, LegRoute, OtherCar, PlannedLeg, Start, Surroundings, Way};
pub use roads::{Pair, Questions, Roads};
pub use round_trip::RoundTrip;
