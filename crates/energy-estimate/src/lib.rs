//! Forecasts an electric car's energy use, required charge and charging stops for a trip, from
//! the car's own recent drives. It never knows about I/O, clocks, time zones, or any make of car
//! or data provider: measurements and the time go in, and a forecast comes out.
//!
//! - A *drive* is one row of the car's log, and the *history* is its drives of the last 30 days.
//! - *Consumption* is the history's energy over its distance.
//! - A *trip* is the driving to forecast, in one or more *legs*.
//! - The *model factor* is what a trip's speed and temperature cost relative to the history's.
//! - *Allowances* are the fractions that the owner adds for safety. With the model factor they make
//!   the *margin*, by which a trip's distance × consumption is multiplied.
//! - The *reserve* is the charge to arrive with.
//!
//! ```
//! use std::time::Duration;
//!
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
//! // Two hours of motorway in a frost cost 1.56 times as much as those commutes.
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
//! assert!((estimate.demand.multiplier - 1.56 * 1.1).abs() < 1e-9);
//! assert_eq!(estimate.demand.required, 86);
//! assert_eq!(estimate.departure, Some(Percent(80.0)));
//! assert_eq!(estimate.stops, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With no log, start from [`Measurements::from_known`]. To see how the forecast would have done on
//! a log, call [`backtest_plan`], or run the `backtest_csv` example on a CSV file.
//!
//! # Bad input
//!
//! An unusable row of history is skipped, since every real log has some, and counted in
//! [`Skipped`]. Any other number that is not finite, or is out of range, is an [`Error`] that names
//! it. No forecast is NaN or infinite.
//!
//! # Features
//!
//! `serde` derives `Serialize` and `Deserialize` for the inputs and results. A unit is written as
//! its bare number.

#![warn(missing_docs)]

mod backtest;
mod capacity;
mod charge;
mod charger;
mod curve;
mod demand;
mod drive;
mod error;
mod estimate;
mod hills;
mod history;
mod margin;
mod measurements;
mod model;
mod outliers;
mod score;
mod skipped;
mod stats;
mod trip;
mod units;

pub use chrono::{self, DateTime, NaiveDate, TimeDelta, Utc};

pub use backtest::{Backtest, backtest, backtest_plan};
pub use capacity::CapacitySample;
pub use charge::{ChargeState, Supply};
pub use charger::ChargerReading;
pub use demand::Demand;
pub use drive::Drive;
pub use error::Error;
pub use estimate::{Estimate, check_departure};
pub use margin::Allowances;
pub use measurements::Measurements;
pub use score::{BacktestDay, BacktestSummary};
pub use skipped::Skipped;
pub use trip::{Leg, Trip};
pub use units::{Celsius, Km, Kw, Kwh, KwhPerKm, Percent};

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
