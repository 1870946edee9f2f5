//! The markers of headings, fences, thematic breaks and list items. Each test takes the rest of a
//! line from its first byte that is not a space or tab.

use crate::lines::{SPACE_OR_TAB, is_blank, run_length, skip_while};

const MAX_HEADING_LEVEL: usize = 6;
const MIN_FENCE_LENGTH: usize = 3;
const MIN_BREAK_MARKS: usize = 3;
const MAX_ORDINAL_DIGITS: usize = 9;

fn ends_marker(after: &[u8]) -> bool {
    matches!(after.first(), None | Some(b' ' | b'\t'))
}

/// The level and content of a `#` heading.
pub(super) fn atx_heading(rest: &str) -> Option<(usize, &str)> {
    let level = run_length(rest.as_bytes(), |byte| byte == b'#');
    let content = &rest[level..];
    if level > MAX_HEADING_LEVEL || !ends_marker(content.as_bytes()) {
        return None;
    }
    let content = content.trim_end_matches(SPACE_OR_TAB);
    let unclosed = content.trim_end_matches('#');
    Some((level, if unclosed.ends_with(SPACE_OR_TAB) { unclosed } else { content }))
}

/// The level of the heading that `rest` would underline.
pub(super) fn setext_level(rest: &[u8]) -> Option<usize> {
    let (mark, level) = match rest.first()? {
        b'=' => (b'=', 1),
        b'-' => (b'-', 2),
        _ => return None,
    };
    is_blank(skip_while(rest, |byte| byte == mark)).then_some(level)
}

/// The length of a list marker. To interrupt a paragraph, an item needs content and, if it is
/// numbered, the number 1.
pub(super) fn list_marker(rest: &[u8], in_paragraph: bool) -> Option<usize> {
    let (digits, after_digits) = rest.split_at(run_length(rest, |byte| byte.is_ascii_digit()));
    let (delimiter, content) = after_digits.split_first()?;
    let may_interrupt = match (digits.len(), delimiter) {
        (0, b'-' | b'+' | b'*') => true,
        (1..=MAX_ORDINAL_DIGITS, b'.' | b')') => skip_while(digits, |digit| digit == b'0') == b"1",
        _ => return None,
    };
    let is_allowed = !in_paragraph || (may_interrupt && !is_blank(content));
    (ends_marker(content) && is_allowed).then_some(digits.len() + 1)
}

#[derive(Clone, Copy)]
pub(super) struct Fence {
    mark: u8,
    length: usize,
}

impl Fence {
    /// `rest` starts with a backtick or a tilde.
    pub(super) fn opened_by(rest: &[u8]) -> Option<Self> {
        let mark = *rest.first()?;
        let length = run_length(rest, |byte| byte == mark);
        let is_fence =
            length >= MIN_FENCE_LENGTH && (mark == b'~' || !rest[length..].contains(&b'`'));
        is_fence.then_some(Self { mark, length })
    }

    pub(super) fn is_closed_by(self, rest: &[u8]) -> bool {
        let length = run_length(rest, |byte| byte == self.mark);
        length >= self.length && is_blank(&rest[length..])
    }
}

/// Tests the ever shorter rests of one line. It remembers where a test failed, or `- - - - x`
/// would be read to its end once for each item.
#[derive(Default)]
pub(super) struct ThematicBreaks {
    /// How many bytes the line had left at the last failure.
    failed_with_left: Option<usize>,
}

impl ThematicBreaks {
    pub(super) fn is_at(&mut self, rest: &[u8]) -> bool {
        let Some(&mark @ (b'-' | b'*' | b'_')) = rest.first() else { return false };
        if self.failed_with_left.is_some_and(|left| rest.len() > left) {
            return false;
        }
        let left = skip_while(rest, |byte| byte == mark || byte == b' ' || byte == b'\t').len();
        self.failed_with_left = Some(left);
        left == 0 && bytecount::count(rest, mark) >= MIN_BREAK_MARKS
    }
}
