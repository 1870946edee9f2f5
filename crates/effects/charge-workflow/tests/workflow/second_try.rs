//! Small faults that must not stop the automation or alarm the owner.

use charge_sim::{Act, Rule, Sim, TunnelFault};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use serde_json::json;

use crate::rig::{Scenario, back_home, booked, held};

const ROUTES: [&str; 5] = ["events?", "/vehicles", "/state", "/drives", "origins=trip"];

fn assert_raised_despite_two(act: &Act, route: &str) {
    let sim = booked();
    sim.world().rules.push(Rule { matching: route.into(), skip: 0, times: 2, act: act.clone() });
    assert_eq!((sim.item(), sim.commands().len()), ((Kind::Raised, None), 1), "{route}");
}

/// The tries at a route that always fails in this way, and the milliseconds between them.
fn pauses(route: &str, acts: &[Act]) -> (usize, u128) {
    let sim = booked();
    acts.iter().for_each(|act| sim.world().always(route, act.clone()));
    let before = sim.world().monotonic;
    let _ = sim.try_poll();
    let world = sim.world();
    assert_eq!(world.commands(), [0; 0], "{route}");
    (world.requests(route).len(), (world.monotonic - before).as_millis())
}

#[test]
fn a_read_is_tried_again_when_its_failure_may_pass() {
    let statuses = [408, 429, 500, 503].map(Act::error);
    let accidents =
        [Act::gateway(502, "resolution_failed"), Act::gateway(503, "gateway_restarting")];
    for act in [Act::Drop, Act::LoseReply, Act::NoTunnel].iter().chain(&statuses).chain(&accidents)
    {
        ROUTES.iter().for_each(|route| assert_raised_despite_two(act, route));
    }
    for reason in ["rateLimitExceeded", "userRateLimitExceeded"] {
        assert_raised_despite_two(&Act::calendar(403, "usageLimits", reason), "events?");
    }
    for status in ["UNKNOWN_ERROR", "OVER_QUERY_LIMIT"] {
        assert_raised_despite_two(&Act::maps(status), "origins=trip");
    }
}

#[test]
fn a_retained_leg_is_read_again_after_calendars_rate_limit() {
    let sim = back_home();
    sim.world().once("events/", 1, Act::calendar(403, "usageLimits", "rateLimitExceeded"));
    assert_eq!(sim.item(), (Kind::Restored, None));
}

#[test]
fn a_read_is_tried_three_times_at_most_and_a_decision_once() {
    assert_eq!(pauses("events?", &[Act::error(503)]), (3, 1_250));
    for (route, act) in [
        ("events?", Act::error(404)),
        ("events?", Act::calendar(403, "usageLimits", "quotaExceeded")),
        ("events?", Act::gateway(403, "blocked_by_policy")),
        ("events?", Act::gateway(429, "rate_limited")),
        ("events?", Act::gateway(502, "credential_unavailable")),
        ("origins=trip", Act::maps("REQUEST_DENIED")),
        ("origins=trip", Act::maps("OVER_DAILY_LIMIT")),
        // These words mean nothing from another provider.
        ("/drives", Act::maps("UNKNOWN_ERROR")),
    ] {
        assert_eq!(pauses(route, &[act]), (1, 0), "{route}");
    }
}

#[test]
fn a_read_waits_as_long_as_retry_after_asks_or_gives_up() {
    for (seconds, tries, waited) in
        [(0, 3, 1_250), (2, 3, 4_000), (6, 2, 6_000), (10, 1, 0), (u64::MAX, 1, 0)]
    {
        let busy = [Act::retry_after(seconds), Act::error(429)];
        assert_eq!(pauses("events?", &busy), (tries, waited), "{seconds}");
    }
}

#[test]
fn the_commands_connection_has_a_reads_tries_and_the_command_only_one() {
    let sim = booked();
    sim.world().tunnel_faults.extend([TunnelFault::Refused; 2]);
    assert_eq!((sim.item(), sim.commands().len()), ((Kind::Raised, None), 1));
    for act in [Act::error(408), Act::error(429), Act::gateway(502, "resolution_failed"), Act::Drop]
    {
        let sim = booked();
        sim.world().once("POST", 1, act);
        assert_eq!((sim.item(), sim.commands().len()), (held(Code::Uncertain), 1));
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
    for faults in [&[TunnelFault::Refused; 3][..], &[TunnelFault::Closed]] {
        let sim = booked();
        sim.world().tunnel_faults.extend(faults);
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
