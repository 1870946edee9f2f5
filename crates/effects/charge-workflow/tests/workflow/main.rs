//! The real workflow, store and host folder against the simulated household.
//!
//! Unless a test says otherwise, it is 19:00 and the car is plugged in at 60% with a limit of 80%.
//! Its trip is 150 km each way: 300 km × 0.17 kWh/km × 1.2 ÷ 75 kWh = 81.6%, and 92% with the reserve.

#![allow(clippy::unwrap_used, clippy::panic, clippy::type_complexity)]

mod authority;
mod cases;
mod command;
mod drives;
mod gates;
mod itinerary;
mod notice;
mod outbox;
mod overrides;
mod properties;
mod providers;
mod raise;
mod request;
mod restore;
mod rig;
mod routes;
mod second_try;
mod stops;
mod untidy_cars;
mod upgrade;
