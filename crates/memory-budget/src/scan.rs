//! Follows CommonMark's block structure one line at a time, keeping only what decides whether a
//! later line is a top-level heading: the open containers and the open leaf block.
//!
//! The terms are CommonMark's. A container is a block quote or a list item, and a leaf block holds
//! text. An ATX heading starts with `#`, and a setext heading is underlined with `=` or `-`.

mod containers;
mod cursor;
mod definitions;
mod html;
mod markers;
pub(crate) mod swallowed;

use crate::lines::{Line, lines};
use containers::Containers;
use cursor::Cursor;
use definitions::Definitions;
use html::HtmlEnd;
use markers::{Fence, ThematicBreaks};

const DEEPEST_SECTION_LEVEL: usize = 2;

pub(crate) struct Heading<'a> {
    pub(crate) level: usize,
    /// Inline Markdown, without the hashes or the underline.
    pub(crate) content: &'a str,
    /// The offset of the heading's first line.
    pub(crate) start: usize,
    /// The offset just past its last line's ending.
    pub(crate) end: usize,
    /// How many lines it has, with the underline.
    pub(crate) line_count: usize,
}

/// Whether the line, read by itself, is a `#` heading of any level.
pub(crate) fn is_atx_heading(line: &str) -> bool {
    let cursor = Cursor::new(line);
    !cursor.is_indented()
        && cursor.text().starts_with('#')
        && markers::atx_heading(cursor.text()).is_some()
}

/// Finds the headings that start a section, and counts the lines that it reads on the way.
pub(crate) struct TopLevelHeadings<'a> {
    scanner: Scanner<'a>,
    /// The byte offset of the next line.
    offset: usize,
    lines_read: usize,
}

impl<'a> TopLevelHeadings<'a> {
    /// Scans the Markdown that begins at the byte offset `start`, after `lines_before` lines.
    pub(crate) fn new(source: &'a str, start: usize, lines_before: usize) -> Self {
        Self { scanner: Scanner::new(source), offset: start, lines_read: lines_before }
    }

    /// The number of the latest heading's last line or, once no heading is left, of the file's.
    pub(crate) fn lines_read(&self) -> usize {
        self.lines_read
    }
}

impl<'a> Iterator for TopLevelHeadings<'a> {
    type Item = Heading<'a>;

    fn next(&mut self) -> Option<Heading<'a>> {
        for line in lines(self.scanner.source, self.offset) {
            self.offset = line.end;
            self.lines_read += 1;
            if let Some(heading) = self.scanner.read(line)
                && self.scanner.containers.depth() == 0
                && heading.level <= DEEPEST_SECTION_LEVEL
            {
                return Some(heading);
            }
        }
        None
    }
}

/// The open block that holds text. Indented code is `None`, as it never affects the next line.
#[derive(Clone, Copy)]
enum Leaf {
    None,
    Paragraph { start: usize },
    FencedCode(Fence),
    Html(HtmlEnd),
}

