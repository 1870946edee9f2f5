//! Measures an agent's Markdown memory file, so that old notes can be moved out while rules stay.
//! It never knows about files, streams or charging: bytes come in and counts go out.
//!
//! - A *section* is a top-level CommonMark heading of level 1 or 2, and everything up to the next.
//! - The *policy* sets the *budget*, which is the most characters that the file may hold, and names
//!   the headings whose sections are *exempt* from it. A character is a Unicode scalar value.
//! - A *diet* moves the text of some sections to other files, and leaves a one-line lesson and a
//!   link under each heading.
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
//! assert_eq!(usage.sections.iter().map(|one| one.heading).collect::<Vec<_>>(), ["Rules", "Outage"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod diet;
mod exempt;
mod front_matter;
mod json;
mod limits;
mod lines;
mod name;
mod policy;
mod scan;
mod sections;
mod usage;

pub use diet::{Diet, LESSON_CHARS};
pub use policy::{Policy, PolicyError};
pub use scan::swallowed::{RawBlock, Swallowed};
pub use sections::{Section, Sections};
pub use usage::{SourceError, Usage, measure};
