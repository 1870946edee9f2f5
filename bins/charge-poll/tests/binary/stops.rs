//! Signals, tunnels that fail, and what the operator hears.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use charge_sim::{Act, Sim, StoreView, TunnelFault, World};
use serde_json::{Value, json};

use crate::history::entries;
use crate::{POLL, booked, run};

/// A poll that does not inherit ignored signals, which a test run in the background has.
fn stoppable(sim: &Sim) -> Command {
    let mut command = sim.command("env");
    command.args(["--default-signal", POLL]);
    command
}

/// Sends a signal to `command` as the `nth` such request arrives, before it is answered.
fn signalled(sim: &Sim, command: &mut Command, signal: &str, request: &str, nth: usize) -> Output {
    let (started, pid) = mpsc::channel::<u32>();
    let (pid, signal) = (Mutex::new(pid), signal.to_owned());
    let kill = move |_: &mut World| {
        let kill = format!("kill -{signal} {}", pid.lock().unwrap().recv().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    };
    sim.world().once(request, nth, Act::run(kill));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    started.send(child.id()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(sim.host.names("."), [".agent-empty"], "a temporary file is left");
    output
}

/// The same for a poll. It returns the signal that ended it.
pub(crate) fn signal_during(sim: &Sim, signal: &str, request: &str, nth: usize) -> Option<i32> {
    signalled(sim, &mut stoppable(sim), signal, request, nth).status.signal()
}

#[test]
fn a_poll_that_is_stopped_in_its_command_skips_the_rest_and_still_reports() {
    // This late, nothing but the signal would keep the notice from being sent.
    let sim = Sim::serve(23);
    sim.world().book(0, "trip", 150);
    sim.add_car(150);
    let ended = signalled(&sim, stoppable(&sim).arg("--json"), "TERM", "POST", 1);
    let data = &serde_json::from_slice::<Value>(&ended.stdout).unwrap()["data"];
    assert_eq!(
        json!([ended.status.signal(), data["items"][0]["kind"], data["items"][1]["kind"]]),
        json!([15, "unconfirmed", "deferred"])
    );
    let [entry] = entries(&sim).try_into().unwrap();
    assert_eq!(json!(entry.result.items), data["items"]);
    let world = sim.world();
    assert!(world.log.last().unwrap().request.starts_with("POST") && world.notices.is_empty());
}

#[test]
fn a_manual_limit_that_is_stopped_in_its_command_still_gives_the_answer() {
    let sim = booked();
    let args = "set-limit --vehicle Belka --percent 70 --confirm Belka:set_charge_limit";
    let ended = signalled(&sim, stoppable(&sim).args(args.split(' ')), "INT", "POST", 1);
    assert_eq!(
        (ended.status.signal(), &*String::from_utf8(ended.stdout).unwrap()),
        (Some(2), "Belka: Tessie accepted the limit of 70%.\n")
    );
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    for request in ["/vehicles", "POST"] {
        let sim = booked();
        let ended = signalled(&sim, sim.command("nohup").arg(POLL), "HUP", request, 1);
        assert_eq!((ended.status.code(), &sim.record(0)["phase"]), (Some(0), &json!("active")));
    }
}

#[test]
fn a_stop_signal_waits_for_the_receipt() {
    for (signal, number) in [("TERM", 15), ("INT", 2), ("HUP", 1)] {
        let sim = booked();
        assert_eq!(signal_during(&sim, signal, "POST", 1), Some(number));
        assert_eq!(sim.record(0)["hold_reason"], "unconfirmed");
        assert_eq!(run(&sim, &[]).code, Some(0));
        sim.world().finish_drives();
        run(&sim, &[]);
        let world = sim.world();
        assert_eq!((world.commands(), world.notices.len()), (vec![92, 80], 1));
    }
}

#[test]
fn a_stop_signal_before_the_command_leaves_it_for_the_next_poll() {
    // The first request for the fleet is the survey's, and the second the preflight's.
    for (nth, hold) in [(1, None), (2, Some("not_dispatched"))] {
        let sim = booked();
        assert_eq!(signal_during(&sim, "TERM", "/vehicles", nth), Some(15));
        assert_eq!((sim.record(0)["hold_reason"].as_str(), sim.world().commands()), (hold, vec![]));
        assert_eq!((run(&sim, &[]).code, sim.world().commands()), (Some(0), vec![92]));
    }
}

#[test]
fn a_tunnel_that_fails_before_the_command_is_no_stop() {
    for fault in [TunnelFault::Refused, TunnelFault::Closed] {
        let sim = booked();
        // Every connection after the survey fails. The preflight's reads use their old ones, or
        // fail too, which is as good. They are slow, so that a closed tunnel shows in time.
        let fail = Act::run(move |world| world.tunnel_faults.extend([fault; 20]));
        sim.world().once("origins=trip venue", 1, fail);
        sim.world().latency = Duration::from_millis(100);
        assert_eq!(
            run(&sim, &["--json"]).json()["data"]["items"][0]["code"],
            "gateway_unreachable"
        );
        assert_eq!(sim.record(0)["hold_reason"], "not_dispatched");
        sim.world().tunnel_faults.clear();
        assert_eq!((run(&sim, &[]).code, sim.world().commands()), (Some(0), vec![92]));
    }
}

#[test]
fn the_operator_hears_of_an_override_in_the_poll_that_records_it() {
    let sim = booked();
    run(&sim, &[]);
    sim.world().cars[0].limit = 100;
    let (first, second) = (run(&sim, &["--quiet"]), run(&sim, &[]));
    assert!(first.err.starts_with("Belka: manual_limit_changed: "), "{first:?}");
    assert_eq!((first.code, second.code, &*second.err), (Some(0), Some(0), ""));
}

#[test]
fn output_that_cannot_be_written_is_a_failure_unless_the_reader_has_gone() {
    let sim = Sim::serve(12);
    let exit_code = |stdout: Stdio| {
        sim.command(POLL)
            .arg("--json")
            .stdout(stdout)
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .code()
    };
    assert_eq!(exit_code(File::create("/dev/full").unwrap().into()), Some(1));
    assert_eq!(exit_code(std::io::pipe().unwrap().1.into()), Some(0));
}
