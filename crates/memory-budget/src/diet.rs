//! Which sections to move out of a file that is over its budget.

use crate::sections::Section;
use crate::usage::Usage;

/// The room kept under each emptied heading for a one-line lesson, a link and their blank lines.
pub const LESSON_CHARS: usize = 200;

/// Advice on a diet, which replaces the body of some sections with a lesson and a link.
#[derive(Debug, PartialEq, Eq)]
pub enum Diet<'a> {
    /// The file is within its budget.
    NotNeeded,
    /// Moving these sections brings the file within its budget, and no fewer would.
    Move {
        /// Largest body first. Each shrinks, and none is exempt or holds a swallowed heading.
        sections: Vec<Section<'a>>,
        /// The counted size afterwards, if every lesson takes all of [`LESSON_CHARS`].
        chars_after: usize,
    },
    /// Moving every section that would shrink is not enough.
    CannotFit {
        /// The counted size that doing so would leave.
        chars_after: usize,
    },
}

impl Usage<'_> {
    fn holds_swallowed(&self, section: &Section) -> bool {
        let swallowed = self.swallowed();
        let next = swallowed.partition_point(|it| (it.line as usize) < section.first_line);
        swallowed.get(next).is_some_and(|it| it.line as usize <= section.last_line)
    }

    /// The fewest sections to move so that the file fits its budget.
    pub fn diet(&self) -> Diet<'_> {
        if self.counted_chars <= self.budget {
            return Diet::NotNeeded;
        }
        let would_shrink = |section: &Section| {
            !section.exempt && section.body_chars > LESSON_CHARS && !self.holds_swallowed(section)
        };
        let mut sections = Vec::new();
        let mut chars_after = self.counted_chars;
        for section in
            self.sections.largest_first(|one| would_shrink(one).then_some(one.body_chars))
        {
            chars_after -= section.body_chars - LESSON_CHARS;
            sections.push(section);
            if chars_after <= self.budget {
                return Diet::Move { sections, chars_after };
            }
        }
        Diet::CannotFit { chars_after }
    }
}
