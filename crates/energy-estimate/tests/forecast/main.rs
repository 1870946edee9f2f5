//! The public interface, tested as a user of the crate would call it.
#![cfg(test)]

mod accuracy;
mod backtest;
mod charge;
mod demand;
mod measurements;
mod properties;
mod support;
