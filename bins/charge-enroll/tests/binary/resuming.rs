//! Starting a new epoch after a stop, without losing a raise or a daily limit.

use charge_sim::{Act, Sim, StoreView};
use charge_workflow::Kind;
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::{ENROLL, answering, booked, enrollment, fresh_enrollment, from_file, poll, refusal_of};

/// The owner set 100% after the raise, and the poll has seen that.
fn overridden(daily_limit: Value) -> Sim {
    let sim = booked();
    sim.host.enroll("reserve_percent", 12);
    sim.host.enroll("daily_limit_percent", daily_limit);
    poll(&sim);
    sim.world().cars[0].limit = 100;
    assert_eq!(poll(&sim), Kind::OwnerOverride);
    sim
}

#[test]
fn one_command_resumes_and_keeps_the_earlier_choices_and_a_null_daily_limit() {
    let sim = overridden(Value::Null);
    sim.world().cars[0].limit = 80;
    assert_eq!(answering("yes", &mut sim.command(ENROLL)).code, Some(0));
    assert_eq!(enrollment(&sim)["daily_limit_percent"], Value::Null);
    assert_eq!((poll(&sim), sim.world().commands()), (Kind::Raised, vec![94, 94]));
}

#[test]
fn a_car_that_is_not_back_at_its_daily_limit_exits_3_until_that_limit_is_chosen() {
    let sim = overridden(json!(80));
    let run = answering("yes", &mut sim.command(ENROLL));
    assert!(run.code == Some(3) && run.out.contains("daily_limit_mismatch"), "{run:?}");
    assert_eq!(answering("yes", sim.command(ENROLL).args(["--daily-limit", "100"])).code, Some(0));
    assert_eq!((poll(&sim), &sim.record(0)["baseline_limit"]), (Kind::Unchanged, &json!(100)));
    assert_eq!(sim.host.names("policy-before-").len(), 2);
}

#[test]
fn with_a_null_daily_limit_another_limit_is_kept_only_on_request() {
    for (args, daily) in
        [(&["--accept-limits"][..], Value::Null), (&["--daily-limit", "100"], json!(100))]
    {
        let sim = overridden(Value::Null);
        let told = refusal_of(&sim, &[]);
        insta::allow_duplicates! {
            insta::assert_snapshot!(told, @"daily_limit_in_doubt: A car shows another limit than its daily one, and a new enrollment would keep that for good. Set the car back first, or keep it with --accept-limits or --daily-limit. [Belka shows 100%, and its daily limit was 80%]");
        }
        assert_eq!(from_file(&sim, fresh_enrollment(&sim).to_string(), &[]).err, told);
        assert_eq!(answering("yes", sim.command(ENROLL).args(args)).code, Some(0));
        assert_eq!(enrollment(&sim)["daily_limit_percent"], daily);
        assert_eq!((poll(&sim), &sim.record(0)["baseline_limit"]), (Kind::Unchanged, &json!(100)));
    }
}

#[test]
fn a_raise_that_has_yet_to_show_keeps_its_epoch_for_an_hour() {
    let sim = booked();
    poll(&sim);
    // The store is as a poll leaves it when Tessie's cache still shows the old limit.
    let unconfirmed = |minutes_ago| {
        let at = (sim.world().now - TimeDelta::minutes(minutes_ago)).timestamp_millis();
        sim.host.edit(&sim.record_name(0), |record| {
            (record["phase"], record["hold_reason"]) = (json!("held"), json!("unconfirmed"));
            record["pending"] = json!({
                "request_id": "a".repeat(32), "action": "raise", "from_limit": 80,
                "to_limit": record["managed_limit"], "attempted_at": at, "accepted_at": at,
            });
            record["before"] = json!({
                "day": record["day"], "phase": "idle", "managed_limit": null,
                "leg_keys": [], "event_refs": [], "last_end": 0,
            });
        });
    };
    sim.world().cars[0].limit = 80;
    unconfirmed(55);
    for args in [&[][..], &["--pause"]] {
        let told = refusal_of(&sim, args);
        assert!(told.starts_with("trip_under_way") && told.contains("last hour"), "{told}");
    }
    unconfirmed(65);
    assert_eq!(answering("yes", &mut sim.command(ENROLL)).code, Some(0));
}

#[test]
fn the_advice_for_a_car_that_was_sold_while_raised_leads_to_a_clean_poll() {
    let sim = booked();
    sim.add_car(150);
    poll(&sim);
    sim.world().cars[1].is_active = false;
    sim.world().always("000002/", Act::error(404));
    sim.world().remove("trip1", charge_sim::Presence::Cancelled);
    sim.world().finish_drives();
    let report = sim.poll_in_process().unwrap();
    let hold = report.items.iter().find_map(|item| item.code).unwrap();
    for told in [hold.message().to_owned(), refusal_of(&sim, &[])] {
        assert!(told.contains("sold, remove it with `charge-enroll --edit`"), "{told}");
    }
    let mut edit = sim.command(ENROLL);
    edit.arg("--edit").env("VISUAL", "sed -i /trip1/d");
    assert_eq!(answering("yes", &mut edit).code, Some(3));
    let run = answering("yes", sim.command(ENROLL).arg("--abandon-trip"));
    assert!(run.code == Some(0) && run.out.contains("has left the fleet"), "{run:?}");
    let report = sim.poll_in_process().unwrap();
    assert_eq!((report.held, report.items.len()), (0, 1));
}
