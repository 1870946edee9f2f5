//! What a poll notes in the history, and `--quiet`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use charge_sim::{Act, Run, Sim};
use charge_types::{Code, Timestamp};
use chrono::TimeDelta;
use poll_history::{Entry, History, PollResult, Recorder};

use crate::{POLL, booked, run};

fn folder(sim: &Sim) -> PathBuf {
    sim.host.0.join("state/history")
}

pub(crate) fn entries(sim: &Sim) -> Vec<Entry> {
    let history = History::in_state_dir(folder(sim).parent()).unwrap();
    history.since(Timestamp::UNIX_EPOCH).unwrap().entries
}

#[test]
fn every_poll_is_noted_privately_and_equal_ones_once() {
    let sim = booked();
    sim.world().cars[0].power_kw = 0.0;
    (0..3).for_each(|_| drop(run(&sim, &[])));
    sim.world().always("events?", Act::error(404));
    run(&sim, &[]);
    let store = fs::File::open(sim.host.store()).unwrap();
    store.lock().unwrap();
    assert!(run(&sim, &[]).err.starts_with("charge_busy"));

    let entries = entries(&sim);
    let summary = |entry: &Entry| (entry.count, entry.result.code, entry.result.items.len());
    assert_eq!(
        entries.iter().map(summary).collect::<Vec<_>>(),
        [(1, None, 1), (2, None, 1), (1, Some(Code::CalendarUnavailable), 1)]
    );
    assert_eq!(entries[0].result.notice_text.as_ref(), sim.world().notices.first());
    assert_eq!(entries[0].result.charges.values().collect::<Vec<_>>(), [&60]);
    assert_eq!(fs::metadata(folder(&sim)).unwrap().permissions().mode() & 0o777, 0o700);
    for file in fs::read_dir(folder(&sim)).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(!["Birch", "venue", "Home", "36.1", "86.7"].iter().any(|it| text.contains(it)));
    }
}

#[test]
fn a_history_that_cannot_be_written_is_reported_and_changes_no_result() {
    let healthy = run(&booked(), &["--json"]).out;
    let damages: [fn(PathBuf); 4] = [
        |today| fs::write(today, b"{\"schema_version\":1,\xff\0").unwrap(),
        |today| fs::create_dir(today).unwrap(),
        |today| std::os::unix::fs::symlink("/dev/full", today).unwrap(),
        |today| {
            let folder = today.parent().unwrap();
            fs::remove_dir(folder).and_then(|()| fs::write(folder, "")).unwrap();
        },
    ];
    // A damaged line does not keep the next from being written.
    for (damage, is_writable) in damages.into_iter().zip([true, false, false, false]) {
        let sim = booked();
        fs::create_dir_all(folder(&sim)).unwrap();
        fs::set_permissions(folder(&sim), fs::Permissions::from_mode(0o700)).unwrap();
        damage(folder(&sim).join(format!("{}.jsonl", sim.world().now.date_naive())));
        let poll = run(&sim, &["--json"]);
        assert_eq!((poll.code, &poll.out), (Some(0), &healthy));
        for err in [poll.err, run(&sim, &[]).err] {
            assert!(
                if is_writable { err.is_empty() } else { err.starts_with("history_unavailable: ") },
                "{err}"
            );
        }
        assert_eq!(run(&sim, &["--quiet"]).err, "");
    }
}

#[test]
fn a_quiet_poll_prints_each_trouble_once_a_day_with_the_same_exit_code() {
    let sim = booked();
    let quiet = || {
        let poll = run(&sim, &["--quiet"]);
        (poll.code.unwrap(), poll.err.lines().count())
    };
    sim.world().always("/drives", Act::error(404));
    assert_eq!([quiet(), quiet()], [(3, 1), (3, 0)]);
    assert_eq!(run(&sim, &[]).err.lines().count(), 1);
    sim.world().always("events?", Act::error(404));
    // The refusal, and that it came too late for the notice.
    assert_eq!([quiet(), quiet()], [(1, 2), (1, 0)]);
    let file = folder(&sim).join("printed.json");
    let of_another_day = fs::read_to_string(&file).unwrap().replace(r#""day":"2"#, r#""day":"1"#);
    for stored in [&*of_another_day, "damaged"] {
        fs::write(&file, stored).unwrap();
        assert_eq!([quiet(), quiet()], [(1, 2), (1, 0)]);
    }
}

#[test]
fn a_quiet_poll_tells_of_a_second_mistake_that_has_the_same_code() {
    let sim = booked();
    let twice = || [(); 2].map(|()| run(&sim, &["--quiet"]).err);
    sim.host.enroll("evening_hour", 25);
    let [first, again] = twice();
    assert!(first.contains("evening_hour") && again.is_empty(), "{first}{again}");
    sim.host.enroll("evening_hour", 18);
    sim.host.enroll("reserve_percent", 99);
    let [second, again] = twice();
    assert!(second.contains("reserve_percent") && again.is_empty(), "{second}{again}");
}

#[test]
fn a_quiet_poll_tells_of_a_bad_config_once_a_day_or_in_doubt_every_time() {
    let sim = booked();
    fs::set_permissions(sim.config(), fs::Permissions::from_mode(0o644)).unwrap();
    let told = |run: Run| (run.code.unwrap(), run.err.starts_with("config_exposed"));
    let runs = [&["--quiet"][..], &["--quiet"], &[]].map(|args| told(run(&sim, args)));
    assert_eq!(runs, [(1, true), (1, false), (1, true)]);
    let mut forgetful = sim.command(POLL);
    forgetful.arg("--quiet").env("XDG_STATE_HOME", sim.config());
    assert_eq!([(); 2].map(|()| told(Run::of(&mut forgetful, b""))), [(1, true); 2]);
}

#[test]
fn a_poll_whose_clock_is_four_years_ahead_erases_nothing() {
    // The binary's clock cannot be moved, so the history is four years behind it instead.
    let sim = Sim::serve(12);
    let recorder = Recorder::new(History::in_state_dir(folder(&sim).parent()).unwrap()).unwrap();
    for day in 0..30 {
        let at = sim.world().now - TimeDelta::days(4 * 365 + day);
        recorder.record(at, PollResult::default()).unwrap();
    }
    run(&sim, &[]);
    assert_eq!(entries(&sim).len(), 31);
}
