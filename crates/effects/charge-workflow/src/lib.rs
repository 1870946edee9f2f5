//! The two operations that command a car. It never parses arguments or knows a terminal.
//!
//! A [`poll`] is one run of the automation. It finishes what an interrupted run left, reads the
//! calendar and the cars, decides, sends at most one command to each car, looks for the new limit,
//! and tells the owner. [`set_limit`] is the owner's own command.
//!
//! Both read through `charge_survey::Sources`, and change the world only through [`Effects`].

mod command;
mod effects;
mod manual;
mod poll;
mod report;
mod request;

pub use charge_planner::{Item, Kind, NoticeState as Notice};
pub use effects::Effects;
pub use manual::{Manual, ManualOutcome, set_limit};
pub use poll::poll;
pub use report::{RefusedPoll, Report};
pub use request::Request;
