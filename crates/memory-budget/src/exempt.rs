//! Matches heading names to the policy's, whatever their case and Unicode composition.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Default)]
pub(crate) struct ExemptNames {
    folded: BTreeSet<String>,
    /// Rules out most headings by their first letter, which is far cheaper than folding them.
    initials: BTreeSet<Option<char>>,
}

impl ExemptNames {
    /// Returns false when an equal name is already there.
    pub(crate) fn insert(&mut self, name: &str) -> bool {
        self.initials.insert(initial(name));
        self.folded.insert(fold(name))
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.initials.contains(&initial(name)) && self.folded.contains(&fold(name))
    }
}

fn fold(name: &str) -> String {
    let lower = name.to_lowercase();
    if lower.is_ascii() { lower } else { lower.nfc().collect() }
}

/// Names that are equal in NFC are equal in NFD, whose start needs no look at the whole name.
fn initial(name: &str) -> Option<char> {
    match name.chars().next()? {
        first if first.is_ascii() => Some(first.to_ascii_lowercase()),
        _ => name.chars().flat_map(char::to_lowercase).nfd().next(),
    }
}
