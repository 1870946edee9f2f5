//! What a poll notes in the history, and `--quiet`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use charge_sim::{Act, Sim};
use charge_types::{Code, Timestamp};
use poll_history::{Entry, History};

use crate::{booked, run};

fn folder(sim: &Sim) -> PathBuf {
    sim.host.0.join("state/history")
}

fn entries(sim: &Sim) -> Vec<Entry> {
    let history = History::in_state_dir(folder(sim).parent()).unwrap();
    history.since(Timestamp::UNIX_EPOCH).unwrap()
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
    assert_eq!(fs::metadata(folder(&sim)).unwrap().permissions().mode() & 0o777, 0o700);
    for file in fs::read_dir(folder(&sim)).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(!["Birch", "venue", "Home", "36.1", "86.7"].iter().any(|it| text.contains(it)));
    }
}

#[test]
fn a_damaged_or_unwritable_history_changes_no_result() {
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
    for damage in damages {
        let sim = booked();
        fs::create_dir_all(folder(&sim)).unwrap();
        fs::set_permissions(folder(&sim), fs::Permissions::from_mode(0o700)).unwrap();
        damage(folder(&sim).join(format!("{}.jsonl", sim.world().now.date_naive())));
        let poll = run(&sim, &["--json"]);
        assert_eq!((poll.code, &poll.out, &*poll.err), (Some(0), &healthy, ""));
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
    assert_eq!([quiet(), quiet()], [(1, 1), (1, 0)]);
    for stored in [r#"{"day":"2020-01-01","codes":[[null,"calendar_unavailable"]]}"#, "damaged"] {
        fs::write(folder(&sim).join("printed.json"), stored).unwrap();
        assert_eq!([quiet(), quiet()], [(1, 1), (1, 0)]);
    }
}
