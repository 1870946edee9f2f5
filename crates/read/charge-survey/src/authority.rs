//! The right to act, and the fence that checks it again.

use charge_types::{Code, HomeZone, Refusal, Result, limits};
use enrollment::{Enrollment, Fleet, Policy};
use gate_records::ChargeRecord;
use gate_store::{Binding, Gates, Store};
use nanoclaw_host::{Host, MainGroup, Registry};

use crate::Sources;

/// Every check that the right to act rests on. A poll stops at the first that failed, and
/// `charge-status check` shows them all.
#[derive(Default)]
pub struct AuthorityChecks {
    /// Each check's name and result. One that depends on a failed check is absent.
    pub results: Vec<(&'static str, Result<()>)>,
    /// What is wrong with the installed contracts.
    pub contract_faults: Vec<Refusal>,
    /// The policy, if it could be read.
    pub policy: Option<Policy>,
    /// The host's home zone, if it could be read.
    pub home: Option<HomeZone>,
    /// The host's main group, if it could be read.
    pub main: Option<MainGroup>,
}

impl AuthorityChecks {
    /// Reads the store and the host, and goes on past each failure.
    pub fn run(store: Result<Store<'_>>, host: &dyn Host, caller: Option<&str>) -> Self {
        let (mut checks, registry) = (Self::default(), host.registry());
        if let Some(folder) = caller {
            // This comes first, so that another group learns nothing about the policy.
            checks.note("caller", require_main_folder(registry.clone(), folder));
        }
        checks.note("store", store.clone().and_then(Store::verify));
        let policy = store.ok().and_then(|store| {
            checks.note("policy", store.policy().and_then(|bytes| Policy::parse(&bytes)))
        });
        let enrollment =
            policy.as_ref().and_then(|policy| checks.note("enrollment", policy.enrollment()));
        if let Some(Registry { home, main }) = checks.note("database", registry) {
            (checks.home, checks.main) = (home.clone().ok(), main.clone().ok());
            checks.note("home zone", home.and_then(|home| require_home(enrollment, home)));
            checks.note("main group", main.and_then(|main| require_owner(enrollment, &main)));
        }
        checks.contract_faults = host.contract_faults();
        Self { policy, ..checks }
    }

    fn note<T>(&mut self, name: &'static str, result: Result<T>) -> Option<T> {
        self.results.push((name, result.as_ref().map(drop).map_err(Clone::clone)));
        result.ok()
    }

    /// The authority, or the first failure.
    pub fn authority(&self) -> Result<Authority> {
        let failures = self.results.iter().filter_map(|(_, result)| result.as_ref().err());
        if let Some(failure) = failures.chain(&self.contract_faults).next() {
            return Err(failure.clone());
        }
        let policy = self.policy.clone().ok_or(Code::PolicyInvalid)?;
        let main = self.main.clone().ok_or(Code::MainGroupUnknown)?;
        Ok(Authority { enrollment: policy.enrollment()?.clone(), policy, main })
    }
}

fn require_main_folder(registry: Result<Registry>, folder: &str) -> Result<()> {
    if registry?.main?.folder == folder { Ok(()) } else { Err(Code::SourceNotMain.into()) }
}

fn require_home(enrollment: Option<&Enrollment>, home: HomeZone) -> Result<()> {
    if enrollment.is_some_and(|enrollment| enrollment.home_timezone != home) {
        return Err(Code::HomeZoneMismatch.at(format_args!("the host's is {}", home.name())));
    }
    Ok(())
}

fn require_owner(enrollment: Option<&Enrollment>, main: &MainGroup) -> Result<()> {
    if enrollment.is_some_and(|enrollment| enrollment.owner_chat != main.jid) {
        return Err(Code::OwnerMismatch.at(format_args!("the main group is {}", main.jid)));
    }
    Ok(())
}

/// Proof that the store, the policy, the host and the installed contracts agreed when read.
#[derive(Clone, Debug, PartialEq)]
pub struct Authority {
    policy: Policy,
    enrollment: Enrollment,
    main: MainGroup,
}

impl Authority {
    /// Reads and checks everything that charging rests on.
    pub fn establish(sources: &Sources<'_>) -> Result<Self> {
        AuthorityChecks::run(Ok(sources.store()), sources.host, sources.caller).authority()
    }

    /// The authority, and the complete inventory of gates bound to it.
    pub fn with_gates(sources: &Sources<'_>) -> Result<(Self, Gates)> {
        let authority = Self::establish(sources)?;
        let gates = sources.store().read_all_gates(authority.binding())?;
        Ok((authority, gates))
    }

    /// Refuses a request from any folder but the main group's.
    pub fn require_caller(host: &dyn Host, caller: Option<&str>) -> Result<()> {
        match caller {
            Some(folder) => require_main_folder(host.registry(), folder),
            None => Ok(()),
        }
    }

    /// Reads it all again, and refuses unless nothing has changed.
    pub fn fence(&self, sources: &Sources<'_>) -> Result<()> {
        if Self::establish(sources)? == *self { Ok(()) } else { Err(Code::AuthorityChanged.into()) }
    }

    /// The cars that the policy admits from the live inventory.
    pub fn fleet(&self, sources: &Sources<'_>) -> Result<Fleet> {
        Ok(self.policy.admit(&tessie_client::inventory().alone(sources.network, limits::PLANNING)?))
    }

    /// The policy.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The enrollment.
    pub fn enrollment(&self) -> &Enrollment {
        &self.enrollment
    }

    /// The owner's group.
    pub fn main(&self) -> &MainGroup {
        &self.main
    }

    /// Whether a record belongs to the enrolled epoch. The others are history.
    pub fn is_current(&self, record: &ChargeRecord) -> bool {
        *record.epoch() == self.enrollment.enrollment_id
    }

    /// The charge records of the enrolled epoch.
    pub fn current<'a>(&'a self, gates: &'a Gates) -> impl Iterator<Item = &'a ChargeRecord> {
        gates.charges.iter().map(|stored| &**stored).filter(|record| self.is_current(record))
    }

    /// What every gate must be bound to.
    pub fn binding(&self) -> Binding<'_> {
        Binding { owner_chat: &self.enrollment.owner_chat, home: self.enrollment.home_timezone }
    }
}
