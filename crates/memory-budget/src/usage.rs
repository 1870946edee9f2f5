//! The counts.

use std::borrow::Cow;

use crate::front_matter::markdown_start;
use crate::name::heading_name;
use crate::policy::Policy;
use crate::scan::top_level_headings;

/// A memory file's size against its policy, in Unicode scalar values.
#[derive(Debug)]
pub struct Usage<'a> {
    pub(crate) policy_sha256: &'a str,
    pub total_chars: usize,
    /// The total without the exempt sections.
    pub counted_chars: usize,
    pub budget: usize,
    pub section_max_chars: usize,
    /// In the file's order. Text before the first heading is in none of them.
    pub sections: Vec<Section<'a>>,
}

/// A top-level heading of level 1 or 2, and everything up to the next one.
#[derive(Debug)]
pub struct Section<'a> {
    pub heading: Cow<'a, str>,
    pub chars: usize,
    /// The section without its heading's lines.
    pub body_chars: usize,
    pub exempt: bool,
}

/// Why an input cannot be measured. No message quotes it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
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

    let mut headings = top_level_headings(source, markdown_start(source)).peekable();
    let preamble_chars = chars_between(0, headings.peek().map_or(bytes.len(), |first| first.start));
    let mut usage = Usage {
        policy_sha256: &policy.sha256,
        total_chars: preamble_chars,
        counted_chars: preamble_chars,
        budget: policy.budget,
        section_max_chars: policy.section_max_chars,
        sections: Vec::new(),
    };
    let mut under_exempt_title = false;
    while let Some(heading) = headings.next() {
        let name = heading_name(heading.content);
        let is_named_exempt = policy.exempt_names.contains(&name);
        if heading.level == 1 {
            under_exempt_title = is_named_exempt;
        }
        let exempt = is_named_exempt || under_exempt_title;
        let section_end = headings.peek().map_or(bytes.len(), |next| next.start);
        let body_chars = chars_between(heading.end, section_end);
        let chars = chars_between(heading.start, heading.end) + body_chars;
        usage.total_chars += chars;
        usage.counted_chars += if exempt { 0 } else { chars };
        usage.sections.push(Section { heading: name, chars, body_chars, exempt });
    }
    Ok(usage)
}