struct Scanner<'a> {
    source: &'a str,
    containers: Containers,
    leaf: Leaf,
    definitions: Definitions,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a str) -> Self {
        Self {
            source,
            containers: Containers::default(),
            leaf: Leaf::None,
            definitions: Definitions::default(),
        }
    }

    /// Takes in one line, and returns the heading that it completes, at any depth.
    #[inline(always)] // With two callers, the compiler would make this a call for every line.
    fn read(&mut self, line: Line<'a>) -> Option<Heading<'a>> {
        let mut cursor = Cursor::new(line.text);
        let depth = self.containers.continued_by(&mut cursor);
        if depth == self.containers.depth() && self.continue_raw_block(&cursor) {
            return None;
        }
        self.read_block_starts(line, &mut cursor, depth)
    }

    /// Whether the line belongs to open fenced code or HTML, where nothing else can start.
    #[inline(always)] // A call would keep the cursor in memory for every line.
    fn continue_raw_block(&mut self, cursor: &Cursor) -> bool {
        let is_last_line = match self.leaf {
            Leaf::FencedCode(fence) => !cursor.is_indented() && fence.is_closed_by(cursor.bytes()),
            Leaf::Html(end) => end.is_on(cursor.text()),
            Leaf::None | Leaf::Paragraph { .. } => return false,
        };
        if is_last_line {
            self.leaf = Leaf::None;
        }
        true
    }

    /// Reads what follows the `depth` containers that the line continues.
    #[inline(always)]
    fn read_block_starts(
        &mut self,
        line: Line<'a>,
        cursor: &mut Cursor<'a>,
        mut depth: usize,
    ) -> Option<Heading<'a>> {
        let mut thematic_breaks = ThematicBreaks::default();
        loop {
            let rest = cursor.bytes();
            let Some(&first) = rest.first() else {
                self.containers.close_beyond(depth);
                self.leaf = Leaf::None;
                return None;
            };
            let after_paragraph = matches!(self.leaf, Leaf::Paragraph { .. });
            // Otherwise the line could only continue that paragraph lazily.
            let in_paragraph = after_paragraph && depth == self.containers.depth();
            if cursor.is_indented() {
                if after_paragraph {
                    break;
                }
                self.start_leaf(depth, Leaf::None);
                return None;
            }
            match first {
                b'>' => {
                    cursor.skip_quote_marker();
                    self.start_leaf(depth, Leaf::None);
                    self.containers.open_quote();
                }
                b'#' => {
                    let Some((level, content)) = markers::atx_heading(cursor.text()) else { break };
                    self.start_leaf(depth, Leaf::None);
                    let Line { start, end, .. } = line;
                    return Some(Heading { level, content, start, end, line_count: 1 });
                }
                b'`' | b'~' => {
                    let Some(fence) = Fence::opened_by(rest) else { break };
                    self.start_leaf(depth, Leaf::FencedCode(fence));
                    return None;
                }
                b'<' => {
                    let Some(end) = html::block_start(rest, after_paragraph) else { break };
                    self.start_leaf(depth, Leaf::Html(end));
                    self.continue_raw_block(cursor);
                    return None;
                }
                b'=' | b'-' | b'*' | b'_' | b'+' | b'0'..=b'9' => {
                    if in_paragraph && let Some(heading) = self.underline_paragraph(line, rest) {
                        return Some(heading);
                    }
                    if thematic_breaks.is_at(rest) {
                        self.start_leaf(depth, Leaf::None);
                        return None;
                    }
                    let Some(marker) = markers::list_marker(rest, in_paragraph) else { break };
                    self.start_leaf(depth, Leaf::None);
                    self.containers.open_item(cursor.skip_list_marker(marker));
                }
                _ => break,
            }
            depth += 1;
        }
        self.add_paragraph_line(line, cursor.text(), depth);
        None
    }

    fn start_leaf(&mut self, depth: usize, leaf: Leaf) {
        self.containers.close_beyond(depth);
        self.containers.fill_innermost();
        self.leaf = leaf;
    }

    #[inline(always)]
    fn add_paragraph_line(&mut self, line: Line, text: &str, depth: usize) {
        if matches!(self.leaf, Leaf::Paragraph { .. }) {
            self.definitions.continue_paragraph(text);
        } else {
            self.start_leaf(depth, Leaf::Paragraph { start: line.start });
            self.definitions.start_paragraph(text);
        }
    }

    /// Makes the open paragraph a setext heading, if `rest` is an underline and the paragraph is
    /// more than link reference definitions.
    fn underline_paragraph(&mut self, line: Line, rest: &[u8]) -> Option<Heading<'a>> {
        let level = markers::setext_level(rest)?;
        let Leaf::Paragraph { start } = self.leaf else { return None };
        let start = lines(self.source, start).nth(self.definitions.take_line_count())?.start;
        if start == line.start {
            self.leaf = Leaf::Paragraph { start };
            return None;
        }
        self.leaf = Leaf::None;
        let content = &self.source[start..line.start];
        let line_count = lines(content, 0).count() + 1;
        Some(Heading { level, content, start, end: line.end, line_count })
    }
}
