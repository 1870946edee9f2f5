//! Matches headings to the policy's exempt names, whatever their case, Unicode composition and
//! decoration. Decoration is the white space, punctuation and emoji at either end of a heading.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;
use unicode_properties::emoji::is_text_presentation_selector;
use unicode_properties::{GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory};

#[derive(Debug, Default)]
pub(crate) struct ExemptNames {
    /// The folded names, filed under what is left of each without its decoration.
    by_bare_name: BTreeMap<String, BTreeSet<String>>,
    /// Rules out most headings by their first letter, which is far cheaper than folding them.
    initials: BTreeSet<Option<char>>,
}

impl ExemptNames {
    /// Returns false when an equal name is already there.
    pub(crate) fn insert(&mut self, name: &str) -> bool {
        let bare = name.trim_matches(is_decoration);
        self.initials.insert(initial(bare));
        self.by_bare_name.entry(fold(bare)).or_default().insert(fold(name))
    }

    /// Whether `heading` is one of the names with only decoration around it. A name's own
    /// punctuation must be there, so the name `C#` matches `C#:` and does not match `C`.
    pub(crate) fn matches(&self, heading: &str) -> bool {
        let from_first_word = heading.trim_start_matches(is_decoration);
        if !self.initials.contains(&initial(from_first_word)) {
            return false;
        }
        let bare = from_first_word.trim_end_matches(is_decoration);
        self.by_bare_name.get(&fold(bare)).is_some_and(|names| {
            let heading = fold(heading);
            names.iter().any(|name| heading.contains(name))
        })
    }
}

/// Punctuation includes symbols, as it does in CommonMark. A digit is never decoration, although
/// Unicode lists the ASCII ones as emoji.
fn is_decoration(character: char) -> bool {
    use GeneralCategoryGroup::{Punctuation, Symbol};

    if character.is_ascii() {
        return character == ' ' || character.is_ascii_punctuation();
    }
    matches!(character.general_category_group(), Punctuation | Symbol)
        || character.is_emoji_char_or_emoji_component()
        || is_text_presentation_selector(character)
}

/// Lower-cases a name and puts it in NFC, so that names which read the same compare equal.
fn fold(name: &str) -> String {
    let lower = name.to_lowercase();
    if lower.is_ascii() { lower } else { lower.nfc().collect() }
}

/// The first character in lower case and NFD. Names that fold alike have the same one.
fn initial(name: &str) -> Option<char> {
    match name.chars().next()? {
        first if first.is_ascii() => Some(first.to_ascii_lowercase()),
        _ => name.chars().flat_map(char::to_lowercase).nfd().next(),
    }
}
