//! Follows an electric car's charge through a night and a trip, from the car's own recent drives.
//! It never knows about I/O, clocks, time zones, or any make of car or data provider: measurements
//! and the time go in, and a forecast comes out. Start at [`Measurements::timeline`].
//!
//! - A *drive* is one row of the car's log, and the *history* is its drives of the last 30 days.
//! - *Consumption* is the history's energy over its distance.
//! - A *leg* is one drive to forecast. A [`Trip`] is a day's legs, and a [`Tour`] is several days'.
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
//!         distance: Km(60.0),
//!         energy: Kwh(9.0),
//!         duration: Some(Duration::from_mins(72)),
//!         outside: Some(Celsius(15.0)),
//!     })
//!     .collect();
//! let capacity = CapacitySample { at: now, capacity: Kwh(75.0) };
//! let car = Measurements::new(now, &commutes, &[capacity])?;
//!
//! // It is charging in a frost, for two hours of motorway tomorrow and the same back a day later.
//! let snapshot = Snapshot {
//!     limit: Percent(90.0),
//!     plug: Plug::Charging { power: Some(Kw(11.0)) },
//!     outside: Some(Celsius(-5.0)),
//!     ..Snapshot::unplugged(now, Percent(40.0))
//! };
//! let leg = |hours| TimedLeg::new(now + TimeDelta::hours(hours), Km(220.0), Duration::from_hours(2));
//! let tour = Tour { errands: vec![], days: vec![vec![leg(12)], vec![leg(38)]] };
//! let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };
//! let timeline = car.timeline(&snapshot, &tour, allowances)?;
//!
//! assert_eq!(timeline.expected.map(Expected::rounded_down), Some(90));
//! assert_eq!((timeline.first_day.required, timeline.whole_trip.required), (86, 163));
//! let stops: Vec<u32> = timeline.as_it_stands.legs.iter().map(|leg| leg.stops).collect();
//! assert_eq!(stops, [0, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Measurements::demand`] prices one trip alone, and [`Measurements::estimate`] sums up one day.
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
//! its bare number. A [`Timeline`] is only written, so that no [`Expected`] charge can be made up.

#![warn(missing_docs)]

mod backtest;
mod capacity;
mod charge;
mod charger;
mod charging;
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
mod parked;
mod repeats;
mod score;
mod skipped;
mod stats;
mod timeline;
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
pub use parked::{DriveLevels, ParkedLoss, ParkedLossScore, backtest_parked_loss};
pub use score::{BacktestDay, BacktestSummary};
pub use skipped::Skipped;
pub use timeline::{
    Activity, AtMost, Course, Expected, LegCharge, Plug, Point, Snapshot, TimedLeg, Timeline, Tour,
    WholeTrip,
};
pub use trip::{Leg, Trip};
pub use units::{Celsius, Km, Kw, Kwh, KwhPerKm, Percent};

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
