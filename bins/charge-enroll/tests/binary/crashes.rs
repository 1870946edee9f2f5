//! The real binary, killed or failed at each write, sync and rename.

use charge_sim::Run;
use charge_workflow::Kind;

use crate::{ENROLL, enrollment, fresh_enrollment, from_file, poll, save, unenrolled};

#[test]
#[ignore = "needs strace"]
fn every_interruption_leaves_the_old_policy_or_the_whole_new_one() {
    let (mut kept_old, mut wrote_new) = (0, 0);
    for call in ["write", "fsync", "?renameat", "renameat2"] {
        for fault in ["signal=KILL", "signal=TERM", "error=ENOSPC"] {
            for nth in 1.. {
                let sim = unenrolled();
                let (new, trace) = (fresh_enrollment(&sim), sim.host.0.join("trace"));
                let old = sim.host.snapshot().remove("policy.json").unwrap();
                let mut strace = sim.command("strace");
                strace.arg("-o").arg(&trace).arg(format!("--trace={call}"));
                strace.arg(format!("--inject={call}:{fault}:when={nth}"));
                strace.args([ENROLL, "--yes", "--from"]).arg(save(&sim, new.to_string()));
                let run = Run::of(&mut strace, b"");
                let trace = std::fs::read_to_string(trace).unwrap();
                if !trace.contains("INJECTED") && !trace.contains("SIG") {
                    break;
                }

                let mut files = sim.host.snapshot();
                let is_old = files.remove("policy.json").unwrap() == old;
                if call == "fsync" && fault == "error=ENOSPC" {
                    let truth = if is_old {
                        "old policy is still in place"
                    } else {
                        "new policy is in place"
                    };
                    assert!(run.code == Some(1) && run.err.contains(truth), "{nth}: {run:?}");
                }
                if is_old {
                    kept_old += 1;
                } else {
                    assert_eq!(enrollment(&sim), new, "{call} {fault} {nth}");
                    assert!(files.values().any(|bytes| *bytes == old), "the old policy is lost");
                    wrote_new += 1;
                }
                let is_tidy = !files.keys().any(|name| name.starts_with('.'));
                assert!(is_tidy || fault.contains("KILL"), "{call} {fault} {nth}");
                assert_eq!(from_file(&sim, new.to_string(), &[]).code, Some(0));
                assert_eq!(poll(&sim), Kind::Raised);
            }
        }
    }
    assert!(kept_old >= 10 && wrote_new >= 3, "{kept_old} and {wrote_new}");
}
