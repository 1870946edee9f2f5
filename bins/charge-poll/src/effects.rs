//! The one place where the powers to write, command and send are taken.

use charge_cli::Live;
use charge_workflow::Effects;
use gate_store::WritableDir;
use gateway::CommandRoute;
use nanoclaw_host::FileOutbox;
use stop_signals::StopSignals;

pub(crate) fn with_effects<T>(
    live: &Live,
    signals: &dyn StopSignals,
    act: impl FnOnce(&Effects<'_>) -> T,
) -> T {
    act(&Effects {
        disk: &WritableDir::new(&live.disk),
        commands: &CommandRoute::new(&live.tunnel),
        outbox: &FileOutbox::new(&live.checkout),
        ids: &live.system,
        signals,
    })
}
