//! The host's own files, and the disk that they are on.

use std::fs;

use charge_sim::{Run, StoreView};

use crate::{POLL, booked, run};

#[test]
fn a_stopped_hosts_database_gets_no_side_files() {
    let mut sim = booked();
    // Closing the host's connection removes the -wal and -shm files, as stopping the host does.
    sim.stop_database();
    let files = || fs::read_dir(sim.host.0.join("store")).unwrap().count();
    assert_eq!((files(), run(&sim, &[]).code, files()), (1, Some(0), 1));
    assert_eq!(sim.world().commands(), [92]);
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_without_exclusive_renames_is_named() {
    let sim = booked();
    let mut strace = sim.command("strace");
    strace.args(["-o", "/dev/null", "--inject=renameat2:error=EINVAL", POLL, "--json"]);
    assert_eq!(Run::of(&mut strace, b"").json()["error"]["code"], "store_file_system_unsupported");
    assert_eq!(sim.host.names(""), [".agent-empty", "policy.json"]);
}
