//! Output schema 1. The keys are written as they stand, because a derived serialiser escapes them
//! again for every section, which slows a large file.

use std::io::{self, Write};

use crate::policy;
use crate::sections::Section;
use crate::usage::Usage;

const SCHEMA_VERSION: u64 = 1;

impl Usage<'_> {
    /// Writes output schema 1: one JSON object and a newline, with headings but no other content.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_json<W: Write>(&self, out: &mut W) -> io::Result<()> {
        let Self { policy_sha256, total_chars, counted_chars, budget, section_max_chars, .. } =
            self;
        write!(out, r#"{{"schema_version":{SCHEMA_VERSION},"#)?;
        write!(out, r#""policy_schema_version":{},"#, policy::SCHEMA_VERSION)?;
        write!(out, r#""policy_sha256":"{policy_sha256}","#)?;
        write!(out, r#""total_chars":{total_chars},"counted_chars":{counted_chars},"#)?;
        write!(out, r#""budget":{budget},"section_max_chars":{section_max_chars},"#)?;
        out.write_all(br#""exempt_sections":["#)?;
        for (index, section) in self.sections.iter().filter(|section| section.exempt).enumerate() {
            open_record(out, index, &section)?;
            out.write_all(b"}")?;
        }
        out.write_all(br#"],"sections":["#)?;
        for (index, section) in self.sections.iter().enumerate() {
            open_record(out, index, &section)?;
            out.write_all(br#","body_chars":"#)?;
            serde_json::to_writer(&mut *out, &section.body_chars)?;
            out.write_all(if section.exempt {
                br#","exempt":true}"#
            } else {
                br#","exempt":false}"#
            })?;
        }
        out.write_all(b"]}\n")
    }
}

/// Writes the fields that the records of both arrays start with.
fn open_record(out: &mut impl Write, index: usize, section: &Section) -> io::Result<()> {
    out.write_all(if index == 0 { br#"{"heading":"# } else { br#",{"heading":"# })?;
    serde_json::to_writer(&mut *out, section.heading)?;
    out.write_all(br#","chars":"#)?;
    Ok(serde_json::to_writer(out, &section.chars)?)
}
