//! Link reference definitions at the start of a paragraph, which an underline leaves out of its
//! heading. As in commonmark.js, a tab does not separate their parts.

use crate::lines::skip_while;

/// In UTF-16 code units, as commonmark.js counts it.
const MAX_LABEL_LENGTH: usize = 999;

#[derive(Default)]
pub(super) struct Definitions {
    /// The open paragraph's lines, unindented and ended with LF; empty if it cannot start with a
    /// definition.
    paragraph: Vec<u8>,
}

impl Definitions {
    pub(super) fn start_paragraph(&mut self, line: &str) {
        self.paragraph.clear();
        if may_start_definition(line.as_bytes()) {
            self.push(line);
        }
    }

    pub(super) fn continue_paragraph(&mut self, line: &str) {
        if !self.paragraph.is_empty() {
            self.push(line);
        }
    }

    /// How many of the paragraph's first lines are definitions. None can follow an underline, so
    /// the paragraph is then forgotten.
    pub(super) fn take_line_count(&mut self) -> usize {
        let mut rest = self.paragraph.as_slice();
        while let Some(after) = skip_definition(rest) {
            rest = after;
        }
        let count = bytecount::count(&self.paragraph[..self.paragraph.len() - rest.len()], b'\n');
        self.paragraph.clear();
        count
    }

    fn push(&mut self, line: &str) {
        self.paragraph.extend_from_slice(line.as_bytes());
        self.paragraph.push(b'\n');
    }
}

/// Spares ordinary links and task boxes from being copied.
fn may_start_definition(line: &[u8]) -> bool {
    line.strip_prefix(b"[").is_some_and(|label| {
        let after_label = skip_to_unescaped(label, b"[]");
        after_label.is_empty() || after_label.starts_with(b"]:")
    })
}

fn skip_definition(text: &[u8]) -> Option<&[u8]> {
    let after_colon = skip_label(text)?.strip_prefix(b":")?;
    let after_destination = skip_destination(skip_gap(after_colon))?;
    let title = skip_gap(after_destination);
    if title.len() < after_destination.len()
        && let Some(next_line) = skip_title(title).and_then(skip_line_end)
    {
        return Some(next_line);
    }
    skip_line_end(after_destination)
}

fn skip_label(text: &[u8]) -> Option<&[u8]> {
    let inside = text.strip_prefix(b"[")?;
    let end = skip_to_unescaped(inside, b"[]");
    let label = str::from_utf8(&inside[..inside.len() - end.len()]).ok()?;
    let is_valid =
        !label.trim_ascii().is_empty() && label.encode_utf16().count() <= MAX_LABEL_LENGTH;
    end.strip_prefix(b"]").filter(|_| is_valid)
}

fn skip_destination(text: &[u8]) -> Option<&[u8]> {
    if let Some(inside) = text.strip_prefix(b"<") {
        return skip_to_unescaped(inside, b"<>\n").strip_prefix(b">");
    }
    let mut rest = text;
    let mut open_parentheses = 0_usize;
    loop {
        rest = skip_to_unescaped(rest, b"() \t\n\x0b\x0c");
        match rest.first() {
            Some(b'(') => open_parentheses += 1,
            Some(b')') if open_parentheses > 0 => open_parentheses -= 1,
            _ => return (open_parentheses == 0 && rest.len() < text.len()).then_some(rest),
        }
        rest = &rest[1..];
    }
}

fn skip_title(text: &[u8]) -> Option<&[u8]> {
    let (&opener, inside) = text.split_first()?;
    let closer = match opener {
        b'"' | b'\'' => opener,
        b'(' => b')',
        _ => return None,
    };
    skip_to_unescaped(inside, &[opener, closer]).strip_prefix(&[closer])
}

fn skip_line_end(text: &[u8]) -> Option<&[u8]> {
    skip_while(text, |byte| byte == b' ').strip_prefix(b"\n")
}

/// Skips spaces and at most one line ending.
fn skip_gap(text: &[u8]) -> &[u8] {
    skip_line_end(text).unwrap_or_else(|| skip_while(text, |byte| byte == b' '))
}

/// The text from the first of `stops` that no backslash escapes; empty if there is none.
fn skip_to_unescaped<'a>(mut text: &'a [u8], stops: &[u8]) -> &'a [u8] {
    loop {
        text = match text {
            [b'\\', escaped, rest @ ..] if escaped.is_ascii_punctuation() => rest,
            [byte, rest @ ..] if !stops.contains(byte) => rest,
            _ => return text,
        };
    }
}
