//! What comes before the Markdown: one byte order mark and YAML front matter.

use crate::BYTE_ORDER_MARK;
use crate::lines::{lines, run_length};

const DELIMITER: &str = "---";

/// The byte offset at which the Markdown of `source` begins.
pub(crate) fn markdown_start(source: &str) -> usize {
    let start = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
    front_matter_end(source, start).unwrap_or(start)
}

fn front_matter_end(source: &str, start: usize) -> Option<usize> {
    let mut lines = lines(source, start);
    // The key tells front matter from a document that opens with a thematic break.
    if lines.next()?.text != DELIMITER || !starts_with_key(lines.next()?.text.as_bytes()) {
        return None;
    }
    lines.find(|line| line.text == DELIMITER).map(|line| line.end)
}

fn starts_with_key(line: &[u8]) -> bool {
    let key = run_length(line, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    key > 0 && line.get(key) == Some(&b':')
}
