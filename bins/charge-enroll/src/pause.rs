//! `--pause`.

use std::time::Duration;

use charge_cli::{Exit, System, tracer};
use charge_survey::Sources;
use charge_types::{Code, Result};
use gate_store::{PrivateDir, WritableDir};
use gateway::{Deliver, Get, Reads, Tunnel};
use nanoclaw_host::Config;
use policy_writer::{Overrules, Pause, PresentPolicy};
use serde::Serialize;

use crate::args::Args;
use crate::operator::Operator;

#[derive(Serialize)]
struct Paused {
    paused: bool,
    /// The old policy's new name in the store, or `None` if nothing had to be written.
    old_policy: Option<String>,
}

/// Stands in for a gateway whose settings are broken, which must not prevent a pause.
struct NoGateway(Code);

impl Reads for NoGateway {
    fn get_all(&self, gets: &[Get], _: Duration, deliver: &Deliver<'_>) {
        (0..gets.len()).for_each(|index| deliver(index, Err(self.0)));
    }
}

pub(crate) fn run(
    args: &Args,
    config: &Config,
    overrules: Overrules,
    operator: &Operator<'_>,
) -> Result<Exit> {
    let tunnel = config.gateway_roots().and_then(|roots| Tunnel::new(&config.gateway_url, &roots));
    let network: &dyn Reads = match tunnel {
        Ok(tunnel) => &tunnel.traced_by(tracer(args.verbose)),
        Err(refusal) => &NoGateway(refusal.code),
    };
    let (disk, host) = (&PrivateDir::open(&config.checkout.data_dir)?, &config.checkout);
    let sources = &Sources { disk, host, network, clock: &System::default(), caller: None };
    let mut paused = Paused { paused: true, old_policy: None };
    if let Some(pause) = Pause::new(sources, PresentPolicy::read(sources.store())?, overrules)? {
        operator.tell([
            "This turns calendar charging off: no limit is raised or restored, and no notice is sent.",
            "Polls refuse with charge_unenrolled until `charge-enroll`, which proposes the same settings.",
        ])?;
        operator.tell(pause.abandoned.iter().map(|vin| {
            format!("  {vin} will not be restored after its trip. Set its daily limit by hand.")
        }))?;
        operator.confirm("Type yes to pause:")?;
        paused.old_policy =
            Some(pause.commit(sources, &WritableDir::new(disk), operator.signals)?);
    }
    operator.output.answer(&paused, |paused, out| match &paused.old_policy {
        None => out.line("Nothing is enrolled, so nothing was written."),
        Some(name) => out.line(format_args!("Paused. The settings are kept in {name}.")),
    })?;
    Ok(Exit::Done)
}
