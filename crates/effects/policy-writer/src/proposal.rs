//! An enrollment that has passed every check, and writing it.

use charge_diagnostics::{Plan, home_warnings, plan};
use charge_survey::{Authority, Sources};
use charge_types::{Code, Result, Vin};
use enrollment::{Enrollment, Fleet, without_bom};
use gate_store::{Gates, POLICY_FILE, ReadDisk, WriteDisk, Writer};
use stop_signals::StopSignals;
use strict_json::Document;

use crate::cars::Stakes;
use crate::epoch::is_new_epoch;
use crate::present::PolicyFile;
use crate::write::Locked;
use crate::{Overrules, PresentPolicy};

/// A policy with a new enrollment, checked and not yet written.
pub struct Proposal {
    /// The policy that it would replace.
    pub present: PresentPolicy,
    /// The enrollment.
    pub enrollment: Enrollment,
    /// Whether it starts a new epoch, which clears every stop.
    pub is_new_epoch: bool,
    /// The cars that the new epoch would leave raised.
    pub abandoned: Vec<Vin>,
    /// The admitted cars.
    pub fleet: Fleet,
    /// What an evening poll would do under it.
    pub plan: Plan,
    /// What is likely to be a mistake, though no poll would refuse it.
    pub warnings: Vec<String>,
    new_policy: PolicyFile,
    stakes: Stakes,
    overrules: Overrules,
}

impl Proposal {
    /// Checks the enrollment in `bytes`, which came from the named `file`.
    pub fn new(
        sources: &Sources<'_>,
        present: PresentPolicy,
        file: &str,
        bytes: &[u8],
        overrules: Overrules,
    ) -> Result<Self> {
        let document = Document::parse(without_bom(bytes))
            .map_err(|fault| Code::EnrollmentInvalid.at(format_args!("{file}: {fault}")))?;
        let enrollment = Enrollment::read(document.root(), file, &present.policy.owner_chats)?;
        let new_policy = present.with(Some(&enrollment));
        Writer::bytes_within_limit(&new_policy)
            .map_err(|_| Code::EnrollmentInvalid.at("the policy would pass 1 MiB"))?;

        let disk = &AsIfWritten { disk: sources.disk, policy: &new_policy };
        let sources = &Sources { disk, ..*sources };
        let (authority, gates) = Authority::with_gates(sources)?;
        let is_new_epoch = is_new_epoch(&present.policy, &enrollment, &gates)?;
        let fleet = authority.fleet(sources)?;
        if let Some(refusal) = fleet.unknown_selectors(&enrollment).into_iter().next() {
            return Err(refusal);
        }
        let stakes = stakes(sources, &present, &enrollment, &fleet, &gates)?;
        let abandoned = stakes.weigh(sources, overrules)?;
        // With one time for both, they ask for the same things.
        let now = sources.clock.now();
        let (plan, warnings) =
            (plan(sources, now)?, home_warnings(sources, now, &fleet, &enrollment));
        Ok(Self {
            present,
            enrollment,
            is_new_epoch,
            abandoned,
            fleet,
            plan,
            warnings,
            new_policy,
            stakes,
            overrules,
        })
    }

    /// Whether it is the enrollment that is in force already.
    pub fn changes_nothing(&self) -> bool {
        self.present.enrollment() == Some(&self.enrollment)
    }

    /// Waits for any running poll, checks again, and writes. It returns the name under which the old
    /// policy is kept. `sources` must not answer from memory.
    pub fn commit(
        &self,
        sources: &Sources<'_>,
        disk: &dyn WriteDisk,
        signals: &dyn StopSignals,
    ) -> Result<String> {
        let locked = Locked::wait(sources, disk, &self.present)?;
        // While the operator was reading, the host may have changed or a poll have raised a car.
        let as_if = &AsIfWritten { disk: sources.disk, policy: &self.new_policy };
        let sources = &Sources { disk: as_if, ..*sources };
        let (authority, gates) = Authority::with_gates(sources)?;
        let stakes = stakes(sources, &self.present, &self.enrollment, &self.fleet, &gates)?;
        if stakes != self.stakes {
            stakes.weigh(sources, self.overrules)?;
        }
        locked.replace(&self.new_policy, &|| authority.fence(sources), signals)
    }
}

/// Nothing is at stake while the epoch carries on.
fn stakes(
    sources: &Sources<'_>,
    present: &PresentPolicy,
    new: &Enrollment,
    fleet: &Fleet,
    gates: &Gates,
) -> Result<Stakes> {
    if !is_new_epoch(&present.policy, new, gates)? {
        return Ok(Stakes::default());
    }
    let unpinned = if new.daily_limit_percent.is_none() { fleet.named_by(new) } else { Vec::new() };
    Stakes::of_ending_epoch(sources, &present.policy, gates, &unpinned)
}

/// The store as it would be with the new policy, so that a poll's own code can judge that policy.
struct AsIfWritten<'a> {
    disk: &'a dyn ReadDisk,
    policy: &'a PolicyFile,
}

impl ReadDisk for AsIfWritten<'_> {
    fn verify(&self) -> Result<()> {
        self.disk.verify()
    }

    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        self.disk.list(visit)
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        if name == POLICY_FILE { Ok(Some(self.policy.bytes.clone())) } else { self.disk.read(name) }
    }
}
