//! The host, in memory, so that a year of polls takes seconds.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use charge_sim::{FOLDER, OWNER, Shared, Watcher};
use charge_survey::Sources;
use charge_types::{Clock, Code, Hex32, HomeZone, Refusal, Result};
use charge_workflow::Effects;
use gate_store::{Lock, Placement, ReadDisk, WriteDisk};
use nanoclaw_host::{Host, MainGroup, Outbox, Registry};
use stop_signals::StopSignals;

#[derive(Clone)]
pub(crate) struct Machine {
    home: HomeZone,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    files: BTreeMap<String, Vec<u8>>,
    staged: BTreeMap<String, Vec<u8>>,
    temporary_names: u64,
    lacks_outbox: bool,
    process: Process,
}

#[derive(Default)]
struct Process {
    defers_signals: bool,
    is_asked_to_stop: bool,
    is_dead: bool,
}

impl Machine {
    /// A host that has never been enrolled.
    pub(crate) fn new(home: HomeZone) -> Self {
        let policy = charge_sim::policy(None).to_string().into_bytes();
        let state =
            State { files: [("policy.json".to_owned(), policy)].into(), ..State::default() };
        Self { home, state: Arc::new(Mutex::new(state)) }
    }

    /// Runs one process.
    pub(crate) fn run<T>(
        &self,
        world: &Shared,
        act: impl FnOnce(&Sources<'_>, &Effects<'_>) -> T,
    ) -> T {
        self.state().process = Process::default();
        let outbox = &Messages { machine: self, world };
        act(
            &Sources { disk: self, host: self, network: world, clock: world, caller: None },
            &Effects { disk: self, commands: world, outbox, ids: world, signals: self },
        )
    }

    pub(crate) fn set_outbox(&self, is_there: bool) {
        self.state().lacks_outbox = !is_there;
    }

    pub(crate) fn kill(&self) {
        self.state().process.is_dead = true;
    }

    pub(crate) fn send_stop_signal(&self) {
        let process = &mut self.state().process;
        (process.is_asked_to_stop, process.is_dead) = (true, !process.defers_signals);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// A process that has died can do nothing more.
    fn while_alive(&self) -> Result<MutexGuard<'_, State>> {
        Some(self.state())
            .filter(|state| !state.process.is_dead)
            .ok_or(Code::StoreUnavailable.into())
    }
}

impl ReadDisk for Machine {
    fn verify(&self) -> Result<()> {
        self.while_alive().map(drop)
    }

    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let names: Vec<_> = self.while_alive()?.files.keys().cloned().collect();
        names.iter().try_for_each(|name| visit(name))
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.while_alive()?.files.get(name).cloned())
    }
}

impl WriteDisk for Machine {
    fn lock(&self, _: Lock) -> Result<()> {
        Ok(())
    }

    fn unlock(&self) {}

    fn stage(&self, bytes: &[u8]) -> Result<String> {
        let mut state = self.while_alive()?;
        state.temporary_names += 1;
        let name = format!(".{}", state.temporary_names);
        state.staged.insert(name.clone(), bytes.to_vec());
        Ok(name)
    }

    fn rename(&self, staged: &str, name: &str, placement: Placement) -> Result<()> {
        let mut state = self.while_alive()?;
        if placement == Placement::New && state.files.contains_key(name) {
            return Err(Code::RecordChanged.into());
        }
        let bytes = state.staged.remove(staged).expect("a staged file");
        state.files.insert(name.to_owned(), bytes);
        Ok(())
    }

    fn discard(&self, staged: &str) {
        self.state().staged.remove(staged);
    }

    fn sync(&self) -> Result<()> {
        self.verify()
    }
}

impl Host for Machine {
    fn registry(&self) -> Result<Registry> {
        let main = MainGroup { jid: OWNER.to_owned(), folder: FOLDER.to_owned() };
        Ok(Registry { home: Ok(self.home), main: Ok(main) })
    }

    fn contract_faults(&self) -> Vec<Refusal> {
        Vec::new()
    }
}

impl StopSignals for Machine {
    fn defer(&self) {
        self.state().process.defers_signals = true;
    }

    fn is_requested(&self) -> bool {
        self.state().process.is_asked_to_stop
    }

    fn resume(&self) {
        let process = &mut self.state().process;
        process.defers_signals = false;
        process.is_dead |= process.is_asked_to_stop;
    }
}

/// The way to the owner's phone.
struct Messages<'a> {
    machine: &'a Machine,
    world: &'a Shared,
}

impl Outbox for Messages<'_> {
    fn check(&self, _: &MainGroup) -> Result<()> {
        if self.machine.while_alive()?.lacks_outbox {
            Err(Code::OutboxUnavailable.into())
        } else {
            Ok(())
        }
    }

    fn send(&self, to: &MainGroup, _: &Hex32, text: &str, _: Duration, _: &dyn Clock) -> bool {
        if self.check(to).is_err() {
            return false;
        }
        let mut world = self.world.lock();
        world.notices.push(text.to_owned());
        world.watcher == Watcher::Sends
    }
}
