//! The order of the checks.

use charge_planner::Kind;
use charge_survey::{AuthorityChecks, Sources};
use charge_types::{Clock, Code, Result, Timestamp};
use chrono::TimeDelta;
use gate_store::{Binding, PrivateDir, Store};
use gateway::{Trace, Tunnel};
use nanoclaw_host::Config;
use poll_history::History;

use super::findings::{CheckReport, Status};
use super::{cadence, providers};
use crate::plan::plan;
use crate::read_once::ReadOnce;

/// Cron runs a poll four times in this long.
const LONGEST_SILENCE: TimeDelta = TimeDelta::hours(1);
/// As far back as `history` looks by default.
const RECENT: TimeDelta = TimeDelta::days(7);

/// Tries everything that a poll with this config would need. `tracer` is told of each request.
pub fn check(
    config: Result<&Config>,
    clock: &dyn Clock,
    tracer: Option<fn(&Trace<'_>)>,
) -> CheckReport {
    let mut report = CheckReport::default();
    match report.note("config", config) {
        Some(config) => check_with(config, clock, tracer, &mut report),
        None => report.skip("everything else", "the config"),
    }
    report
}

fn check_with(
    config: &Config,
    clock: &dyn Clock,
    tracer: Option<fn(&Trace<'_>)>,
    report: &mut CheckReport,
) {
    let (host, now) = (&config.checkout, clock.now());
    if host.is_upstream() {
        report.report("host", Status::Fault, &Code::HostUnsupported.into());
        return report.skip("everything else", "a host that fits");
    }
    let disk = PrivateDir::open(&host.data_dir);
    let store = disk.as_ref().map(|disk| Store::new(disk)).map_err(Clone::clone);
    let checks = AuthorityChecks::run(store.clone(), host, None);
    for (name, result) in &checks.results {
        report.note(name, result.clone());
    }
    match &checks.main {
        Some(main) => drop(report.note("outbox", host.check_outbox(main))),
        None => report.skip("outbox", "the main group"),
    }
    report.note_all("contracts", checks.contract_faults.iter().cloned());
    if let Ok(store) = store {
        let owner = checks.main.as_ref().zip(checks.home);
        let scan = store.scan(owner.map(|(main, home)| Binding { owner_chat: &main.jid, home }));
        report.note_all("gates", scan.map_or_else(|fault| vec![fault], |scan| scan.faults));
    } else {
        report.skip("policy and gates", "the store");
    }
    let policy = checks.policy.as_ref();
    let enrollment = policy.and_then(|policy| policy.enrollment().ok());
    match checks.home {
        Some(home) => {
            let evening_hour = enrollment.map_or(0, |enrollment| enrollment.evening_hour);
            cadence::check(host, home, evening_hour, now, report);
        }
        None => report.skip("host tasks", "the home zone"),
    }
    check_history(config, now, enrollment.is_some(), report);

    let tunnel = config.gateway_roots().and_then(|roots| Tunnel::new(&config.gateway_url, &roots));
    let Some(tunnel) = report.note("gateway settings", tunnel) else {
        return report.skip("providers and plan", "the gateway settings");
    };
    let tunnel = &tunnel.traced_by(tracer);
    let network = &ReadOnce::new(tunnel);
    providers::check(network, tunnel, clock, now, policy, report);
    match &disk {
        Ok(disk) => try_plan(&Sources { disk, host, network, clock, caller: None }, now, report),
        Err(_) => report.skip("plan", "the store"),
    }
}

fn check_history(config: &Config, now: Timestamp, is_enrolled: bool, report: &mut CheckReport) {
    let check = || {
        let history = History::in_state_dir(config.state_dir.as_deref())?;
        history.check_writable()?;
        let last_at = history.find_latest(now, |poll| Some(poll.last_at))?;
        let is_silent = last_at.is_none_or(|at| now - at > LONGEST_SILENCE);
        if is_enrolled && is_silent { Err(Code::NoRecentPoll.into()) } else { Ok(()) }
    };
    report.note_as_warning("history", check());
    if let Ok(history) = History::in_state_dir(config.state_dir.as_deref()) {
        let recent = history.since(now - RECENT).map(|span| span.damaged_days);
        for day in recent.unwrap_or_default() {
            report.report("history", Status::Warning, &history.damage(day));
        }
    }
    if config.state_dir.as_deref().is_some_and(|it| config.checkout.agents_can_read(it)) {
        report.report("history", Status::Warning, &Code::HistoryExposed.into());
    }
}

/// Plans the evening as a poll would, for the holds that only a whole plan shows.
fn try_plan(sources: &Sources<'_>, now: Timestamp, report: &mut CheckReport) {
    let (code, message) = match plan(sources, now) {
        Err(refusal) => (refusal.code, format!("{refusal:#}")),
        Ok(plan) => match plan.hold {
            Some(hold) => (hold.code, hold.message),
            None => {
                let mut holds = Vec::new();
                for item in plan.items.into_iter().map(|car| car.item) {
                    let Some(code) = item.code else { continue };
                    if item.kind == Kind::OwnerOverride {
                        report.report("plan", Status::Warning, &code.at(&item.vehicle));
                    } else if item.is_held() && !report.has(code) {
                        holds.push(code.at(&item.vehicle));
                    }
                }
                return report.note_all("plan", holds);
            }
        },
    };
    if report.has(code) {
        report.skip("plan", "the faults above corrected");
    } else {
        report.push("plan", Status::Fault, Some(code), Some(message));
    }
}
