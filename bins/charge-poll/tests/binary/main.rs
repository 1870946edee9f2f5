//! The built `charge-poll`, on the real clock, through the loopback gateway.

#![allow(clippy::unwrap_used, clippy::print_stderr, clippy::type_complexity)]

mod commands;
mod config;
mod container;
mod crashes;
mod gateway;
mod handler;
mod history;
mod host_files;
mod limits;
mod monitoring;
mod real_input;
mod resources;
mod stops;
mod untold;

use charge_sim::{Run, Sim};

const POLL: &str = env!("CARGO_BIN_EXE_charge-poll");

/// Bedtime before a trip that needs 92%, so that the poll that raises also sends the notice.
fn booked() -> Sim {
    let sim = Sim::serve(22);
    sim.world().book(0, "trip", 150);
    sim
}

#[track_caller]
fn run(sim: &Sim, args: &[&str]) -> Run {
    Run::of(sim.command(POLL).args(args), b"")
}

/// Runs a poll that may use 256 MiB of data and 30 s of processor time.
fn capped(sim: &Sim) -> serde_json::Value {
    Run::of(
        sim.command("sh").args([
            "-c",
            "ulimit -d 262144 && ulimit -t 30 && exec \"$0\" --json",
            POLL,
        ]),
        b"",
    )
    .json()
}
