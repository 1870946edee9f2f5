//! The owner's own changes, the manual limit, and the way back through a new epoch.

use charge_sim::{Act, Sim, StoreView};
use charge_types::Code;
use charge_workflow::{Kind, ManualOutcome};
use chrono::TimeDelta;
use serde_json::json;

use crate::rig::{NEXT_EPOCH, Scenario, booked, held, raised};

const OVERRIDDEN: (Kind, Option<Code>) = (Kind::OwnerOverride, Some(Code::OwnerOverride));
const CONFIRM: &str = "Belka:set_charge_limit";

#[test]
fn a_changed_limit_is_sticky_even_when_it_comes_back() {
    let idle = Sim::evening();
    idle.poll();
    for (sim, managed) in [(idle, json!(null)), (raised(), json!(92))] {
        let (commands, limit) = (sim.commands(), sim.world().cars[0].limit);
        sim.world().cars[0].limit = 70;
        let report = sim.poll();
        assert_eq!((report.held, report.items[0].kind), (0, Kind::OwnerOverride));
        sim.world().cars[0].limit = limit;
        sim.world().book(0, "more", 160);
        assert_eq!(sim.item(), OVERRIDDEN);
        sim.world().advance_to(2, "12:00");
        assert!(sim.poll().items.is_empty());
        let record = sim.record(0);
        assert_eq!(
            json!([record["hold_reason"], record["baseline_limit"], record["managed_limit"]]),
            json!(["manual_limit_changed", 80, managed])
        );
        assert_eq!(sim.commands(), commands);
    }
}

#[test]
fn a_stale_state_is_no_override() {
    let sim = raised();
    sim.world().advance_to(1, "03:00");
    sim.patch_state(|state| {
        (state["charge_state"]["timestamp"], state["charge_state"]["charge_limit_soc"]) =
            (json!(0), json!(80))
    });
    assert_eq!((sim.item().0, &sim.record(0)["phase"]), (Kind::Waiting, &json!("active")));
}

#[test]
fn another_limit_in_the_preflight_is_an_override_whatever_else_fails() {
    let sim = booked();
    sim.before_preflight(|world| {
        world.cars[0].limit = 85;
        world.once("events?", 1, Act::Drop);
    });
    assert_eq!((sim.item(), sim.commands()), (OVERRIDDEN, vec![]));
    assert_eq!(
        json!([sim.record(0)["phase"], sim.record(0)["pending"]["to_limit"]]),
        json!(["owner_override", 92])
    );
    assert!(sim.notice().contains("Выставьте лимит 92%"));
}

#[test]
fn a_readback_that_shows_neither_limit_is_an_override() {
    let sim = booked();
    sim.world().once("/state", 3, Act::run(|world| world.cars[0].limit = 50));
    assert_eq!(sim.item(), OVERRIDDEN);

    let sim = booked();
    sim.world().cars[0].cache_lag = TimeDelta::minutes(5);
    sim.poll();
    sim.world().advance_to(0, "20:00");
    sim.world().cars[0].limit = 85;
    assert_eq!((sim.poll().changed, sim.item()), (0, OVERRIDDEN));
}

#[test]
fn a_new_epoch_never_takes_a_raised_limit_for_the_daily_one() {
    for (limit, daily, expected) in [
        (92, None, held(Code::EarlierEpochRaised)),
        (92, Some(80), held(Code::EarlierEpochRaised)),
        (80, Some(70), held(Code::BaselineMismatch)),
        (80, None, (Kind::Raised, None)),
        (70, Some(70), (Kind::Raised, None)),
    ] {
        let sim = raised();
        let (name, history) = (sim.record_name(0), sim.record(0));
        sim.host.enroll("enrollment_id", NEXT_EPOCH);
        sim.host.enroll("daily_limit_percent", daily);
        sim.world().cars[0].limit = limit;
        assert_eq!(sim.item(), expected);
        assert_eq!(sim.record(0)["baseline_limit"], json!(expected.1.is_none().then_some(limit)));
        assert_eq!(sim.host.json(&name), history);
    }
}

