//! Lines as CommonMark ends them: with LF, CRLF or a lone CR.

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';
pub(crate) const SPACE_OR_TAB: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// The line without its ending.
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    /// The offset just past the line ending.
    pub(crate) end: usize,
}

/// The lines of `source` from the byte offset `start` on.
pub(crate) fn lines(source: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        let rest = source.get(start..).filter(|rest| !rest.is_empty())?;
        let length = match rest.as_bytes() {
            // Empty lines are common, and not worth setting up a search for.
            [b'\n', ..] => 0,
            bytes => memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()),
        };
        let ending = match rest.as_bytes()[length..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        let line = Line { text: &rest[..length], start, end: start + length + ending };
        start = line.end;
        Some(line)
    })
}

/// How many bytes at the start of `bytes` are `wanted`.
pub(crate) fn run_length(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| wanted(byte)).count()
}

pub(crate) fn skip_while(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> &[u8] {
    &bytes[run_length(bytes, wanted)..]
}

pub(crate) fn skip_spaces_and_tabs(bytes: &[u8]) -> &[u8] {
    skip_while(bytes, |byte| matches!(byte, b' ' | b'\t'))
}

pub(crate) fn is_blank(bytes: &[u8]) -> bool {
    skip_spaces_and_tabs(bytes).is_empty()
}
