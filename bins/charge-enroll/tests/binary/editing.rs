//! `--edit` never loses the operator's edits.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Child;

use charge_sim::{Run, Sim};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use crate::{ENROLL, answering, booked, enrollment, start_at_terminal};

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

/// Starts `--edit` as a shell starts a job, in a process group of its own and with Ctrl-C working.
fn start_editing(sim: &Sim, editor: &str) -> (Child, fs::File, TempDir) {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), sim.command("env"));
    command.args(["--default-signal", ENROLL, "--edit"]).process_group(0);
    let (child, keyboard) =
        start_at_terminal(command.env("VISUAL", editor).env("TMPDIR", folder.path()));
    (child, keyboard, folder)
}

fn wait_for(child: &mut Child, text: &str) {
    let mut screen = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(screen.any(|line| line.unwrap().contains(text)), "{text}");
}

#[test]
fn ctrl_c_keeps_and_names_the_edits_and_leaves_no_other_file() {
    let open = |first: &str| format!("sh -c 'sed -i \"{first}\" \"$0\"; echo open; read key'");
    // This editor survives Ctrl-C, and saves only afterwards.
    let stubborn = r#"sh -c 'trap "sed -i s/18,/20,/ \"\$0\"; exit 0" INT; echo open; while :; do sleep 0.05; done'"#;
    for (editor, at, is_edited) in [
        (&*open(""), "open", false),
        (&open("s/18,/20,/"), "open", true),
        (stubborn, "open", true),
        ("true", "Press Enter", false),
        (LATER_EVENING, "Type yes", true),
    ] {
        let sim = booked();
        let before = sim.host.snapshot();
        let (mut child, _keyboard, folder) = start_editing(&sim, editor);
        wait_for(&mut child, at);
        kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
        let ended = child.wait_with_output().unwrap();
        let kept = fs::read_dir(&folder).unwrap().next().map(|file| file.unwrap().path());
        assert_eq!((ended.status.signal(), kept.is_some()), (Some(2), is_edited), "{editor}");
        if let Some(file) = kept {
            assert!(fs::read_to_string(&file).unwrap().contains("\"evening_hour\": 20"));
            assert!(String::from_utf8(ended.stderr).unwrap().contains(file.to_str().unwrap()));
        }
        assert_eq!(sim.host.snapshot(), before);
    }
}

#[test]
fn an_editor_that_returns_at_once_is_waited_for() {
    let sim = booked();
    let (mut child, mut keyboard, folder) = start_editing(&sim, "true");
    wait_for(&mut child, "Press Enter");
    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    fs::write(&file, fs::read_to_string(&file).unwrap().replace(": 18,", ": 20,")).unwrap();
    writeln!(keyboard, "\nyes").unwrap();
    assert_eq!((Run::to_end(child).code, &enrollment(&sim)["evening_hour"]), (Some(0), &20.into()));
    assert!(!file.exists());
}
