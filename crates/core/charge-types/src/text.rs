//! Rules for outside text.

use unicode_properties::{GeneralCategory as Category, UnicodeGeneralCategory};

/// The length as JavaScript counts it.
pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Whether text is nonempty and at most that many UTF-16 units.
pub fn fits(text: &str, max_units: usize) -> bool {
    !text.is_empty() && units(text) <= max_units
}

/// Whether a character is a control, a format character or a line or paragraph separator.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c.general_category(),
        Category::Control
            | Category::Format
            | Category::LineSeparator
            | Category::ParagraphSeparator
    )
}

/// Whether text may stand in an enrollment: it fits, is trimmed and hides nothing.
pub fn is_plain(text: &str, max_units: usize) -> bool {
    fits(text, max_units) && text.trim() == text && !text.chars().any(is_invisible)
}

/// Trims, and makes each run of white space one space.
pub fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Spells out the characters that could move a terminal's cursor or reorder its text.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown
}
