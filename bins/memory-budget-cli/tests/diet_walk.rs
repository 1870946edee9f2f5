//! Runs the commands of the diet in `docs/memory-budget.md`, and compares what they print.
#![cfg(test)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

const PAGE: &str = include_str!("../../../docs/memory-budget.md");

struct Step {
    command: &'static str,
    output: String,
}

/// Each `$ command` in the page's `console` blocks, with the lines under it.
fn steps() -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for block in PAGE.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => steps.push(Step { command, output: String::new() }),
                None => steps.last_mut().unwrap().output += &format!("{line}\n"),
            }
        }
    }
    steps
}

#[test]
fn the_documented_diet_prints_what_the_page_shows_and_loses_nothing() {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (folder, example) =
        (folder.path(), Path::new(env!("CARGO_MANIFEST_DIR")).join("diet-example"));
    fs::hard_link(env!("CARGO_BIN_EXE_memory-budget-cli"), folder.join("memory-budget-cli"))
        .unwrap();
    for name in ["MEMORY.md", "memory-budget-policy.json"] {
        fs::copy(example.join(name), folder.join(name)).unwrap();
    }

    for Step { command, output } in steps() {
        let run = Command::new("sh").args(["-c", command]).current_dir(folder).output().unwrap();
        assert_eq!(String::from_utf8(run.stderr).unwrap(), "", "{command}");
        assert_eq!(String::from_utf8(run.stdout).unwrap(), output, "{command}");
        assert!(run.status.success(), "{command}");
    }

    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let (before, after) = (read(&example.join("MEMORY.md")), read(&folder.join("MEMORY.md")));
    let moved = read(&folder.join("memory/incidents/disk-full.md"));
    let (above, below) = before.split_once(&moved).unwrap();
    assert!(after.starts_with(above) && after.ends_with(below) && after.len() < before.len());
}
