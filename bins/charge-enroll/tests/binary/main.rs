//! The built `charge-enroll`, on the real clock, through the loopback gateway.

#![allow(clippy::unwrap_used, clippy::type_complexity)]

mod assigning;
mod bad_input;
mod crashes;
mod editing;
mod enrolling;
mod pausing;
mod resuming;

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use charge_sim::{Run, Sim, StoreView};
use charge_workflow::Kind;
use rustix::pty::{self, OpenptFlags};
use serde_json::Value;

const ENROLL: &str = env!("CARGO_BIN_EXE_charge-enroll");

/// An evening before a trip that needs 92%.
fn booked() -> Sim {
    let sim = Sim::serve(19);
    sim.world().book(0, "trip", 150);
    sim
}

/// The same, on a host that was never enrolled.
fn unenrolled() -> Sim {
    let sim = booked();
    sim.host.put("policy.json", charge_sim::policy(None).to_string());
    sim
}

fn poll(sim: &Sim) -> Kind {
    sim.poll_in_process().unwrap().items[0].kind
}

fn enrollment(sim: &Sim) -> Value {
    sim.host.json("policy.json")["charge_automation"].take()
}

/// An enrollment that suits this host, under an id that it has not seen.
fn fresh_enrollment(sim: &Sim) -> Value {
    let mut enrollment = charge_sim::enrollment(sim.world().home.name());
    enrollment["enrollment_id"] = "f".repeat(32).into();
    enrollment
}

fn save(sim: &Sim, bytes: impl AsRef<[u8]>) -> PathBuf {
    let file = sim.host.0.join("enrollment.json");
    std::fs::write(&file, bytes).unwrap();
    file
}

/// Enrolls as a script does.
fn from_file(sim: &Sim, bytes: impl AsRef<[u8]>, more: &[&str]) -> Run {
    Run::of(sim.command(ENROLL).arg("--from").arg(save(sim, bytes)).arg("--yes").args(more), b"")
}

/// What stderr says when a run at a terminal is refused, leaving the store as it was.
#[track_caller]
fn refusal_of(sim: &Sim, args: &[&str]) -> String {
    let before = sim.host.snapshot();
    let run = answering("yes", sim.command(ENROLL).args(args));
    assert!(run.code == Some(1) && sim.host.snapshot() == before, "{run:?}");
    run.err
}

/// Starts a command whose stdin is a terminal, and returns the keyboard too.
fn start_at_terminal(command: &mut Command) -> (Child, File) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let keyboard = pty::openpt(flags).unwrap();
    pty::unlockpt(&keyboard).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap();
    let child = command.stdin(terminal).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    (child.unwrap(), keyboard.into())
}

/// Runs a command at a terminal, and types its answers, one to a line.
fn answering(answer: &str, command: &mut Command) -> Run {
    let (child, mut keyboard) = start_at_terminal(command);
    writeln!(keyboard, "{answer}").unwrap();
    Run::to_end(child)
}
