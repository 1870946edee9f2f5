//! Where facts come from.

use charge_types::Clock;
use gate_store::{ReadDisk, Store};
use gateway::Reads;
use nanoclaw_host::Host;

/// The interfaces through which facts enter. Tests put simulated ones here.
///
/// They can read:
///
/// ```
/// fn read(sources: &charge_survey::Sources<'_>) {
///     let _ = sources.disk.read("policy.json");
///     let _ = sources.host.registry();
///     sources.network.get_all(&[], std::time::Duration::ZERO, &|_, _| {});
/// }
/// ```
///
/// They cannot lock or write the store:
///
/// ```compile_fail,E0599
/// use gate_store::WriteDisk;
/// fn write(sources: &charge_survey::Sources<'_>) {
///     let _ = sources.disk.stage(b"{}");
/// }
/// ```
///
/// ```compile_fail,E0308
/// use gate_store::{Lock, Writer};
/// fn lock(sources: &charge_survey::Sources<'_>) {
///     let _ = Writer::lock(sources.store(), sources.disk, Lock::OrWait);
/// }
/// ```
///
/// Nor can they command a car, or send a message:
///
/// ```compile_fail,E0599
/// use gateway::Commands;
/// fn command(sources: &charge_survey::Sources<'_>) {
///     let _ = sources.network.connect("https://api.tessie.com");
/// }
/// ```
///
/// ```compile_fail,E0308
/// fn outbox<'a>(sources: &charge_survey::Sources<'a>) -> &'a dyn nanoclaw_host::Outbox {
///     sources.host
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The private store.
    pub disk: &'a dyn ReadDisk,
    /// The host's database and plug-ins.
    pub host: &'a dyn Host,
    /// The providers.
    pub network: &'a dyn Reads,
    /// Time.
    pub clock: &'a dyn Clock,
    /// The folder that the host found a request in. Under cron there is none, and the caller's
    /// right comes from being the user who owns the store.
    pub caller: Option<&'a str>,
}

impl<'a> Sources<'a> {
    /// The store, for reading.
    pub fn store(&self) -> Store<'a> {
        Store::new(self.disk)
    }
}
