//! Everything that a poll needs, tried in one run. A fault skips only the checks that depend on it.

mod cadence;
mod findings;
mod providers;

use std::path::Path;

use charge_cli::{Exit, Live, Output, System, tunnel};
use charge_planner::Verdict;
use charge_survey::Authority;
use charge_types::{Clock, Code, HomeZone, Result};
use enrollment::{Enrollment, Policy};
use gate_store::{Binding, PrivateDir, ReadDisk, Store};
use nanoclaw_host::{Checkout, Config, Host, MainGroup};

use self::findings::{Findings, Status};
use crate::plan::Preview;
use crate::terminal::with_progress;

pub(crate) fn run(config: Option<&Path>, output: Output) -> Exit {
    let mut findings = Findings::default();
    with_progress("Checking", || check(config, &mut findings));
    output.answer(&findings, Findings::present);
    if findings.faults == 0 { Exit::Done } else { Exit::Refused }
}

fn check(path: Option<&Path>, findings: &mut Findings) {
    let Some(config) = findings.note("config", Config::load(path)) else {
        return findings.skip("everything else", "the config");
    };
    let (checkout, clock) = (&config.checkout, System::default());
    let disk = PrivateDir::open(&checkout.data_dir);
    findings.note("store", disk.as_ref().map_err(Clone::clone).and_then(ReadDisk::verify));
    let store = disk.as_ref().ok().map(|disk| Store::new(disk));
    let policy = store.and_then(|store| {
        findings.note("policy", store.unverified_policy().and_then(|bytes| Policy::parse(&bytes)))
    });
    let enrollment =
        policy.as_ref().and_then(|policy| findings.note("enrollment", policy.enrollment()));
    let (home, main) = host(checkout, enrollment, findings);
    findings.note_all("contracts", checkout.contract_faults());
    if let Some(store) = store {
        let binding =
            main.as_ref().zip(home).map(|(main, home)| Binding { owner_chat: &main.jid, home });
        findings.note_all(
            "gates",
            store.scan(binding).map_or_else(|fault| vec![fault], |scan| scan.faults),
        );
    } else {
        findings.skip("policy and gates", "the store");
    }
    if let Some(home) = home {
        cadence::check(
            checkout,
            home,
            enrollment.map_or(0, |enrollment| enrollment.evening_hour),
            clock.now(),
            findings,
        );
    }
    match findings.note("gateway settings", tunnel(&config)) {
        Some(tunnel) => providers::check(&tunnel, &clock, policy.as_ref(), findings),
        None => findings.skip("providers", "the gateway settings"),
    }
    if let Err(refusal) = rehearse(path, findings) {
        match findings.has(refusal.code) {
            true => findings.skip("plan", "the faults above corrected"),
            false => findings.report("plan", Status::Fault, &refusal),
        }
    }
}

fn host(
    checkout: &Checkout,
    enrollment: Option<&Enrollment>,
    findings: &mut Findings,
) -> (Option<HomeZone>, Option<MainGroup>) {
    let Some(registry) = findings.note("database", checkout.registry()) else {
        findings.skip("home zone, main group, outbox and host tasks", "the database");
        return (None, None);
    };
    let (home, main) = (registry.home.clone().ok(), registry.main.clone().ok());
    findings.note(
        "home zone",
        registry
            .home
            .and_then(|home| enrollment.map_or(Ok(()), |e| Authority::require_home(e, home))),
    );
    findings.note(
        "main group",
        registry
            .main
            .and_then(|main| enrollment.map_or(Ok(()), |e| Authority::require_owner(e, &main))),
    );
    if let Some(main) = &main {
        findings.note("outbox", checkout.check_outbox(main));
    }
    (home, main)
}

/// Plans the evening as a poll would, for the holds that only a whole plan shows.
fn rehearse(config: Option<&Path>, findings: &mut Findings) -> Result<()> {
    let live = Live::open(config)?;
    let authority = Authority::establish(&live.sources())?;
    let preview = Preview::new(&live.sources(), &authority)?;
    preview.hold().cloned().map_or(Ok(()), Err)?;
    let mut holds = Vec::new();
    for (car, decision, _) in preview.cars() {
        match decision.verdict {
            Verdict::Held(code) if !findings.has(code) => holds.push(code.at(&car.vehicle.alias)),
            Verdict::Overridden => findings.report(
                "plan",
                Status::Warning,
                &Code::OwnerOverride.at(&car.vehicle.alias),
            ),
            _ => {}
        }
    }
    findings.note_all("plan", holds);
    Ok(())
}
