use memory_budget::measure;
use serde_json::{Value, json};

use crate::policy;

fn names(source: &str) -> Vec<String> {
    let policy = policy();
    let sections = measure(source.as_bytes(), &policy).unwrap().sections;
    sections.into_iter().map(|section| section.heading.into_owned()).collect()
}

#[test]
fn cases_that_other_parsers_get_wrong() {
    let cases = include_str!("../../../../fixtures/memory/cases.json");
    let cases: Vec<Value> = serde_json::from_str(cases).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let found = names(case["input"].as_str().unwrap());
        assert_eq!(json!(found), case["headings"], "{}", case["case"]);
    }
}

#[test]
fn sizes_are_scalars_and_a_body_leaves_out_the_heading_lines() {
    let policy = policy();
    for (source, total, expected) in [
        ("", 0, &[][..]),
        ("no heading", 10, &[]),
        ("\u{feff}# я\r\n🚗e\u{301}\r\n", 11, &[(10, 5)]),
        ("x\n\n  ## a\n### b\n# c", 19, &[(13, 6), (3, 0)]),
        ("a\rb\r==\rc", 8, &[(8, 1)]),
        ("# a\n[x]: u\nb\n-\n", 15, &[(11, 7), (4, 0)]),
        ("---\nk: v\n---\n# a\n", 17, &[(4, 0)]),
        ("---\nk: v\n# a\n", 13, &[(4, 0)]),
        ("\u{feff}\u{feff}# a\n", 6, &[]),
    ] {
        let usage = measure(source.as_bytes(), &policy).unwrap();
        let sizes: Vec<_> = usage.sections.iter().map(|one| (one.chars, one.body_chars)).collect();
        assert_eq!((usage.total_chars, &sizes[..]), (total, expected), "{source:?}");
    }
}

#[test]
fn a_name_is_the_heading_without_its_markup() {
    for (source, expected) in [
        ("# ![an *image*](u) <b>bold</b>", "an image bold"),
        ("# [a]\n\n[a]: /u", "[a]"),
        ("# 1. *a*", "1. a"),
        ("a\\\n   b  \nc\n===", "a b c"),
        ("a`\n  b `c\n===", "abc"),
        ("[x]: u\n    # *a*\n    - b\n===", "# a - b"),
    ] {
        assert_eq!(names(source), [expected], "{source:?}");
    }
}

#[test]
fn all_unicode_white_space_in_a_name_becomes_one_space() {
    let spaces = ('\0'..=char::MAX).filter(|c| c.is_whitespace() && !matches!(c, '\n' | '\r'));
    for space in spaces {
        let source = format!("# {space}a{space}b{space}\n# a{space}{space}b");
        assert_eq!(names(&source), ["a b", "a b"], "{space:?}");
    }
}

#[test]
fn exemption_ignores_case_and_composition_and_passes_down_from_level_one() {
    let headings = [
        ("## **RULES**", true),
        ("## Rules 2", false),
        ("## и\u{306}ОД", true),
        ("## иод", false),
        ("## οδος", true),
        ("# rules", true),
        ("## Under it", true),
        ("# Incidents", false),
        ("## Under it", false),
    ];
    let (source, policy) = (headings.map(|(line, _)| line).join("\n"), policy());
    let sections = measure(source.as_bytes(), &policy).unwrap().sections;
    let exempt: Vec<_> = sections.iter().map(|section| section.exempt).collect();
    assert_eq!(exempt, headings.map(|(_, exempt)| exempt));
}

#[test]
fn deep_nesting_needs_no_stack_and_hides_no_later_heading() {
    for opener in [">", "- ", "> 1. "] {
        let source = format!("{}# a{}# b", opener.repeat(100_000), "\n".repeat(100_000));
        assert_eq!(names(&source), ["b"]);
    }
}
