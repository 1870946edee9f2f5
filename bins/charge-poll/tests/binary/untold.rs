//! Trouble after the day's notice has gone reaches the operator.

use charge_sim::Plug;

use crate::{booked, run};

const TRIPPED: &str = "Belka: it is short, and has no power. Tonight's notice has already gone, so tell the owner yourself.\n";

#[test]
fn a_wallbox_that_trips_after_the_notice_is_mailed() {
    let sim = booked();
    for _ in 0..2 {
        assert_eq!(run(&sim, &[]).err, "");
    }
    assert_eq!(sim.world().notices.len(), 1);
    sim.world().cars[0].plug = Plug::NoPower;
    let mailed = run(&sim, &[]);
    assert_eq!((mailed.code, &*mailed.out, &*mailed.err), (Some(0), "", TRIPPED));
    assert_eq!([run(&sim, &["--quiet"]).err, run(&sim, &["--quiet"]).err], [TRIPPED, ""]);
    assert_eq!(sim.world().notices.len(), 1);
}

#[test]
fn trouble_that_the_notice_carried_is_mailed_only_when_the_history_is_lost() {
    let sim = booked();
    sim.world().cars[0].plug = Plug::NoPower;
    for _ in 0..2 {
        assert_eq!(run(&sim, &[]).err, "");
    }
    assert_eq!(sim.world().notices.len(), 1);
    std::fs::remove_dir_all(sim.host.0.join("state")).unwrap();
    assert_eq!(run(&sim, &[]).err, TRIPPED);
}
