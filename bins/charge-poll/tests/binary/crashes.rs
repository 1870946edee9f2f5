//! The real binary, killed or failed at each sync and rename, and run many at once. The simulator
//! fails these tests on any command or notice without a fresh record on disk.

use charge_sim::{Run, Sim, StoreView};

use crate::{POLL, booked, run};

/// Injects a fault into the `nth` such call. False when the run makes fewer.
fn interrupted(sim: &Sim, args: &[&str], call: &str, fault: &str, nth: u32) -> bool {
    let trace = sim.host.0.join("trace");
    let mut strace = sim.command("strace");
    strace
        .arg("-o")
        .arg(&trace)
        .args([format!("--trace={call}"), format!("--inject={call}:{fault}:when={nth}")]);
    Run::of(strace.arg(POLL).args(args), b"");
    let trace = std::fs::read_to_string(trace).unwrap();
    trace.contains("INJECTED") || trace.contains("SIGKILL")
}

/// Runs `check` after each interruption and two clean polls, and returns how many there were.
fn at_every_point(prepare: fn() -> Sim, args: &[&str], check: impl Fn(&Sim, &str)) -> u32 {
    let mut points = 0;
    for (call, fault) in ["fsync", "?renameat", "renameat2"]
        .into_iter()
        .flat_map(|call| [(call, "signal=KILL"), (call, "error=EIO")])
    {
        for nth in 1.. {
            let sim = prepare();
            if !interrupted(&sim, args, call, fault, nth) {
                break;
            }
            for _ in 0..2 {
                let after = run(&sim, &[]);
                assert!(matches!(after.code, Some(0 | 3)), "{call} {fault} {nth}: {after:?}");
            }
            assert_eq!(sim.record(0)["baseline_limit"], 80);
            assert!(sim.world().notices.len() <= 1);
            check(&sim, fault);
            points += 1;
        }
    }
    points
}

/// The command was sent once and confirmed; or only a kill, which leaves no witness, left it uncertain.
fn assert_done_or_uncertain(sim: &Sim, fault: &str, phase: &str, commands: &[u32]) {
    let (record, sent) = (sim.record(0), sim.world().commands());
    if record["phase"] == phase {
        assert_eq!(sent, commands);
    } else {
        assert!(
            fault.contains("KILL")
                && record["hold_reason"] == "uncertain"
                && commands.starts_with(&sent),
            "{record}"
        );
    }
}

fn raised() -> Sim {
    let sim = booked();
    run(&sim, &[]);
    sim
}

#[test]
#[ignore = "needs strace"]
fn a_raise_and_its_notice_survive_every_interruption() {
    let points = at_every_point(booked, &[], |sim, fault| {
        assert_done_or_uncertain(sim, fault, "active", &[92]);
        assert_eq!(sim.host.names("charge-notice-").len(), 1);
    });
    // Eight writes of two syncs and a rename, the staged witness's sync and the outbox's rename; each killed and failed.
    assert_eq!(points, 2 * (8 * 3 + 2));
}

#[test]
#[ignore = "needs strace"]
fn a_restore_survives_every_interruption() {
    let back_home = || {
        let sim = raised();
        sim.world().finish_drives();
        sim
    };
    assert_eq!(
        at_every_point(back_home, &[], |sim, fault| assert_done_or_uncertain(
            sim,
            fault,
            "idle",
            &[92, 80]
        )),
        2 * (5 * 3 + 1)
    );
}

#[test]
#[ignore = "needs strace"]
fn a_manual_limit_is_sticky_before_it_is_sent() {
    let args = [
        "set-limit",
        "--vehicle",
        "Belka",
        "--percent",
        "70",
        "--confirm",
        "Belka:set_charge_limit",
    ];
    let check = |sim: &Sim, _: &str| {
        let sent = sim.world().commands();
        assert!(sent == [92] || (sent == [92, 70] && sim.record(0)["phase"] == "owner_override"));
    };
    assert_eq!(at_every_point(raised, &args, check), 2 * 3 * 3);
}

#[test]
fn eight_polls_at_once_send_one_command_and_one_notice() {
    let sim = booked();
    sim.world().latency = std::time::Duration::from_millis(20);
    let polls: Vec<_> = (0..8)
        .map(|_| sim.command(POLL))
        .map(|mut poll| std::thread::spawn(move || Run::of(&mut poll, b"")))
        .collect();
    for poll in polls {
        let run = poll.join().unwrap();
        assert!(run.code == Some(0) || run.err.starts_with("charge_busy"), "{run:?}");
    }
    let world = sim.world();
    assert_eq!((world.commands(), world.notices.len()), (vec![92], 1));
}
