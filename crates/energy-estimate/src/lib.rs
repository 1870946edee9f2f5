//! Forecasts an electric car's energy use, required charge and charging stops for a trip, from
//! the car's own recent drives. It never knows about I/O, clocks, time zones, or any make of car
//! or data provider: measurements and the time go in, and a forecast comes out.
//!
//! ```
//! use std::time::Duration;
//!
//! use chrono::{DateTime, TimeDelta, Utc};
//! use energy_estimate::*;
//!
//! let now: DateTime<Utc> = "2027-01-15T20:00:00Z".parse()?;
//! let commutes: Vec<Drive> = (1..=10)
//!     .map(|days| Drive {
//!         started_at: now - TimeDelta::days(days),
//!         distance: Km(40.0),
//!         energy: Kwh(6.0),
//!         duration: Some(Duration::from_secs(48 * 60)),
//!         outside: Some(Celsius(15.0)),
//!     })
//!     .collect();
//! let capacity = CapacitySample { at: now, capacity: Kwh(75.0) };
//! let car = Measurements::new(now, &commutes, &[capacity])?;
//!
//! // Two hours of motorway in a frost cost more than these allowances cover.
//! let trip = Trip {
//!     legs: vec![Leg { distance: Km(220.0), duration: Some(Duration::from_secs(2 * 3600)) }],
//!     outside: Some(Celsius(-5.0)),
//! };
//! let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
//! let charge = ChargeState {
//!     level: Percent(40.0),
//!     limit: Percent(80.0),
//!     supply: Supply::Charging { power: Some(Kw(11.0)) },
//!     fallback_power: None,
//! };
//! let estimate = car.estimate(&trip, allowances, &charge, now + TimeDelta::hours(10))?;
//!
//! assert!((estimate.demand.multiplier - 1.56).abs() < 1e-9);
//! assert_eq!(estimate.demand.required, 79);
//! assert_eq!(estimate.departure, Some(Percent(80.0)));
//! assert_eq!(estimate.stops, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`backtest()`] measures the same model against a drive log.
//!
//! # Bad input
//!
//! An unusable row of history is skipped, since every real log has some. Any other number that is
//! not finite, or is out of range, is an [`Error`] that names it. No result is NaN or infinite.
//!
//! # Features
//!
//! `serde` derives `Serialize` and `Deserialize` for the inputs and results. A unit is written as
//! its bare number.

#![warn(missing_docs)]

mod backtest;
mod charge;
mod curve;
mod demand;
mod error;
mod estimate;
mod history;
mod measurements;
mod model;
mod stats;
mod units;

pub use backtest::{Backtest, BacktestDay, BacktestSummary, backtest};
pub use charge::{ChargeState, Supply};
pub use demand::{Allowances, Demand, Leg, Trip};
pub use error::Error;
pub use estimate::{Estimate, check_departure};
pub use history::Drive;
pub use measurements::{CapacitySample, Measurements};
pub use units::{Celsius, Km, Kw, Kwh, KwhPerKm, Percent};
