//! The demo tells its story, and the README quotes it truly.

#![allow(clippy::unwrap_used)]

use std::process::Command;

use charge_sim::Run;

const DEMO: &str = env!("CARGO_BIN_EXE_charge-demo");

#[test]
fn the_demo_tells_its_story_and_the_readme_quotes_it() {
    let run = Run::of(&mut Command::new(DEMO), b"");
    insta::assert_snapshot!("story", run.out);
    let blocks = include_str!("../../../README.md").split("```text\n").skip(1);
    let quoted: Vec<_> = blocks.flat_map(|it| it.split("```").next().unwrap().lines()).collect();
    assert!(quoted.len() > 10);
    for line in quoted {
        assert!(run.out.contains(line), "{line}");
    }
}

#[test]
fn the_sandbox_never_writes_into_a_folder_that_is_in_use() {
    let run = Run::of(Command::new(DEMO).args(["--sandbox", env!("CARGO_MANIFEST_DIR")]), b"");
    assert!(run.code == Some(1) && run.err.contains("is not empty"), "{run:?}");
}
