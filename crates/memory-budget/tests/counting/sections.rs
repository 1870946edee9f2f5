use memory_budget::{Policy, measure};
use serde_json::{Value, json};

use crate::{POLICY, policy};

fn names(source: &str) -> Vec<String> {
    let policy = policy();
    let sections = measure(source.as_bytes(), &policy).unwrap().sections;
    sections.iter().map(|section| section.heading.to_owned()).collect()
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

fn is_exempt(policy_name: &str, heading: &str) -> bool {
    let policy = Policy::parse(POLICY.replace("Rules", policy_name).as_bytes()).unwrap();
    let source = format!("## {heading}\n");
    measure(source.as_bytes(), &policy).unwrap().counted_chars == 0
}

#[test]
fn decoration_at_either_end_does_not_hide_an_exempt_heading() {
    for heading in [
        "🚨 Rules",
        "Rules:",
        "⚠️ **RULES** ⚠️",
        "ℹ️ Rules",
        "⚠\u{fe0e}Rules",
        "👩🏽‍💻 Rules 🇺🇦",
        "#️⃣ Rules",
        "«Rules» —",
        "== [Rules] ==",
        "→\u{a0}Rules…",
        "📌 и\u{306}ОД!",
    ] {
        assert!(is_exempt("Rules", heading), "{heading}");
    }
    for heading in ["1. Rules", "Rules 2", "1️⃣ Rules", "Rules ②", "Rules: old", "Ru-les", "🚨", ""]
    {
        assert!(!is_exempt("Rules", heading), "{heading}");
    }
}

#[test]
fn a_policy_names_own_decoration_is_required() {
    for (name, heading, exempt) in [
        ("C#", "C#", true),
        ("C#", "🚨 c#:", true),
        ("C#", "C", false),
        ("C#", "C++", false),
        ("🚨 Rules", "🚨 Rules!", true),
        ("🚨 Rules", "Rules", false),
        ("🚨", "🚨", true),
        ("🚨", "📌", false),
    ] {
        assert_eq!(is_exempt(name, heading), exempt, "{name}, {heading}");
    }
}

#[test]
fn front_matter_cannot_swallow_the_rules() {
    for (source, expected) in [
        ("---\nk: v\n--- \n## Rules\nx\n\n---\n", &["Rules"][..]),
        ("---\t\nk: v\n# note\n---\t \n## Rules\n", &["Rules"]),
        ("---\nk: v\n\n## Rules\nx\n\n---\n## a\n", &["Rules", "a"]),
        ("---\r\nk: v\r\n \r\n   ### deep\r\n## Rules\r\n\r\n---\r\n", &["Rules"]),
        // None of these is a heading straight after a blank line, so the front matter stands.
        ("---\nk: v\n\nj: w\n# note\n---\n## a\n", &["a"]),
        ("---\nk: |\n\n    # code\n\n#tag\n\n---\n## a\n", &["a"]),
    ] {
        assert_eq!(names(source), expected, "{source:?}");
    }
}

#[test]
fn a_heading_of_over_four_kib_is_not_named_and_matches_no_name() {
    let (longest, too_long) = ("я".repeat(2048), "я".repeat(2048) + "a");
    assert_eq!(names(&format!("## {longest} ##\n{longest}\r\n---\n")), [&longest[..]; 2]);
    assert_eq!(names(&format!("## {too_long}\n{too_long}\n---\n")), ["(long heading)"; 2]);
    assert_eq!(names(&("a\n".repeat(3000) + "---\n")), ["(long heading)"]);
    for name in ["(long heading)", "long heading", &too_long] {
        assert!(!is_exempt(name, &too_long));
    }
}

#[test]
fn a_section_knows_its_lines_and_why_it_is_exempt() {
    let source = "\u{feff}---\nk: v\n---\n# Rules\r\n## a\rx\n\n## Rules\n[x]: u\nb\nc\n===\nlast";
    let policy = policy();
    let sections = measure(source.as_bytes(), &policy).unwrap().sections;
    let found: Vec<_> = sections
        .iter()
        .map(|one| {
            (one.first_line, one.last_heading_line, one.last_line, one.exempt_through_parent)
        })
        .collect();
    assert_eq!(found, [(4, 4, 4, false), (5, 5, 7, true), (8, 8, 9, false), (10, 12, 13, false)]);
}
