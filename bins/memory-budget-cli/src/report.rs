//! The counts in words, for people.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use memory_budget::{Diet, LESSON_CHARS, RawBlock, Section, Swallowed, Usage};

/// One cause can swallow any number of headings, and the first few show it.
const MOST_SWALLOWED: usize = 10;

/// The text of `--report`.
pub(crate) fn write_table(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    write_balance(out, usage)?;
    let in_sections: usize = usage.sections.iter().map(|section| section.chars).sum();
    writeln!(
        out,
        "The file has {} in all: {} exempt, {} outside any section.",
        usage.total_chars,
        usage.total_chars - usage.counted_chars,
        usage.total_chars - in_sections,
    )?;
    writeln!(out, "SHA-256 of the exempt text: {}\n", usage.exempt_sha256())?;
    if usage.sections.is_empty() {
        writeln!(out, "There are no sections: only a top-level # or ## heading starts one.")?;
    } else {
        let limit = usage.section_max_chars;
        writeln!(out, "Characters  Of budget  Over {limit:<7} Lines       Section")?;
    }
    for section in usage.sections.largest_first(|section| Some(section.chars)) {
        write_row(out, usage, &section)?;
    }
    if usage.counted_chars > usage.budget || !usage.swallowed().is_empty() {
        writeln!(out)?;
    }
    write_swallowed(out, usage)?;
    write_diet(out, usage)
}

fn write_row(out: &mut impl Write, usage: &Usage, section: &Section) -> io::Result<()> {
    let share = if section.exempt {
        "exempt".to_owned()
    } else {
        format!("{:.1}%", 100.0 * section.chars as f64 / usage.budget as f64)
    };
    let remark = match excess(usage, section) {
        Some(by) => format!("by {by}"),
        None if section.exempt_through_parent => "via parent".to_owned(),
        None => String::new(),
    };
    let (chars, lines) = (section.chars, line_range(section.first_line, section.last_line));
    writeln!(out, "{chars:>10}  {share:>9}  {remark:<12} {lines:<11} {}", Label(section))
}

/// The text of `--check`, for a file that is over its budget.
pub(crate) fn write_excess(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    write_balance(out, usage)?;
    let limit = usage.section_max_chars;
    for section in usage.sections.largest_first(|section| excess(usage, section)) {
        let by = section.chars - limit;
        writeln!(out, "Over section_max_chars ({limit}) by {by}: {}", Label(&section))?;
    }
    write_swallowed(out, usage)?;
    write_diet(out, usage)
}

fn write_swallowed(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    for Swallowed { line, by, block_line } in usage.swallowed().iter().take(MOST_SWALLOWED) {
        let (block, remedy) = match by {
            RawBlock::Html => ("HTML block", "End that block, and leave a blank line, above it"),
            RawBlock::OpenFence => ("unclosed fence", "Close that fence"),
        };
        writeln!(
            out,
            "Line {line} looks like an exempt heading, but is part of the {block} that starts on \
             line {block_line}. {remedy}. Until then, do not move the section that holds it."
        )?;
    }
    match usage.swallowed().len().saturating_sub(MOST_SWALLOWED) {
        0 => Ok(()),
        more => writeln!(out, "Later lines like these: {more}."),
    }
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

fn write_diet(out: &mut impl Write, usage: &Usage) -> io::Result<()> {
    match usage.diet() {
        Diet::NotNeeded => Ok(()),
        Diet::CannotFit { chars_after } => writeln!(
            out,
            "Moving sections is not enough: no diet can reach the budget. With {LESSON_CHARS} \
             characters kept for each lesson and link, at least {chars_after} would stay.\n\
             Merge or remove sections, shorten the text outside them, or have the operator raise \
             the budget."
        ),
        Diet::Move { sections, chars_after } => {
            let count = sections.len();
            let noun = if count == 1 { "section" } else { "sections" };
            writeln!(
                out,
                "Move the text of {count} {noun} to fit. With {LESSON_CHARS} characters for each \
                 lesson and link, {chars_after} will stay:"
            )?;
            writeln!(out, "      Text  Lines       Keep lines  Section")?;
            for section in &sections {
                let lines = line_range(section.first_line, section.last_line);
                let heading = line_range(section.first_line, section.last_heading_line);
                let chars = section.body_chars;
                writeln!(out, "{chars:>10}  {lines:<11} {heading:<11} {}", Label(section))?;
            }
            Ok(())
        }
    }
}

fn line_range(first: usize, last: usize) -> String {
    format!("{first}-{last}")
}

/// How far a section is over `section_max_chars`. An exempt section has no limit.
fn excess(usage: &Usage, section: &Section) -> Option<usize> {
    section.chars.checked_sub(usage.section_max_chars).filter(|&by| by > 0 && !section.exempt)
}

/// Shows a section's number and heading, with every character that could steer a terminal spelled out.
struct Label<'a>(&'a Section<'a>);

impl fmt::Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(section) = self;
        write!(out, "#{} ", section.number)?;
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
