//! The open block quotes and list items. Lists are left out, since they decide nothing.

use super::cursor::Cursor;
use crate::limits::narrow;

/// Kept to two bytes, because every byte of a line may open one.
#[derive(Clone, Copy)]
enum Container {
    Quote,
    Item { indent: u8 },
}

#[derive(Default)]
pub(super) struct Containers {
    /// Outermost first.
    open: Vec<Container>,
    /// Where the quotes are in `open`, so that a blank line need not walk the items between them.
    quote_depths: Vec<u32>,
    /// A blank line ends an item that holds nothing yet, and only the innermost can be one.
    ends_in_empty_item: bool,
}

impl Containers {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// How many containers the line continues. The cursor moves past their prefixes.
    pub(super) fn continued_by(&self, cursor: &mut Cursor) -> usize {
        let mut quotes_passed = 0;
        for (depth, container) in self.open.iter().enumerate() {
            match (*container, cursor.bytes().first()) {
                (_, None) => {
                    let filled = self.depth() - usize::from(self.ends_in_empty_item);
                    let next_quote = self.quote_depths.get(quotes_passed);
                    return next_quote.map_or(filled, |&depth| depth as usize);
                }
                (Container::Quote, Some(b'>')) if !cursor.is_indented() => {
                    cursor.skip_quote_marker();
                    quotes_passed += 1;
                }
                (Container::Item { indent }, _) if cursor.take_indent(indent.into()) => {}
                _ => return depth,
            }
        }
        self.depth()
    }

    pub(super) fn close_beyond(&mut self, depth: usize) {
        if depth < self.depth() {
            self.open.truncate(depth);
            while self.quote_depths.pop_if(|quote| *quote as usize >= depth).is_some() {}
            self.ends_in_empty_item = false;
        }
    }

    pub(super) fn fill_innermost(&mut self) {
        self.ends_in_empty_item = false;
    }

    pub(super) fn open_quote(&mut self) {
        self.quote_depths.push(narrow(self.depth()));
        self.open.push(Container::Quote);
    }

    pub(super) fn open_item(&mut self, indent: u8) {
        self.open.push(Container::Item { indent });
        self.ends_in_empty_item = true;
    }
}
