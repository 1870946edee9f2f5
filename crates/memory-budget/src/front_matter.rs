//! What comes before the Markdown: one byte order mark and YAML front matter.

use crate::lines::{BYTE_ORDER_MARK, SPACE_OR_TAB, is_blank, lines, run_length};
use crate::scan::is_atx_heading;

/// Where the Markdown of a file begins.
pub(crate) struct MarkdownStart {
    pub(crate) offset: usize,
    pub(crate) lines_before: usize,
}

pub(crate) fn markdown_start(source: &str) -> MarkdownStart {
    let start = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
    let offset = front_matter_end(source, start).unwrap_or(start);
    MarkdownStart { offset, lines_before: lines(&source[..offset], start).count() }
}

fn front_matter_end(source: &str, start: usize) -> Option<usize> {
    let mut lines = lines(source, start);
    // The key tells front matter from a document that opens with a thematic break.
    if !is_delimiter(lines.next()?.text) || !starts_with_key(lines.next()?.text.as_bytes()) {
        return None;
    }
    let mut after_blank = false;
    for line in lines {
        if is_delimiter(line.text) {
            return Some(line.end);
        }
        // This is how Markdown is written, so the closing line was forgotten. Reading on to some
        // later `---` would hide every heading up to it, those of the rules among them.
        if after_blank && is_atx_heading(line.text) {
            return None;
        }
        after_blank = is_blank(line.text.as_bytes());
    }
    None
}

fn is_delimiter(line: &str) -> bool {
    line.trim_end_matches(SPACE_OR_TAB) == "---"
}

fn starts_with_key(line: &[u8]) -> bool {
    let key = run_length(line, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    key > 0 && line.get(key) == Some(&b':')
}
