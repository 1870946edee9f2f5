//! The demo tells its story, and the README quotes it truly.

#![allow(clippy::unwrap_used)]

use std::process::Command;

use charge_sim::Run;

const DEMO: &str = env!("CARGO_BIN_EXE_charge-demo");

#[test]
fn the_readme_shows_what_the_demo_prints() {
    let run = Run::of(&mut Command::new(DEMO), b"");
    let quoted = include_str!("../../../README.md")
        .split("```text\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert!(run.out.contains(quoted), "{}", run.out);
    assert!(run.out.ends_with("Commands sent: [92, 80, 98, 80, 87, 89, 80]. Notices: 4.\n"));
}

#[test]
fn the_sandbox_never_writes_into_a_folder_that_is_in_use() {
    let run = Run::of(Command::new(DEMO).args(["--sandbox", env!("CARGO_MANIFEST_DIR")]), b"");
    assert!(run.code == Some(1) && run.err.contains("is not empty"), "{run:?}");
}
