//! Splits a Markdown memory file into its top-level CommonMark sections and counts them against a
//! policy. It never knows about files, streams or charging: bytes come in and counts go out.
//!
//! ```
//! use memory_budget::{Policy, measure};
//!
//! let policy = Policy::parse(
//!     br#"{"schema_version": 1, "budget": 100, "section_max_chars": 50,
//!          "max_source_bytes": 4096, "exempt_headings": ["Rules"]}"#,
//! )?;
//! let usage = measure(b"## Rules\nBe brief.\n## Outage\nDisk full.\n", &policy)?;
//! assert_eq!((usage.total_chars, usage.counted_chars), (40, 21));
//! assert_eq!(usage.sections[1].heading, "Outage");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exempt;
mod front_matter;
mod json;
mod lines;
mod name;
mod policy;
mod scan;
mod usage;

pub use policy::{Policy, PolicyError};
pub use usage::{Section, SourceError, Usage, measure};

const BYTE_ORDER_MARK: char = '\u{feff}';
