//! The library through its public interface.
#![cfg(test)]

mod diet;
mod policy;
mod properties;
mod sections;
mod swallowed;

use memory_budget::Policy;

const POLICY: &str = r#"{"schema_version": 1, "budget": 100, "section_max_chars": 50,
    "max_source_bytes": 4000000, "exempt_headings": ["Rules", "Йод", "ΟΔΟΣ"]}"#;

fn policy() -> Policy {
    Policy::parse(POLICY.as_bytes()).unwrap()
}
