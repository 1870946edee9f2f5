//! A position in a line, in columns, because a container may take only part of a tab.

const TAB_STOP: usize = 4;
const CODE_INDENT: usize = 4;

/// Always rests on the next byte that is not a space or tab, so that any number of containers can
/// take their indentation without the white space being read again.
pub(super) struct Cursor<'a> {
    text: &'a str,
    /// The column at which `text` starts.
    column: usize,
    /// The columns of white space before `text` that no container has taken.
    indent: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        let mut cursor = Self { text: line, column: 0, indent: 0 };
        cursor.skip_marker(0);
        cursor
    }

    pub(super) fn text(&self) -> &'a str {
        self.text
    }

    pub(super) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    pub(super) fn is_indented(&self) -> bool {
        self.indent >= CODE_INDENT
    }

    /// Takes `columns` of indentation, if there are that many.
    pub(super) fn take_indent(&mut self, columns: usize) -> bool {
        let is_enough = self.indent >= columns;
        if is_enough {
            self.indent -= columns;
        }
        is_enough
    }

    pub(super) fn skip_quote_marker(&mut self) {
        self.skip_marker(1);
        self.take_indent(1);
    }

    /// Moves to a list item's content, and returns the indentation that continues the item.
    pub(super) fn skip_list_marker(&mut self, length: usize) -> u8 {
        let marker_end = self.indent + length;
        self.skip_marker(length);
        let opens_with_blank_or_code = self.text.is_empty() || self.indent > CODE_INDENT;
        let gap = if opens_with_blank_or_code { 1 } else { self.indent };
        self.take_indent(gap);
        // At most 3 columns of indentation, 10 of marker and 4 of gap.
        (marker_end + gap) as u8
    }

    /// Moves past `length` ASCII bytes and the white space after them.
    fn skip_marker(&mut self, length: usize) {
        let marker_end = self.column + length;
        let (mut offset, mut column) = (length, marker_end);
        loop {
            column += match self.bytes().get(offset) {
                Some(b' ') => 1,
                Some(b'\t') => TAB_STOP - column % TAB_STOP,
                _ => break,
            };
            offset += 1;
        }
        *self = Self { text: &self.text[offset..], column, indent: column - marker_end };
    }
}
