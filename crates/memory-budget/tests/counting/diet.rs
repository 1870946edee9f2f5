//! Follows the advice as an agent would, using only the line numbers that it is given.

use memory_budget::{Diet, LESSON_CHARS, Policy, Section, measure};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::POLICY;

const OPENINGS: [&str; 4] = ["", "\u{feff}", "---\nname: x\n--- \n", "Some text first.\n\n"];
const HEADINGS: [&str; 8] = [
    "## Outage\n",
    "## Outage\n",
    "  ## Зарядка 🚗\n",
    "# Incidents\n",
    "Two\nlines\n---\n",
    "## 🚨 Rules\n",
    "Rules:\n---\n",
    "# Rules\n",
];
/// The text before and after each block's words.
const BLOCKS: [(&str, &str); 6] = [
    ("", "\n\n"),
    ("- ", "\n\n"),
    ("> ", "\n\n"),
    ("### ", "\n\n"),
    ("```\n## ", "\n```\n\n"),
    ("<!--\n# ", "\n-->\n\n"),
];

fn memory_file() -> impl Strategy<Value = String> {
    let block = (select(&BLOCKS[..]), 1..80_usize)
        .prop_map(|((before, after), words)| format!("{before}{}{after}", "да 🚗 ".repeat(words)));
    let section = (select(&HEADINGS[..]), vec(block, 0..5))
        .prop_map(|(heading, blocks)| heading.to_owned() + &blocks.concat());
    (select(&OPENINGS[..]), vec(section, 1..15), select(&["\n", "\r\n"][..])).prop_map(
        |(opening, sections, ending)| {
            (opening.to_owned() + &sections.concat()).replace('\n', ending)
        },
    )
}

fn policy_with_budget(budget: usize) -> Policy {
    Policy::parse(POLICY.replacen("100", &budget.to_string(), 1).as_bytes()).unwrap()
}

/// Replaces the body of each section with a lesson that takes all of the room kept for it.
fn follow<'a>(source: &str, moves: impl IntoIterator<Item = Section<'a>>) -> String {
    let lesson = format!("\n{}\n\n", "x".repeat(LESSON_CHARS - 3));
    let mut lines: Vec<&str> = source.split_inclusive('\n').collect();
    for section in moves {
        lines[section.last_heading_line..section.last_line].fill("");
        lines[section.last_heading_line] = &lesson;
    }
    lines.concat()
}

#[test]
fn a_file_fits_after_following_the_advice_or_was_told_that_it_cannot() {
    let config = ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let (fitted, told) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let outcome =
        TestRunner::new(config).run(&(memory_file(), 1..3000_usize), |(source, budget)| {
            let policy = policy_with_budget(budget);
            let counted = |text: &str| measure(text.as_bytes(), &policy).unwrap().counted_chars;
            let before = measure(source.as_bytes(), &policy).unwrap();
            match before.diet() {
                Diet::NotNeeded => prop_assert!(before.counted_chars <= budget),
                Diet::Move { sections, chars_after } => {
                    let edited = follow(&source, sections.iter().copied());
                    let after = measure(edited.as_bytes(), &policy).unwrap();
                    prop_assert_eq!(after.counted_chars, chars_after);
                    prop_assert!(after.counted_chars <= budget);
                    prop_assert_eq!(after.exempt_sha256(), before.exempt_sha256());
                    // Every move is needed.
                    for spared in &sections {
                        let others = sections.iter().copied().filter(|section| section != spared);
                        prop_assert!(counted(&follow(&source, others)) > budget);
                    }
                    fitted.set(fitted.get() + 1);
                }
                Diet::CannotFit { chars_after } => {
                    let shrinks = |one: &Section| !one.exempt && one.body_chars > LESSON_CHARS;
                    let least = counted(&follow(&source, before.sections.iter().filter(shrinks)));
                    prop_assert_eq!(least, chars_after);
                    prop_assert!(least > budget);
                    told.set(told.get() + 1);
                }
            }
            Ok(())
        });
    outcome.unwrap();
    println!("{} fitted, and {} were told that they cannot", fitted.get(), told.get());
    assert!(fitted.get() > 100 && told.get() > 100);
}

#[test]
fn a_section_that_would_not_shrink_is_never_named() {
    let policy = policy_with_budget(204);
    let with_body = |chars| format!("# a\n{}", "x".repeat(chars));
    let (shrinks, stays) = (with_body(201), with_body(200) + "\n# b");
    let usage = measure(shrinks.as_bytes(), &policy).unwrap();
    let sections = usage.sections.iter().collect();
    assert_eq!(usage.diet(), Diet::Move { sections, chars_after: 204 });
    let usage = measure(stays.as_bytes(), &policy).unwrap();
    assert_eq!(usage.diet(), Diet::CannotFit { chars_after: 207 });
    let small_sections = "# a\nshort\n".repeat(30);
    let usage = measure(small_sections.as_bytes(), &policy).unwrap();
    assert_eq!(usage.diet(), Diet::CannotFit { chars_after: 300 });
}
