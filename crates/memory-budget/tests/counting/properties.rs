use memory_budget::{Policy, SourceError, measure};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{POLICY, policy};

const PIECES: [&str; 34] = [
    "\n",
    "\n",
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    " ",
    "  ",
    "\t",
    "# ",
    "## ",
    "\n# Rules\n",
    "\n## ",
    ">",
    "- ",
    "1. ",
    "---",
    "=",
    "```",
    "`",
    "<",
    "<a b=",
    "<!--",
    "-->",
    "[",
    "]: ",
    "(",
    "\"",
    "\\",
    "*",
    "&#1;",
    "k:",
    "\0",
    "\u{feff}",
];

fn markdown() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        6 => select(&PIECES[..]).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

fn outline(source: &str) -> Vec<(String, bool)> {
    let policy = policy();
    let sections = measure(source.as_bytes(), &policy).unwrap().sections;
    sections.iter().map(|section| (section.heading.to_owned(), section.exempt)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn counts_add_up(source in markdown()) {
        let policy = policy();
        let usage = measure(source.as_bytes(), &policy).unwrap();
        prop_assert_eq!(usage.total_chars, source.chars().count());
        let exempt: usize = usage.sections.iter().filter(|s| s.exempt).map(|s| s.chars).sum();
        prop_assert_eq!(usage.counted_chars + exempt, usage.total_chars);

        // Laid end to end from the end of the file, the sections each start a line.
        let scalars: Vec<char> = source.chars().collect();
        let mut start = scalars.len();
        for section in usage.sections.iter().rev() {
            prop_assert!(section.body_chars < section.chars);
            start -= section.chars;
            let starts_line = matches!(scalars[..start], [] | ['\u{feff}'] | [.., '\n' | '\r']);
            prop_assert!(starts_line);
        }
    }

    #[test]
    fn line_numbers_cut_out_the_sections_and_the_exempt_text(source in markdown()) {
        let (source, policy) = (source.replace('\r', ""), policy());
        let usage = measure(source.as_bytes(), &policy).unwrap();
        let without_mark = source.strip_prefix('\u{feff}').unwrap_or(&source);
        let lines: Vec<_> = without_mark.split_inclusive('\n').collect();
        let mut exempt_text = String::new();
        for section in usage.sections.iter() {
            let text = lines[section.first_line - 1..section.last_line].concat();
            let body = lines[section.last_heading_line..section.last_line].concat();
            prop_assert_eq!(text.chars().count(), section.chars);
            prop_assert_eq!(body.chars().count(), section.body_chars);
            if section.exempt {
                exempt_text += &text;
            }
        }
        prop_assert_eq!(usage.exempt_sha256(), hex::encode(Sha256::digest(exempt_text)));
    }

    #[test]
    fn the_json_holds_the_counts_on_one_line(source in markdown()) {
        let policy = policy();
        let usage = measure(source.as_bytes(), &policy).unwrap();
        let mut line = Vec::new();
        usage.write_json(&mut line).unwrap();
        prop_assert_eq!(line.iter().position(|&byte| byte == b'\n'), Some(line.len() - 1));
        let output: Value = serde_json::from_slice(&line).unwrap();
        let exempt = usage.sections.iter().filter(|s| s.exempt);
        let exempt: Value = exempt.map(|s| json!({"heading": s.heading, "chars": s.chars})).collect();
        prop_assert_eq!(&output["exempt_sections"], &exempt);
        prop_assert_eq!(output["sections"].as_array().unwrap().len(), usage.sections.len());
    }

    #[test]
    fn line_endings_do_not_change_the_outline(source in markdown()) {
        let unix = source.replace('\r', "\n");
        prop_assert_eq!(outline(&unix.replace('\n', "\r\n")), outline(&unix));
        prop_assert_eq!(outline(&unix.replace('\n', "\r")), outline(&unix));
    }

    #[test]
    fn any_bytes_are_counted_or_refused(source in markdown(), stray in vec(any::<u8>(), 0..4), at: Index) {
        let mut bytes = source.into_bytes();
        let at = at.index(bytes.len() + 1);
        bytes.splice(at..at, stray);
        let expected = str::from_utf8(&bytes)
            .map(|text| text.chars().count())
            .map_err(|error| SourceError::NotUtf8 { offset: error.valid_up_to() });
        prop_assert_eq!(measure(&bytes, &policy()).map(|usage| usage.total_chars), expected);
    }

    #[test]
    fn a_damaged_policy_is_refused_or_still_within_bounds(byte: u8, at: Index) {
        let mut bytes = POLICY.as_bytes().to_vec();
        *at.get_mut(&mut bytes) = byte;
        match Policy::parse(&bytes) {
            Ok(policy) => prop_assert!((1..=64 << 20).contains(&policy.max_source_bytes())),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
