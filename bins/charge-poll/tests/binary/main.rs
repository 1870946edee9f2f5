//! The built `charge-poll`, on the real clock, through the loopback gateway.

#![allow(clippy::unwrap_used, clippy::print_stderr, clippy::type_complexity)]

mod commands;
mod config;
mod crashes;
mod gateway;
mod limits;
mod real_input;

use charge_sim::{Run, Sim};

const POLL: &str = env!("CARGO_BIN_EXE_charge-poll");

/// An evening before a trip that needs 92%.
fn booked() -> Sim {
    let sim = Sim::serve(19);
    sim.world().book(0, "trip", 150);
    sim
}

#[track_caller]
fn run(sim: &Sim, args: &[&str]) -> Run {
    Run::of(sim.command(POLL).args(args), b"")
}

/// Whether an optional program is installed. CI installs them all, so there none may be missing.
fn has(program: &str) -> bool {
    let found = std::process::Command::new(program).arg("--version").output().is_ok();
    assert!(found || std::env::var_os("CHARGE_TEST_DATA").is_none(), "{program} is missing");
    if !found {
        eprintln!("skipped: {program} is not installed");
    }
    found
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
