use memory_budget::PolicyError::{self, *};
use memory_budget::{Policy, SourceError, measure};

use crate::POLICY;

fn edited(from: &str, to: &str) -> Result<Policy, PolicyError> {
    assert!(POLICY.contains(from));
    Policy::parse(POLICY.replacen(from, to, 1).as_bytes())
}

#[test]
fn each_fault_is_named() {
    let bad_budget = || OutOfRange { field: "budget", max: (1 << 53) - 1 };
    for (from, to, expected) in [
        (": 1,", r#": 2, "later": 0,"#, UnsupportedVersion),
        (": 1,", r#": "1","#, UnsupportedVersion),
        (r#""budget": 100,"#, "", MissingField("budget")),
        ("100,", r#"100, "budget": 100,"#, RepeatedField("budget")),
        ("100,", r#"100, "note": "","#, UnknownField),
        ("100", "0", bad_budget()),
        ("100", "-1", bad_budget()),
        ("100", "80.0", bad_budget()),
        ("100", "null", bad_budget()),
        ("100", "9007199254740992", bad_budget()),
        ("4000000", "67108865", OutOfRange { field: "max_source_bytes", max: 64 << 20 }),
        (r#""Rules""#, "1", NamesNotStrings),
        ("Rules", "", MalformedName(1)),
        ("Йод", "Йод ", MalformedName(2)),
        ("Йод", "RULES", RepeatedName(2)),
        ("ΟΔΟΣ", "и\u{306}од", RepeatedName(3)),
    ] {
        assert_eq!(edited(from, to).unwrap_err(), expected, "{to}");
    }
}

#[test]
fn only_one_object_is_a_policy() {
    for text in ["", "null", "[1, 100, 50, 4000, []]", &POLICY.repeat(2), &"[".repeat(10_000)] {
        assert!(matches!(Policy::parse(text.as_bytes()), Err(NotAnObject { .. })));
    }
    assert_eq!(Policy::parse(b"\xff\xfe{\0}\0").unwrap_err(), NotUtf8);
}

#[test]
fn a_byte_order_mark_and_the_largest_limit_are_accepted() {
    assert_eq!(edited("{", "\u{feff}{").unwrap().max_source_bytes(), 4_000_000);
    assert_eq!(edited("4000000", "67108864").unwrap().max_source_bytes(), 64 << 20);
}

#[test]
fn the_input_limit_is_in_bytes() {
    let policy = edited("4000000", "4").unwrap();
    assert_eq!(measure("яя".as_bytes(), &policy).unwrap().total_chars, 2);
    let refusal = measure("яяa".as_bytes(), &policy).unwrap_err();
    assert_eq!(refusal, SourceError::TooLarge { limit: 4 });
}
