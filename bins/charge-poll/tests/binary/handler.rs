//! The reference handler for the host, on Node.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use charge_sim::{FOLDER, Run, Sim};
use serde_json::{Value, json};

use crate::commands::task;
use crate::{POLL, booked};

pub(crate) const HANDLER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/host/charge-request.mjs");

/// Runs `script` as the host, under a strict umask. It has `handle(task)` and a `task` that polls.
fn host(sim: &Sim, binary: &str, script: &str) -> Run {
    let settings =
        json!({ "dataDir": sim.checkout.data_dir, "binary": binary, "config": sim.config() });
    let task = task('a', json!({ "schema_version": 1, "operation": "poll" }));
    let module = format!(
        "import {{ handleChargeRequest }} from {HANDLER:?};
         process.umask(0o077);
         const task = {task};
         const handle = (task) => handleChargeRequest(task, {FOLDER:?}, {settings});
         {script}"
    );
    let run = Run::of(Command::new("node").args(["--input-type=module", "-e", &module]), b"");
    assert_eq!(run.code, Some(0), "{run:?}");
    run
}

fn reply_file(sim: &Sim) -> PathBuf {
    sim.host.ipc("input-maintenance").join(format!("_script_result_{}.json", "a".repeat(32)))
}

pub(crate) fn reply(sim: &Sim) -> Value {
    serde_json::from_slice(&fs::read(reply_file(sim)).unwrap()).unwrap()
}

/// A shell script to run in place of `charge-poll`. The handler's first argument makes `sh` read it.
fn stand_in(sim: &Sim, script: &str) -> String {
    fs::write(sim.host.0.join("request"), script).unwrap();
    format!("process.chdir({});", json!(sim.host.0))
}

#[test]
#[ignore = "needs Node"]
fn it_publishes_a_readable_reply_and_logs_what_the_agent_would_hide() {
    let sim = booked();
    host(&sim, POLL, "void handle(task);");
    assert_eq!(reply(&sim)["data"]["items"][0]["kind"], "raised");
    assert_eq!(fs::metadata(reply_file(&sim)).unwrap().permissions().mode() & 0o777, 0o644);

    let log = host(&sim, POLL, "void handle({ ...task, payload: { schema_version: 2 } });").err;
    assert_eq!(log, "tessie_charge_request: refused: charge_request_version\n");
    sim.world().cars[0].limit = 70;
    assert!(host(&sim, POLL, "void handle(task);").err.contains("Belka: manual_limit_changed"));
}

#[test]
#[ignore = "needs Node"]
fn a_binary_that_is_missing_or_cannot_run_is_logged_as_such() {
    let sim = booked();
    for (binary, cause) in
        [("/no/such/binary", "is missing"), (sim.config().to_str().unwrap(), "failed: EACCES")]
    {
        let log = host(&sim, binary, "void handle(task);").err;
        assert!(log.starts_with(&format!("tessie_charge_request: {binary} {cause}")), "{log}");
        assert_eq!(reply(&sim)["error"]["code"], "charge_handler_failed");
    }
}

#[test]
#[ignore = "needs Node"]
fn a_reply_that_cannot_be_published_leaves_no_file_and_follows_no_link() {
    let (sim, publishes) = (Sim::serve(12), "console.log(await handle(task));");
    let results = sim.host.ipc("input-maintenance");
    let bad_id = format!("task.requestId = '../x'; {publishes}");
    assert_eq!(host(&sim, POLL, &bad_id).out, "false\n");
    fs::create_dir(reply_file(&sim)).unwrap();
    assert_eq!(host(&sim, POLL, publishes).out, "false\n");
    assert_eq!(fs::read_dir(&results).unwrap().count(), 1);

    fs::remove_dir_all(&results).unwrap();
    std::os::unix::fs::symlink(sim.host.store(), results).unwrap();
    let before = sim.host.snapshot();
    assert_eq!((&*host(&sim, POLL, publishes).out, sim.host.snapshot()), ("false\n", before));
}

#[test]
#[ignore = "needs Node"]
fn a_flood_runs_four_children_at_most_and_every_task_is_answered() {
    let sim = Sim::serve(12);
    let script = "echo + >> log; sleep 0.05; echo - >> log; echo '{}'";
    let flood = "for (let n = 0; n < 300; n++) void handle({ ...task, requestId: String(n).padStart(32, '0') });";
    host(&sim, "sh", &(stand_in(&sim, script) + flood));
    let (mut running, mut most) = (0, 0);
    for line in fs::read_to_string(sim.host.0.join("log")).unwrap().lines() {
        running += if line == "+" { 1 } else { -1 };
        most = running.max(most);
    }
    let files = fs::read_dir(sim.host.ipc("input-maintenance")).unwrap();
    let replies: Vec<_> = files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    let busy = replies.iter().filter(|reply| reply.contains("charge_handler_busy")).count();
    assert!(most <= 4, "{most}");
    assert_eq!((replies.len(), busy), (300, 300 - 4 - 32));
}

#[test]
#[ignore = "needs Node"]
fn no_child_is_left_behind() {
    let sim = Sim::serve(12);
    // Node ends only when it has no child, so each of these would hang if one were left.
    // Every Node throws on a cycle, as older ones do on a payload that is nested too deeply.
    host(&sim, POLL, "task.payload.again = task.payload; void handle(task);");
    assert_eq!(reply(&sim)["error"]["code"], "charge_handler_failed");

    let stuck = stand_in(&sim, "trap '' TERM; exec sleep 600");
    let fast_clock =
        "const wait = setTimeout; globalThis.setTimeout = (act, ms) => wait(act, ms / 500);";
    let log = host(&sim, "sh", &format!("{stuck}{fast_clock} void handle(task);")).err;
    assert!(log.starts_with("tessie_charge_request: sh failed: SIGKILL"), "{log}");

    // The child holds a FIFO open, so reading that ends when the child does.
    let fifo = sim.host.0.join("fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read_to_string(fifo).unwrap());
    let idle = stand_in(
        &sim,
        "exec > fifo; trap 'echo stopped; exit' TERM; : > ready; for _ in $(seq 600); do sleep 0.05; done",
    );
    let exit = "const { existsSync } = await import('node:fs'); setInterval(() => existsSync('ready') && process.exit(), 10);";
    host(&sim, "sh", &format!("{idle} void handle(task); {exit}"));
    assert_eq!(reader.join().unwrap(), "stopped\n");
}
