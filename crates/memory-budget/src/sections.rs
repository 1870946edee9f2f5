//! A file's sections, stored compactly: 16 MiB of `#` lines is eight million of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::limits::narrow;

/// A top-level heading of level 1 or 2, and everything up to the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section<'a> {
    /// Its place in the file, from 1, which tells equal headings apart.
    pub number: usize,
    /// The heading's text without markup, on one line.
    pub heading: &'a str,
    /// The size of the whole section.
    pub chars: usize,
    /// The size without the heading's lines.
    pub body_chars: usize,
    /// Whether it is left out of the budget.
    pub exempt: bool,
    /// Whether it is exempt only because it lies under an exempt level 1 heading.
    pub exempt_through_parent: bool,
    /// The line on which the heading starts, counted from 1.
    pub first_line: usize,
    /// The line on which the heading ends, which is a later one only for an underlined heading.
    pub last_heading_line: usize,
    /// The section's last line.
    pub last_line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exemption {
    None,
    ByName,
    ThroughParent,
}

/// What is stored of a section besides its name and exemption.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) chars: u32,
    pub(crate) body_chars: u32,
    pub(crate) first_line: u32,
    pub(crate) last_heading_line: u32,
}

/// The sections of a file, in its order. Text before the first heading is in none of them.
#[derive(Debug, Default)]
pub struct Sections {
    // Each list has one entry for each section. One list of structs would waste room on padding.
    extents: Vec<Extent>,
    exemptions: Vec<Exemption>,
    name_ends: Vec<u32>,
    /// The names, end to end.
    names: String,
    /// The file's last line, which ends the last section.
    last_line: usize,
}

impl Sections {
    pub(crate) fn push(&mut self, name: &str, exemption: Exemption, extent: Extent) {
        if self.extents.len() == self.extents.capacity() {
            // Doubling, as a list does by itself, could claim 80 MiB of address space for nothing.
            let more = self.len() / 8 + 64;
            self.extents.reserve_exact(more);
            self.exemptions.reserve_exact(more);
            self.name_ends.reserve_exact(more);
        }
        self.names.push_str(name);
        self.name_ends.push(narrow(self.names.len()));
        self.exemptions.push(exemption);
        self.extents.push(extent);
    }

    /// Ends the last section, and gives back the room that was reserved for more.
    pub(crate) fn end_at(&mut self, last_line: usize) {
        self.last_line = last_line;
        self.extents.shrink_to_fit();
        self.names.shrink_to_fit();
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.extents.len()
    }

    /// Whether the file has no top-level heading of level 1 or 2.
    pub fn is_empty(&self) -> bool {
        self.extents.is_empty()
    }

    /// The sections in the file's order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Section<'_>> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The sections for which `size` gives a size, largest first, with ties in the file's order.
    pub fn largest_first(
        &self,
        size: impl Fn(&Section) -> Option<usize>,
    ) -> impl Iterator<Item = Section<'_>> {
        // Many sections can have only a few different sizes, so grouping is faster than sorting.
        let mut by_size = BTreeMap::<Reverse<usize>, Vec<u32>>::new();
        for (index, section) in self.iter().enumerate() {
            if let Some(size) = size(&section) {
                by_size.entry(Reverse(size)).or_default().push(narrow(index));
            }
        }
        by_size.into_values().flatten().map(|index| self.at(index as usize))
    }

    #[inline]
    fn at(&self, index: usize) -> Section<'_> {
        let (extent, exemption) = (self.extents[index], self.exemptions[index]);
        let name_start = if index == 0 { 0 } else { self.name_ends[index - 1] };
        let next = self.extents.get(index + 1);
        Section {
            number: index + 1,
            heading: &self.names[name_start as usize..self.name_ends[index] as usize],
            chars: extent.chars as usize,
            body_chars: extent.body_chars as usize,
            exempt: exemption != Exemption::None,
            exempt_through_parent: exemption == Exemption::ThroughParent,
            first_line: extent.first_line as usize,
            last_heading_line: extent.last_heading_line as usize,
            last_line: next.map_or(self.last_line, |next| next.first_line as usize - 1),
        }
    }
}
