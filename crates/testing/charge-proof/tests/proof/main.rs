//! The simulation at a size that suits every test run.

#![allow(clippy::unwrap_used, clippy::panic)]

mod households;
mod interruptions;
mod sabotage;
mod saboteur;
