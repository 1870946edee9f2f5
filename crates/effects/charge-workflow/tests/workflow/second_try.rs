//! Small faults that must not stop the automation or alarm the owner.

use charge_sim::{Act, Rule, Sim, TunnelFault};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use serde_json::json;

use crate::rig::{Scenario, booked, held};

#[test]
fn a_read_is_tried_again_after_a_broken_connection_a_429_or_a_5xx() {
    for act in [Act::Drop, Act::LoseReply, Act::error(429), Act::error(500), Act::error(503)] {
        for route in ["events?", "/vehicles", "/state", "/drives", "distancematrix"] {
            let sim = booked();
            sim.world().rules.push(Rule {
                matching: route.into(),
                skip: 0,
                times: 2,
                act: act.clone(),
            });
            assert_eq!((sim.item(), sim.commands()), ((Kind::Raised, None), vec![92]), "{route}");
        }
    }
}

#[test]
fn a_read_is_tried_three_times_at_most_and_a_denial_once() {
    for (act, tries) in [
        (Act::error(503), 3),
        (Act::error(404), 1),
        (Act::gateway(403, "blocked_by_policy"), 1),
        (Act::gateway(429, "rate_limited"), 1),
    ] {
        let sim = booked();
        sim.world().always("events?", act);
        sim.refusal();
        assert_eq!(sim.world().requests("events?").len(), tries);
    }
}

#[test]
fn one_calendar_error_late_at_night_is_no_alarm() {
    let sim = Sim::at("America/Chicago", "2027-01-14T23:15:00");
    sim.world().once("events?", 1, Act::error(503));
    assert_eq!((sim.poll().notice, sim.notices().len()), (Notice::None, 0));
}

#[test]
fn a_tunnel_that_never_opened_is_not_dispatched_and_the_next_poll_raises() {
    for fault in [TunnelFault::Refused, TunnelFault::Closed] {
        let sim = booked();
        sim.world().tunnel_faults.push_back(fault);
        assert_eq!(sim.item(), held(Code::GatewayUnreachable));
        assert_eq!(
            (&sim.record(0)["hold_reason"], sim.notices().len()),
            (&json!("not_dispatched"), 0)
        );
        assert_eq!((sim.item().0, sim.commands()), (Kind::Raised, vec![92]));
    }
}

#[test]
fn a_held_plan_is_no_alarm_when_the_calendar_shows_no_drive_tomorrow() {
    let sim = Sim::at("America/Chicago", "2027-01-14T23:15:00");
    sim.world().always("/vehicles", Act::error(503));
    assert_eq!((sim.refusal(), sim.notices().len()), (Code::TessieUnavailable, 0));
    sim.world().book(0, "trip", 150);
    assert_eq!((sim.refusal(), sim.notices().len()), (Code::TessieUnavailable, 1));
}
