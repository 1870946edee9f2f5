//! Compares sections with those that commonmark.js, the reference parser, finds.
#![cfg(test)]

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use memory_budget::{Policy, measure};
use serde::Deserialize;
use serde_json::Value;

const POLICY: &str = r#"{"schema_version": 1, "budget": 1, "section_max_chars": 1,
    "max_source_bytes": 1000000, "exempt_headings": ["rules", "йод", "c#"]}"#;
const ORACLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/oracle/expected.mjs");
const SPECIFICATION_EXAMPLES: usize = 652;

#[derive(Deserialize)]
struct Expected {
    input: String,
    sections: Value,
}

/// Asserts agreement on each document, and returns how many there were.
fn compare(documents: &[&str]) -> usize {
    let mut node = Command::new("node");
    node.arg(ORACLE).arg(POLICY).args(documents).stderr(Stdio::inherit());
    let output = node.output().expect("install Node");
    assert!(output.status.success(), "the oracle failed; run `npm ci` in this package first");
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
#[ignore = "needs Node, and `npm ci` in this package"]
fn specification_examples_agree_alone_and_before_a_heading() {
    assert_eq!(compare(&["spec"]), 2 * SPECIFICATION_EXAMPLES);
}

#[test]
#[ignore = "needs Node, `npm ci` in this package, and CHARGE_TEST_DATA"]
fn cases_that_other_parsers_get_wrong_agree() {
    let data = env::var_os("CHARGE_TEST_DATA").map(PathBuf::from);
    let data = data.expect("set CHARGE_TEST_DATA to the folder that holds markdown/cases.json");
    assert!(compare(&["file", data.join("markdown/cases.json").to_str().unwrap()]) > 0);
}

#[test]
#[ignore = "needs Node, and `npm ci` in this package"]
fn random_documents_agree() {
    let seed = env::var("MEMORY_BUDGET_SEED").unwrap_or_else(|_| "1".into());
    let count = env::var("MEMORY_BUDGET_DOCUMENTS").unwrap_or_else(|_| "100000".into());
    assert_eq!(compare(&["random", &seed, &count]).to_string(), count);
}
