//! When a car's automation stops, the owner and the operator hear of it.

use charge_sim::{Act, Sim};
use charge_types::Code;
use charge_workflow::Kind;
use chrono::TimeDelta;
use serde_json::json;

use crate::rig::{NEXT_EPOCH, Scenario, booked, held, lines, raised};

const OFF: &str = "Автоматика выключена";

fn set_limit(sim: &Sim, percent: u32) {
    let now = sim.world().now;
    sim.world().cars[0].set_limit(percent, now);
}

/// Of this evening and the next few, those on which the owner is told something with these words.
fn evenings_told(sim: &Sim, words: &str, evenings: i64) -> Vec<i64> {
    let is_told = |evening: &i64| {
        sim.world().advance_to(i64::from(*evening > 0), "22:30");
        lines(sim).concat().contains(words)
    };
    (0..evenings).filter(is_told).collect()
}

#[test]
fn an_override_is_told_once_to_the_owner_and_the_operator() {
    let sim = Sim::evening();
    sim.poll();
    set_limit(&sim, 100);
    assert_eq!(sim.poll().new_overrides, ["Belka"]);
    assert!(sim.notice().contains(OFF) && sim.notice().contains("80%"));
    set_limit(&sim, 80);
    assert!(sim.poll().new_overrides.is_empty());
    sim.world().advance_to(1, "12:00");
    assert_eq!(evenings_told(&sim, OFF, 9), [0; 0]);
    // The next trip is not raised for, and the owner learns why.
    sim.world().advance_to(1, "19:00");
    sim.world().book(0, "trip", 150);
    let told = lines(&sim);
    assert!(told[0].contains("Выставьте лимит 92%") && told[1].contains(OFF), "{told:?}");
}

#[test]
fn a_nudge_after_the_raise_is_told_at_once_and_the_day_after_the_trip() {
    let sim = raised();
    set_limit(&sim, 100);
    assert_eq!(evenings_told(&sim, OFF, 10), [0, 2]);
    assert_eq!(sim.commands(), [92]);
}

#[test]
fn an_old_epochs_raise_holds_a_car_only_while_the_car_shows_it() {
    let sim = raised();
    set_limit(&sim, 100);
    sim.poll();
    sim.world().advance_to(3, "19:00");
    for (epoch, limit, baseline) in [('a', 92, None), ('a', 80, Some(80)), ('b', 90, Some(90))] {
        set_limit(&sim, limit);
        sim.poll();
        sim.host.enroll("enrollment_id", epoch.to_string().repeat(32));
        assert_eq!(sim.item().1, baseline.is_none().then_some(Code::EarlierEpochRaised));
        assert_eq!(sim.record(0)["baseline_limit"], json!(baseline));
    }
}

#[test]
fn a_car_left_raised_by_an_earlier_epoch_is_recalled_the_day_after_its_trip() {
    let sim = raised();
    sim.host.enroll("enrollment_id", NEXT_EPOCH);
    assert_eq!(evenings_told(&sim, "С прошлой поездки остался 92%", 10), [2]);
}

#[test]
fn a_held_record_whose_car_shows_a_third_limit_is_an_override() {
    for (act, code) in [
        (Act::LoseReply, Code::Uncertain),
        (Act::json(200, &json!({ "result": false })), Code::Refused),
    ] {
        let sim = booked();
        sim.world().once("POST", 1, act);
        assert_eq!(sim.item(), held(code));
        set_limit(&sim, 70);
        assert_eq!((sim.item().0, sim.commands()), (Kind::OwnerOverride, vec![92]));
    }
}

#[test]
fn a_raise_that_the_cache_never_shows_is_told_that_evening_and_after_the_trip() {
    let sim = booked();
    sim.patch_state(|state| state["charge_state"]["charge_limit_soc"] = json!(80));
    assert_eq!(evenings_told(&sim, "обычный лимит 80%", 10), [0, 2, 8]);
    assert_eq!(sim.commands(), [92]);
}

#[test]
fn a_raise_that_shows_before_bedtime_is_told_as_confirmed() {
    let sim = booked();
    sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
    assert_eq!(sim.item().0, Kind::Unconfirmed);
    assert_eq!(lines(&sim), ["Лимит поднят до нужного. После поездки верну обычный — 80%."]);
}

#[test]
fn a_restore_that_the_cache_never_shows_is_not_trusted_for_the_next_trip() {
    let sim = raised();
    sim.world().advance_to(1, "17:00");
    sim.patch_state(|state| state["charge_state"]["charge_limit_soc"] = json!(92));
    sim.poll();
    sim.world().advance_to(0, "22:00");
    sim.world().book(0, "next", 140);
    assert!(
        lines(&sim)[0].contains("Выставьте лимит 87% в приложении Tesla: машина не подтвердила")
    );
    assert_eq!(sim.commands(), [92, 80]);
}
