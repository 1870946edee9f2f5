//! Measures a memory file against a policy.

use std::ops::Range;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::exempt::ExemptNames;
use crate::front_matter::markdown_start;
use crate::limits::narrow;
use crate::name::{LONG_HEADING, heading_name};
use crate::policy::Policy;
use crate::scan::TopLevelHeadings;
use crate::scan::swallowed::{self, Swallowed};
use crate::sections::{Exemption, Extent, Sections};

/// A memory file's size against its policy, in Unicode scalar values.
#[derive(Debug)]
pub struct Usage<'a> {
    /// The size of the whole file.
    pub total_chars: usize,
    /// The total without the exempt sections.
    pub counted_chars: usize,
    /// The policy's limit on `counted_chars`.
    pub budget: usize,
    /// The policy's limit on a section that is not exempt.
    pub section_max_chars: usize,
    /// The file's sections.
    pub sections: Sections,
    pub(crate) policy_sha256: &'a str,
    source: &'a str,
    exempt_names: &'a ExemptNames,
    swallowed: OnceLock<Vec<Swallowed>>,
    /// The byte ranges of the exempt sections, with adjacent ones joined.
    exempt_ranges: Vec<Range<u32>>,
}

impl Usage<'_> {
    /// The lower-case hex SHA-256 of the exempt sections' exact bytes, joined in the file's order.
    /// If it is the same after an edit, the edit left them untouched.
    pub fn exempt_sha256(&self) -> String {
        let mut digest = Sha256::new();
        for range in &self.exempt_ranges {
            digest.update(&self.source.as_bytes()[range.start as usize..range.end as usize]);
        }
        hex::encode(digest.finalize())
    }

    /// The exempt headings that an HTML block or an open fence has swallowed, in the file's order.
    /// They change no count.
    pub fn swallowed(&self) -> &[Swallowed] {
        self.swallowed.get_or_init(|| swallowed::find(self.source, self.exempt_names))
    }

    fn add_exempt_range(&mut self, range: Range<u32>) {
        match self.exempt_ranges.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => self.exempt_ranges.push(range),
        }
    }
}

/// Why an input cannot be measured. No message quotes it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum SourceError {
    #[error(
        "the input is larger than the policy's max_source_bytes ({limit}); shorten the file or \
         have the operator raise that limit"
    )]
    TooLarge { limit: usize },
    #[error(
        "the input is not valid UTF-8 at byte offset {offset}; if the file is in UTF-16 or \
         another encoding, save it as UTF-8"
    )]
    NotUtf8 { offset: usize },
}

/// Counts the exact bytes of a memory file, in time proportional to their number.
///
/// # Errors
/// The input is larger than the policy allows, or is not UTF-8.
pub fn measure<'a>(bytes: &'a [u8], policy: &'a Policy) -> Result<Usage<'a>, SourceError> {
    if bytes.len() > policy.max_source_bytes() {
        return Err(SourceError::TooLarge { limit: policy.max_source_bytes() });
    }
    let source = simdutf8::compat::from_utf8(bytes)
        .map_err(|error| SourceError::NotUtf8 { offset: error.valid_up_to() })?;
    let chars_between = |start, end| bytecount::num_chars(&bytes[start..end]);

    let start = markdown_start(source);
    let mut headings = TopLevelHeadings::new(source, start.offset, start.lines_before);
    let mut next = headings.next();
    let preamble_chars = chars_between(0, next.as_ref().map_or(bytes.len(), |first| first.start));
    let mut usage = Usage {
        total_chars: preamble_chars,
        counted_chars: preamble_chars,
        budget: policy.budget,
        section_max_chars: policy.section_max_chars,
        sections: Sections::default(),
        policy_sha256: &policy.sha256,
        source,
        exempt_names: &policy.exempt_names,
        swallowed: OnceLock::new(),
        exempt_ranges: Vec::new(),
    };
    let mut parent_is_exempt = false;
    while let Some(heading) = next {
        let last_heading_line = headings.lines_read();
        next = headings.next();
        let end = next.as_ref().map_or(bytes.len(), |next| next.start);

        let name = heading_name(heading.content);
        let is_named = name.as_ref().is_some_and(|name| policy.exempt_names.matches(name));
        if heading.level == 1 {
            parent_is_exempt = is_named;
        }
        let exemption = match (is_named, parent_is_exempt) {
            (true, _) => Exemption::ByName,
            (false, true) => Exemption::ThroughParent,
            (false, false) => Exemption::None,
        };

        let body_chars = chars_between(heading.end, end);
        let chars = chars_between(heading.start, heading.end) + body_chars;
        usage.total_chars += chars;
        if exemption == Exemption::None {
            usage.counted_chars += chars;
        } else {
            usage.add_exempt_range(narrow(heading.start)..narrow(end));
        }
        let extent = Extent {
            chars: narrow(chars),
            body_chars: narrow(body_chars),
            first_line: narrow(last_heading_line + 1 - heading.line_count),
            last_heading_line: narrow(last_heading_line),
        };
        usage.sections.push(name.as_deref().unwrap_or(LONG_HEADING), exemption, extent);
    }
    usage.sections.end_at(headings.lines_read());
    Ok(usage)
}
