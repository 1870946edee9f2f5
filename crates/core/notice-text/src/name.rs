//! A car's name as text that the host's Markdown and HTML handling leaves alone.

use charge_types::text;
use unicode_segmentation::UnicodeSegmentation;

const HEAD_GRAPHEMES: usize = 32;
/// Equal names differ only in the VIN at their end.
const TAIL_GRAPHEMES: usize = 8;
/// One grapheme can carry any number of combining marks.
const GRAPHEME_CHARS: usize = 12;
const EMOJI_JOINER: char = '\u{200d}';

pub(crate) fn quoted(name: &str) -> String {
    let visible = text::collapse(name).replace(|c| c != EMOJI_JOINER && text::is_invisible(c), "");
    let mut graphemes: Vec<_> = visible
        .graphemes(true)
        .map(|grapheme| if grapheme.chars().nth(GRAPHEME_CHARS).is_some() { "…" } else { grapheme })
        .collect();
    if graphemes.len() > HEAD_GRAPHEMES + 1 + TAIL_GRAPHEMES {
        graphemes.splice(HEAD_GRAPHEMES..graphemes.len() - TAIL_GRAPHEMES, ["…"]);
    }
    let mut quoted = String::from("«");
    for c in graphemes.concat().chars() {
        match c {
            '&' => quoted.push_str("&amp;"),
            '<' => quoted.push_str("&lt;"),
            '>' => quoted.push_str("&gt;"),
            // The host has no escape for Markdown, but passes entities on for Telegram to decode.
            '*' | '_' | '`' | '[' | ']' => quoted.push_str(&format!("&#{};", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "»"
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn markup_stays_text() {
        assert_eq!(
            quoted("<internal>*a*_`[x](y)&\n# \u{202e}\0b"),
            "«&lt;internal&gt;&#42;a&#42;&#95;&#96;&#91;x&#93;(y)&amp; # b»"
        );
    }

    #[test]
    fn a_long_name_is_shortened_visibly_between_graphemes() {
        let family = "👨‍👩‍👧";
        assert_eq!(quoted(&family.repeat(41)), format!("«{}»", family.repeat(41)));
        assert_eq!(
            quoted(&family.repeat(42)),
            format!("«{}…{}»", family.repeat(32), family.repeat(8))
        );
        assert_eq!(quoted(&format!("ab{}", "\u{301}".repeat(5000))), "«a…»");
    }
}
