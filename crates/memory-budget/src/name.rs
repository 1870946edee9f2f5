//! A heading's name: its words without their markup, on one line.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser};

use crate::lines::{SPACE_OR_TAB, lines};

/// The name given to a heading that is too long to be meant as one.
pub(crate) const LONG_HEADING: &str = "(long heading)";
/// Anything longer is a paragraph that happens to lie above a `---` rule. The limit also bounds the
/// inline parser, which keeps a node for every mark.
const MAX_HEADING_BYTES: usize = 4 << 10;
const INDENTED_BREAK: &str = "\n    ";

/// The name of a heading whose inline Markdown, of one or more lines, is `content`.
/// `None` when it is over 4 KiB, since that is memory content and must not be printed.
pub(crate) fn heading_name(content: &str) -> Option<Cow<'_, str>> {
    let content = content.trim_matches([' ', '\t', '\r', '\n']);
    if content.len() > MAX_HEADING_BYTES {
        return None;
    }
    // A fold has no early exit, so the compiler vectorises it.
    if content.bytes().fold(false, |found, byte| found | may_be_markup(byte)) {
        Some(Cow::Owned(single_spaced(&without_markup(content)).into_owned()))
    } else {
        Some(single_spaced(content))
    }
}

fn may_be_markup(byte: u8) -> bool {
    matches!(byte, b'\\' | b'&' | b'*' | b'_' | b'`' | b'[' | b'<' | 0)
}

/// Trims `text` and makes each run of Unicode white space one space.
pub(crate) fn single_spaced(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    let pairs = text.bytes().zip(text.bytes().skip(1));
    if pairs.fold(false, |found, pair| found | may_be_other_white_space(pair)) {
        Cow::Owned(text.split_whitespace().collect::<Vec<_>>().join(" "))
    } else {
        Cow::Borrowed(text)
    }
}

/// Whether two bytes could start any white space but a single space. In UTF-8, all white space
/// beyond ASCII starts with one of these four bytes.
fn may_be_other_white_space((first, second): (u8, u8)) -> bool {
    (first < b' ') | ((first == b' ') & (second == b' ')) | matches!(first, 0xc2 | 0xe1..=0xe3)
}

fn without_markup(content: &str) -> String {
    let mut words = String::with_capacity(content.len());
    let paragraph = as_one_paragraph(content);
    for (event, range) in Parser::new(&paragraph).into_offset_iter() {
        match event {
            Event::Code(_) if paragraph[range.clone()].contains('\n') => {
                words.push_str(&code_across_lines(&paragraph[range]));
            }
            Event::Text(text) | Event::Code(text) => words.push_str(&text),
            Event::SoftBreak | Event::HardBreak => words.push(' '),
            _ => {}
        }
    }
    words
}

/// The text of a code span, in which the inline parser would keep the added indentation.
fn code_across_lines(span: &str) -> String {
    let code = span.trim_matches('`').replace(INDENTED_BREAK, " ");
    match code.strip_prefix(' ').and_then(|code| code.strip_suffix(' ')) {
        Some(unpadded) if unpadded.contains(|character| character != ' ') => unpadded.to_owned(),
        _ => code,
    }
}

/// Keeps the inline parser from finding blocks of its own: no block opens with a no-break space,
/// which is still white space to emphasis, and no indented line interrupts a paragraph.
fn as_one_paragraph(content: &str) -> String {
    let mut paragraph = String::with_capacity(content.len() + 2);
    for line in lines(content, 0) {
        paragraph.push_str(if line.start == 0 { "\u{a0}" } else { INDENTED_BREAK });
        paragraph.push_str(line.text.trim_start_matches(SPACE_OR_TAB));
    }
    paragraph.replace('\0', "\u{fffd}")
}
