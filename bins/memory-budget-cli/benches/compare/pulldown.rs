//! The benchmark's pulldown-cmark contestant, and the counts that every contestant prints.

use std::io::{self, BufWriter, Write};

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};
use serde::{Deserialize, Serialize};

use crate::Outcome;

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts {
    total_chars: usize,
    counted_chars: usize,
    sections: Vec<Section>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Section {
    heading: String,
    chars: usize,
    body_chars: usize,
    exempt: bool,
}

pub(crate) fn count_stdin(exempt_name: &str) -> Outcome<()> {
    let source = io::read_to_string(io::stdin())?;
    let mut headings = Vec::new();
    let (mut depth, mut in_heading) = (0, false);
    for (event, range) in Parser::new(&source).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 && level <= HeadingLevel::H2 => {
                headings.push((level, range, String::new()));
                (depth, in_heading) = (1, true);
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => {
                depth -= 1;
                in_heading &= depth > 0;
            }
            Event::Text(text) | Event::Code(text) if in_heading => {
                if let Some((_, _, name)) = headings.last_mut() {
                    name.push_str(&text);
                }
            }
            _ => {}
        }
    }

    let total_chars = source.chars().count();
    let mut counts = Counts { total_chars, counted_chars: total_chars, sections: Vec::new() };
    let mut under_exempt_title = false;
    let mut headings = headings.into_iter().peekable();
    while let Some((level, range, heading)) = headings.next() {
        let end = headings.peek().map_or(source.len(), |(_, next, _)| next.start);
        let body_chars = source[range.end..end].chars().count();
        let chars = source[range].chars().count() + body_chars;
        let named = heading.eq_ignore_ascii_case(exempt_name);
        if level == HeadingLevel::H1 {
            under_exempt_title = named;
        }
        let exempt = named || under_exempt_title;
        counts.counted_chars -= if exempt { chars } else { 0 };
        counts.sections.push(Section { heading, chars, body_chars, exempt });
    }
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout());
    serde_json::to_writer(&mut out, &counts)?;
    Ok(out.flush()?)
}
