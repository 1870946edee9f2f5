//! `--edit` never loses the operator's edits.

use std::fs;

use charge_sim::{Run, Sim};

use crate::{ENROLL, answering, booked, enrollment};

/// The run, and what is left of the temporary file.
fn edit(sim: &Sim, editor: &str, answer: &str) -> (Run, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = sim.command(ENROLL);
    command.arg("--edit").env("VISUAL", "").env("EDITOR", editor).env("TMPDIR", folder.path());
    let run = answering(answer, &mut command);
    let kept = fs::read_dir(&folder).unwrap().next().map(|file| file.unwrap().path());
    assert!(kept.iter().all(|file| run.err.contains(file.to_str().unwrap())), "{run:?}");
    (run, kept.map(|file| fs::read_to_string(file).unwrap()))
}

const LATER_EVENING: &str = r#"sed -i 's/"evening_hour": 18/"evening_hour": 20/'"#;

#[test]
fn an_edit_is_shown_and_keeps_the_epoch() {
    let sim = booked();
    let mut expected = enrollment(&sim);
    expected["evening_hour"] = 20.into();
    let (run, kept) = edit(&sim, LATER_EVENING, "yes");
    assert!(run.out.contains("at 20:00  [was: at 18:00]"), "{run:?}");
    assert_eq!((run.code, kept, enrollment(&sim)), (Some(0), None, expected));
}

#[test]
fn edits_that_are_not_enrolled_are_kept() {
    let failing = format!("f() {{ {LATER_EVENING} \"$1\"; false; }}; f");
    for (editor, answer, exit, kept_text) in [
        (LATER_EVENING, "no", 1, Some(": 20")),
        (r#"sed -i 's/"evening_hour": 18/"evening_hour": 25/'"#, "yes", 1, Some(": 25")),
        (&failing, "yes", 1, Some(": 20")),
        ("no-such-editor", "yes", 1, None),
        ("true", "yes", 0, None),
    ] {
        let sim = booked();
        let before = sim.host.snapshot();
        let (run, kept) = edit(&sim, editor, answer);
        assert_eq!((run.code, kept.is_some()), (Some(exit), kept_text.is_some()), "{run:?}");
        assert!(kept.zip(kept_text).is_none_or(|(kept, text)| kept.contains(text)));
        assert_eq!(sim.host.snapshot(), before);
    }
}

#[test]
fn a_home_that_tessie_has_never_shown_is_warned_of_before_the_question() {
    let (run, _) = edit(&booked(), "sed -i 's/\"Home\"/\"Hoem\"/'", "no");
    assert!(run.out.contains("Warning: Belka: home label."), "{run:?}");
    assert!(!edit(&booked(), LATER_EVENING, "no").0.out.contains("Warning"));
}