#[test]
fn earlier_epochs_are_never_polled_or_recovered() {
    let active = raised();
    let unsent = booked();
    unsent.before_preflight(|world| world.event("trip-return").revision += 1);
    unsent.poll();
    for sim in [active, unsent] {
        sim.host.enroll("enrollment_id", NEXT_EPOCH);
        sim.world().advance_to(1, "17:00");
        sim.world().log.clear();
        let before = sim.host.snapshot();
        assert!(sim.poll().items.is_empty() && sim.world().log.is_empty());
        assert_eq!(sim.host.snapshot(), before);
    }
}

#[test]
fn an_earlier_epoch_that_never_raised_does_not_hold() {
    let sim = Sim::evening();
    sim.poll();
    sim.world().cars[0].limit = 70;
    sim.poll();
    sim.host.enroll("enrollment_id", NEXT_EPOCH);
    assert_eq!((sim.item().0, &sim.record(0)["baseline_limit"]), (Kind::Unchanged, &json!(70)));
}

#[test]
fn a_manual_limit_marks_every_epoch_of_that_car_first() {
    let sim = booked();
    sim.add_car(160);
    sim.poll();
    let earlier = sim.record_name(0);
    sim.host.enroll("enrollment_id", NEXT_EPOCH);
    sim.world().cars.iter_mut().for_each(|car| car.limit = 80);
    sim.poll();
    // There and back again, which no cached state would show.
    for percent in [85, 92] {
        let manual = sim.set_limit("5YJ3E1EA7KF000001", percent, CONFIRM).unwrap();
        assert_eq!((manual.outcome, manual.automation_stopped), (ManualOutcome::Accepted, true));
    }
    let phases = [&sim.host.json(&earlier), &sim.record(0), &sim.record(1)]
        .map(|record| record["phase"].clone());
    assert_eq!(phases, ["owner_override", "owner_override", "active"]);
    assert_eq!(
        (sim.poll().items[0].kind, &sim.commands()[4..]),
        (Kind::OwnerOverride, &[85, 92][..])
    );
}

#[test]
fn a_manual_limit_is_sent_once_whatever_the_answer() {
    for (act, outcome) in [
        (Act::json(200, &json!({ "result": false })), ManualOutcome::Refused),
        (Act::LoseReply, ManualOutcome::Uncertain),
    ] {
        let sim = Sim::evening();
        sim.world().once("POST", 1, act);
        let manual = sim.set_limit("Belka", 70, CONFIRM).unwrap();
        assert_eq!(
            (manual.outcome, manual.automation_stopped, sim.commands()),
            (outcome, false, vec![70])
        );
    }
}

#[test]
fn a_wrong_confirmation_or_name_changes_nothing() {
    let sim = raised();
    let before = sim.host.snapshot();
    for (selector, confirmation, code) in [
        ("Belka", "belka:set_charge_limit", Code::ConfirmationMismatch),
        ("Belka", "Belka", Code::ConfirmationMismatch),
        ("5YJ3E1EA7KF000001", "5YJ3E1EA7KF000001:set_charge_limit", Code::ConfirmationMismatch),
        ("belka", CONFIRM, Code::VehicleNotAdmitted),
    ] {
        assert_eq!(sim.set_limit(selector, 70, confirmation).unwrap_err().code, code);
    }
    assert_eq!((sim.host.snapshot(), sim.commands()), (before, vec![92]));
}

#[test]
fn a_manual_limit_has_a_preflight_and_a_fence() {
    let sim = Sim::evening();
    sim.before_preflight(|world| world.cars[0].name = "Renamed".into());
    assert_eq!(sim.set_limit("Belka", 70, CONFIRM).unwrap_err().code, Code::VehicleNotAdmitted);
    let host = sim.host.clone();
    sim.before_preflight(move |_| host.enroll("enrollment_id", NEXT_EPOCH));
    assert_eq!(
        sim.set_limit("Renamed", 70, "Renamed:set_charge_limit").unwrap_err().code,
        Code::AuthorityChanged
    );
    assert!(sim.commands().is_empty());
}

#[test]
fn a_fresh_state_shows_an_override_even_without_the_status() {
    let sim = raised();
    sim.world().advance_to(1, "03:00");
    sim.world().always("/status", Act::error(500));
    sim.world().cars[0].limit = 70;
    assert_eq!(
        sim.item(),
        (Kind::Waiting, Some(Code::TessieUnavailable)),
        "a snapshot of unknown worth"
    );
    let now = sim.world().now;
    sim.world().cars[0].busy_at = now;
    assert_eq!(sim.item(), OVERRIDDEN);
}
