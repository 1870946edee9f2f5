//! The counts in words, for people.

use std::cmp::Reverse;
use std::fmt::{self, Write as _};
use std::io::{self, Write};

use memory_budget::{Section, Usage};

/// A section with its place in the file, from 1, which tells equal headings apart.
type Numbered<'a> = (usize, &'a Section<'a>);

/// The text of `--report`.
pub(crate) fn write_table(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    write_balance(out, usage)?;
    let in_sections: usize = usage.sections.iter().map(|section| section.chars).sum();
    writeln!(
        out,
        "The file has {} in all: {} exempt, {} outside any section.\n",
        usage.total_chars,
        usage.total_chars - usage.counted_chars,
        usage.total_chars - in_sections,
    )?;
    if usage.sections.is_empty() {
        writeln!(out, "There are no sections: only a top-level # or ## heading starts one.")?;
    } else {
        writeln!(out, "Characters  Of budget  Over {:<7} Section", usage.section_max_chars)?;
    }
    for (number, section) in largest_first(usage, |section| section.chars) {
        let share = if section.exempt {
            "exempt".to_owned()
        } else {
            format!("{:.1}%", 100.0 * section.chars as f64 / usage.budget as f64)
        };
        let excess = excess(usage, section).map_or_else(String::new, |by| format!("by {by}"));
        writeln!(
            out,
            "{:>10}  {share:>9}  {excess:<12} {}",
            section.chars,
            Label((number, section))
        )?;
    }
    if usage.counted_chars > usage.budget {
        writeln!(out)?;
        write_moves(out, usage)?;
    }
    Ok(())
}

/// The text of `--check`, for a file that is over its budget.
pub(crate) fn write_excess(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    write_balance(out, usage)?;
    for (number, section) in largest_first(usage, |section| section.chars) {
        if let Some(by) = excess(usage, section) {
            let (limit, label) = (usage.section_max_chars, Label((number, section)));
            writeln!(out, "Over section_max_chars ({limit}) by {by}: {label}")?;
        }
    }
    write_moves(out, usage)
}

fn write_balance(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    let Usage { counted_chars, budget, .. } = usage;
    writeln!(
        out,
        "{counted_chars} of {budget} characters (Unicode scalar values) used: {} {}.",
        counted_chars.abs_diff(*budget),
        if counted_chars > budget { "over budget" } else { "left" },
    )
}

/// Names the fewest sections to move. A move leaves the heading behind, so it frees only the body.
fn write_moves(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    let mut remaining = usage.counted_chars;
    let mut moves = Vec::new();
    for (number, section) in largest_first(usage, |section| section.body_chars) {
        if remaining > usage.budget && !section.exempt {
            remaining -= section.body_chars;
            moves.push((number, section));
        }
    }
    let Some(room) = usage.budget.checked_sub(remaining) else {
        return writeln!(
            out,
            "Moving sections is not enough: headings and text outside any section take {remaining}."
        );
    };
    let sections = if moves.len() == 1 { "section" } else { "sections" };
    writeln!(
        out,
        "Move the text of {} {sections} to fit, with {room} left for lessons and links:",
        moves.len()
    )?;
    for (number, section) in moves {
        writeln!(out, "{:>10}  {}", section.body_chars, Label((number, section)))?;
    }
    Ok(())
}

/// How far a section is over `section_max_chars`. An exempt section has no limit.
fn excess(usage: &Usage, section: &Section) -> Option<usize> {
    section.chars.checked_sub(usage.section_max_chars).filter(|&by| by > 0 && !section.exempt)
}

fn largest_first<'a>(usage: &'a Usage, size: fn(&Section) -> usize) -> Vec<Numbered<'a>> {
    let mut sections: Vec<_> = (1..).zip(&usage.sections).collect();
    sections.sort_by_key(|(_, section)| Reverse(size(section)));
    sections
}

/// Shows a heading with every character that could steer a terminal spelled out.
struct Label<'a>(Numbered<'a>);

impl fmt::Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (number, section) = self.0;
        write!(out, "#{number} ")?;
        section.heading.chars().try_for_each(|character| {
            if character.is_control() || is_direction_control(character) {
                write!(out, "{}", character.escape_unicode())
            } else {
                out.write_char(character)
            }
        })
    }
}

fn is_direction_control(character: char) -> bool {
    matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    )
}
