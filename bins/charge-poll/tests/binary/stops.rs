//! Signals, tunnels that fail, and what the operator hears.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use charge_sim::{Act, Sim, StoreView, TunnelFault};

use crate::{POLL, booked, run};

/// Sends a signal as the `nth` such request arrives, whose answer then takes 0.3 s. It returns the
/// signal that ended the poll.
pub(crate) fn signal_during(sim: &Sim, signal: &str, request: &str, nth: usize) -> Option<i32> {
    let (arrived, arrival) = mpsc::channel();
    sim.world().once(request, nth, Act::run(move |_| arrived.send(()).unwrap()));
    sim.world().once(request, nth, Act::Delay(Duration::from_millis(300)));
    let mut poll = sim.command(POLL).stderr(Stdio::null()).spawn().unwrap();
    arrival.recv_timeout(Duration::from_secs(30)).unwrap();
    let kill = format!("kill -{signal} {}", poll.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let ended_by = poll.wait().unwrap().signal();
    assert_eq!(sim.host.names("."), [".agent-empty"], "a temporary file is left");
    ended_by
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
