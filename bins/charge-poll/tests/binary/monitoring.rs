//! Each outage, lived by the real binary, fires a shipped alert in Prometheus's own rule tester.

use std::process::Command;

use charge_diagnostics::metrics;
use charge_sim::{Act, Run, Sim, Watcher};
use chrono::TimeDelta;
use poll_history::History;
use serde_json::json;

use crate::{booked, run};

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/charge-alerts.yml");

/// Polls once, lets the gauges stand for two hours, and checks which alerts fire then.
fn assert_alerts(sim: &Sim, timer_runs: bool, alerts: &[&str]) {
    run(sim, &[]);
    let (now, state_dir) = (sim.world().now, sim.host.0.join("state"));
    let history = History::in_state_dir(Some(&state_dir));
    let gauges = sim.with_sources(|sources| Ok(metrics(Ok(*sources), history, now).gauges));
    let series = gauges.unwrap().into_iter().map(|gauge| {
        let values = match gauge.name {
            // The tester's clock starts at zero, which stands for a minute before now.
            "last_poll_timestamp_seconds" => {
                let step = if timer_runs { 60 } else { 0 };
                format!("{}+{step}x120", gauge.value - now.timestamp() + 60)
            }
            _ => format!("{}+0x120", gauge.value),
        };
        json!({ "series": format!("nanoclaw_charge_{}", gauge.name), "values": values })
    });
    let sample = |alert| json!({ "labels": format!("{{alertname=\"{alert}\"}}"), "value": 1 });
    let firing = json!({
        "expr": r#"count by (alertname) (ALERTS{alertstate="firing"})"#,
        "eval_time": "2h",
        "exp_samples": alerts.iter().map(sample).collect::<Vec<_>>(),
    });
    let case = json!({ "interval": "1m", "input_series": series.collect::<Vec<_>>(), "promql_expr_test": [firing] });
    // JSON is YAML too.
    let file = sim.host.0.join("alerts-test.yml");
    std::fs::write(&file, json!({ "rule_files": [RULES], "tests": [case] }).to_string()).unwrap();
    let tested = Run::of(Command::new("promtool").args(["test", "rules"]).arg(file), b"");
    assert_eq!(tested.code, Some(0), "{alerts:?}: {}{}", tested.out, tested.err);
}

#[test]
#[ignore = "needs promtool"]
fn each_outage_fires_its_alert_and_a_healthy_evening_none() {
    assert_alerts(&booked(), true, &[]);
    assert_alerts(&booked(), false, &["ChargePollsNotRunning"]);

    let calendar_outage = booked();
    calendar_outage.world().always("events?", Act::error(503));
    assert_alerts(&calendar_outage, true, &["ChargePollFailing"]);

    let stale_car = booked();
    let stale = Act::patch(|state| state["charge_state"]["timestamp"] = json!(0));
    stale_car.world().always("/state", stale);
    assert_alerts(&stale_car, true, &["ChargePollFailing"]);

    let lost_notice = booked();
    lost_notice.world().watcher = Watcher::Fails;
    assert_alerts(&lost_notice, true, &["ChargeNoticeUncertain"]);

    let overridden = booked();
    run(&overridden, &[]);
    overridden.world().cars[0].limit = 100;
    assert_alerts(&overridden, true, &["ChargeAutomationStopped"]);

    for (days, alerts) in [(6, &[][..]), (8, &["ChargeLimitOverdue"])] {
        let never_home = booked();
        run(&never_home, &[]);
        let mut world = never_home.world();
        world.events.iter_mut().for_each(|event| event.shift(TimeDelta::days(-days - 1)));
        world.cars[0].at.km = 30.0;
        let last_end = world.events[1].end.timestamp_millis();
        drop(world);
        never_home.host.edit(&never_home.record_name(0), |it| it["last_end"] = json!(last_end));
        assert_alerts(&never_home, true, alerts);
    }

    let damaged = booked();
    damaged.host.put("charge-state-x.json", "");
    assert_alerts(&damaged, true, &["ChargePollFailing", "ChargeStatusUnreadable"]);
}
