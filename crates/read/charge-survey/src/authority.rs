//! The right to act, and the fence that checks it again.

use charge_types::{Code, HomeZone, Result, limits};
use enrollment::{Enrollment, Fleet, Policy};
use gate_records::ChargeRecord;
use gate_store::{Binding, Gates};
use nanoclaw_host::MainGroup;

use crate::Sources;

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
        // First, so that another group learns nothing about the policy.
        Self::require_caller(sources)?;
        let policy = Policy::parse(&sources.store().policy()?)?;
        let enrollment = policy.enrollment()?.clone();
        let registry = sources.host.registry()?;
        Self::require_home(&enrollment, registry.home?)?;
        let main = registry.main?;
        Self::require_owner(&enrollment, &main)?;
        sources
            .host
            .contract_faults()
            .into_iter()
            .next()
            .map_or(Ok(Self { policy, enrollment, main }), Err)
    }

    /// The authority, and the complete inventory of gates bound to it.
    pub fn with_gates(sources: &Sources<'_>) -> Result<(Self, Gates)> {
        let authority = Self::establish(sources)?;
        let gates = sources.store().inventory(authority.binding())?;
        Ok((authority, gates))
    }

    /// Refuses a request from any folder but the main group's.
    pub fn require_caller(sources: &Sources<'_>) -> Result<()> {
        match sources.caller {
            Some(folder) if sources.host.registry()?.main?.folder != folder => {
                Err(Code::SourceNotMain.into())
            }
            _ => Ok(()),
        }
    }

    /// Refuses unless the enrollment names the host's home zone.
    pub fn require_home(enrollment: &Enrollment, home: HomeZone) -> Result<()> {
        let mismatch = || Code::HomeZoneMismatch.at(format_args!("the host's is {}", home.name()));
        if enrollment.home_timezone == home { Ok(()) } else { Err(mismatch()) }
    }

    /// Refuses unless the enrollment names the host's main group.
    pub fn require_owner(enrollment: &Enrollment, main: &MainGroup) -> Result<()> {
        let mismatch = || Code::OwnerMismatch.at(format_args!("the main group is {}", main.jid));
        if enrollment.owner_chat == main.jid { Ok(()) } else { Err(mismatch()) }
    }

    /// Reads it all again, and refuses unless nothing has changed.
    pub fn fence(&self, sources: &Sources<'_>) -> Result<()> {
        if Self::establish(sources)? == *self { Ok(()) } else { Err(Code::AuthorityChanged.into()) }
    }

    /// The cars that the policy admits from the live inventory.
    pub fn fleet(&self, sources: &Sources<'_>) -> Result<Fleet> {
        self.policy.admit(&tessie_client::inventory().alone(sources.network, limits::PLANNING)?)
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

    /// The charge records of the enrolled epoch. The others are history.
    pub fn current<'a>(&'a self, gates: &'a Gates) -> impl Iterator<Item = &'a ChargeRecord> {
        gates
            .charges
            .iter()
            .map(|stored| &**stored)
            .filter(|record| *record.epoch() == self.enrollment.enrollment_id)
    }

    /// What every gate must be bound to.
    pub fn binding(&self) -> Binding<'_> {
        Binding { owner_chat: &self.enrollment.owner_chat, home: self.enrollment.home_timezone }
    }
}
