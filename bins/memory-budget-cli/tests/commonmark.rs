//! Compares sections with commonmark.js. `MEMORY_BUDGET_ORACLE` names the `oracle` folder, after
//! `npm ci` in this package; without it these tests are skipped.
#![cfg(test)]

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use memory_budget::{Policy, measure};
use serde::Deserialize;
use serde_json::Value;

const POLICY: &str = r#"{"schema_version": 1, "budget": 1, "section_max_chars": 1,
    "max_source_bytes": 1000000, "exempt_headings": ["rules", "йод"]}"#;
const SPECIFICATION_EXAMPLES: usize = 652;

#[derive(Deserialize)]
struct Expected {
    input: String,
    sections: Value,
}

fn path_or_skip(variable: &str) -> Option<PathBuf> {
    let path = env::var_os(variable).map(PathBuf::from);
    if path.is_none() {
        // Written directly, because the harness hides `eprintln!` in a test that passes.
        writeln!(io::stderr(), "skipped: {variable} is not set").unwrap();
    }
    path
}

/// Asserts agreement on each document, and returns how many there were.
fn compare(oracle: PathBuf, documents: &[&str]) -> usize {
    let mut node = Command::new("node");
    node.arg(oracle.join("expected.mjs")).arg(POLICY).args(documents).stderr(Stdio::inherit());
    let output = node.output().unwrap();
    assert!(output.status.success());
    let policy = Policy::parse(POLICY.as_bytes()).unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    let mut differences: Vec<String> = (lines.lines())
        .filter_map(|line| {
            let Expected { input, sections } = serde_json::from_str(line).unwrap();
            let mut json = Vec::new();
            measure(input.as_bytes(), &policy).unwrap().write_json(&mut json).unwrap();
            let ours = serde_json::from_slice::<Value>(&json).unwrap()["sections"].take();
            (ours != sections).then(|| format!("{input:?}\n  ours:   {ours}\n  theirs: {sections}"))
        })
        .collect();
    differences.sort_by_key(String::len);
    let shortest = differences[..differences.len().min(10)].join("\n");
    assert!(differences.is_empty(), "{} documents differ:\n{shortest}", differences.len());
    lines.lines().count()
}

#[test]
fn specification_examples_agree_alone_and_before_a_heading() {
    let Some(oracle) = path_or_skip("MEMORY_BUDGET_ORACLE") else { return };
    assert_eq!(compare(oracle, &["spec"]), 2 * SPECIFICATION_EXAMPLES);
}

#[test]
fn cases_that_other_parsers_get_wrong_agree() {
    let Some(oracle) = path_or_skip("MEMORY_BUDGET_ORACLE") else { return };
    let Some(data) = path_or_skip("CHARGE_TEST_DATA") else { return };
    assert!(compare(oracle, &["file", data.join("markdown/cases.json").to_str().unwrap()]) > 0);
}

#[test]
fn random_documents_agree() {
    let Some(oracle) = path_or_skip("MEMORY_BUDGET_ORACLE") else { return };
    let seed = env::var("MEMORY_BUDGET_SEED").unwrap_or_else(|_| "1".into());
    let count = env::var("MEMORY_BUDGET_DOCUMENTS").unwrap_or_else(|_| "100000".into());
    assert_eq!(compare(oracle, &["random", &seed, &count]).to_string(), count);
}
