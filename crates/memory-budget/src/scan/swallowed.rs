//! Finds exempt headings that look like headings to a person, but are text to CommonMark. This is
//! a second pass, so that plain counting does not pay for it.

use super::cursor::Cursor;
use super::{DEEPEST_SECTION_LEVEL, Leaf, Scanner, markers};
use crate::exempt::ExemptNames;
use crate::front_matter::markdown_start;
use crate::limits::narrow;
use crate::lines::lines;
use crate::name::heading_name;

/// A `#` or `##` line with an exempt name that starts no section, and so exempts nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swallowed {
    /// Its line, counted from 1.
    pub line: u32,
    /// What swallowed it.
    pub by: RawBlock,
    /// The line on which that block starts.
    pub block_line: u32,
}

/// A block in which CommonMark sees no heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawBlock {
    /// An HTML block, such as the lines from a lone tag to the next blank one.
    Html,
    /// Fenced code that runs to the end of the file. A closed fence is taken to be meant.
    OpenFence,
}

/// Every swallowed heading, in the file's order.
pub(crate) fn find(source: &str, names: &ExemptNames) -> Vec<Swallowed> {
    let (start, mut scanner) = (markdown_start(source), Scanner::new(source));
    let mut found = Vec::new();
    // The open top-level raw block, its first line, and how many had been found before it.
    let mut open: Option<(RawBlock, u32, usize)> = None;
    for (line, number) in lines(source, start.offset).zip(narrow(start.lines_before) + 1..) {
        if let Some((by, block_line, _)) = open
            && has_exempt_name(line.text, names)
        {
            found.push(Swallowed { line: number, by, block_line });
        }
        scanner.read(line);
        let block = match scanner.leaf {
            Leaf::Html(_) => Some(RawBlock::Html),
            Leaf::FencedCode(_) => Some(RawBlock::OpenFence),
            Leaf::None | Leaf::Paragraph { .. } => None,
        };
        match (open, block.filter(|_| scanner.containers.depth() == 0)) {
            (None, Some(block)) => open = Some((block, number, found.len())),
            (Some((block, _, found_before)), None) => {
                if block == RawBlock::OpenFence {
                    found.truncate(found_before);
                }
                open = None;
            }
            (None, None) | (Some(_), Some(_)) => {}
        }
    }
    found
}

fn has_exempt_name(line: &str, names: &ExemptNames) -> bool {
    let cursor = Cursor::new(line);
    if cursor.is_indented() || !cursor.text().starts_with('#') {
        return false;
    }
    markers::atx_heading(cursor.text()).is_some_and(|(level, content)| {
        level <= DEEPEST_SECTION_LEVEL && heading_name(content).is_some_and(|it| names.matches(&it))
    })
}
