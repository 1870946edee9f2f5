//! The public interface, tested as a user of the crate would call it.
#![cfg(test)]

#[path = "../../examples/backtest_csv/log.rs"]
mod log;

mod backtest;
mod charge;
mod csv_log;
mod demand;
mod documented_api;
mod drive_log;
mod hills;
mod measurements;
mod properties;
mod real_logs;
mod support;
mod synthetic;
mod timeline;
mod timeline_properties;
mod units;
