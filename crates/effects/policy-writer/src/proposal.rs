//! An enrollment that has passed every check, and writing it.

use charge_diagnostics::{Plan, home_warnings, plan};
use charge_survey::{Authority, Sources};
use charge_types::{Code, Refusal, Result, Timestamp, Vin};
use enrollment::{Enrollment, Fleet, without_bom};
use gate_store::{Lock, POLICY_FILE, ReadDisk, WriteDisk, Writer};
use stop_signals::{StopSignals, uninterrupted};
use strict_json::Document;

use crate::PresentPolicy;
use crate::epoch::{EpochChange, epoch_change, still_raised};
use crate::present::PolicyFile;

/// What to do about a car that is still raised when a new epoch would start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RaisedCars {
    /// Refuse, since the new epoch would never restore it.
    Refuse,
    /// Go on. The owner will have to set its limit back.
    Abandon,
}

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
    raised_cars: RaisedCars,
}

impl Proposal {
    /// Checks the enrollment in `bytes`, which came from the named `file`.
    pub fn new(
        sources: &Sources<'_>,
        present: PresentPolicy,
        file: &str,
        bytes: &[u8],
        raised_cars: RaisedCars,
    ) -> Result<Self> {
        let document = Document::parse(without_bom(bytes))
            .map_err(|fault| Code::EnrollmentInvalid.at(format_args!("{file}: {fault}")))?;
        let enrollment = Enrollment::read(document.root(), file, &present.policy.owner_chats)?;
        let new_policy = PolicyFile { name: POLICY_FILE.into(), bytes: present.with(&enrollment) };
        Writer::bytes_within_limit(&new_policy)
            .map_err(|_| Code::EnrollmentInvalid.at("the policy would pass 1 MiB"))?;

        let disk = &AsIfWritten { disk: sources.disk, policy: &new_policy };
        let sources = &Sources { disk, ..*sources };
        let checked = check(sources, &present, &enrollment, raised_cars)?;
        let fleet = checked.authority.fleet(sources)?;
        if let Some(refusal) = fleet.unknown_selectors(&enrollment).into_iter().next() {
            return Err(refusal);
        }
        let plan = plan(sources, sources.clock.now())?;
        let warnings = home_warnings(sources, &fleet, &enrollment);
        let Checked { is_new_epoch, abandoned, .. } = checked;
        Ok(Self {
            present,
            enrollment,
            is_new_epoch,
            abandoned,
            fleet,
            plan,
            warnings,
            new_policy,
            raised_cars,
        })
    }

    /// Whether it is the enrollment that is in force already.
    pub fn changes_nothing(&self) -> bool {
        self.present.enrollment() == Some(&self.enrollment)
    }

    /// Waits for any running poll, checks again, and writes. It returns the name under which the old
    /// policy is kept. Whatever happens, the policy is either the old one or all of the new one.
    pub fn commit(
        &self,
        sources: &Sources<'_>,
        disk: &dyn WriteDisk,
        signals: &dyn StopSignals,
    ) -> Result<String> {
        let writer = Writer::lock(sources.store(), disk, Lock::OrWait)?;
        let mut old = self.present.file.clone();
        writer.store().confirm(&old).map_err(as_policy_changed)?;
        // While the operator was reading, the host may have changed or a poll have raised a car.
        let as_if = &AsIfWritten { disk: sources.disk, policy: &self.new_policy };
        let sources = &Sources { disk: as_if, ..*sources };
        let authority =
            check(sources, &self.present, &self.enrollment, self.raised_cars)?.authority;
        let fence = &|| authority.fence(sources);
        uninterrupted(signals, || {
            let name = free_backup_name(sources.disk, sources.clock.now())?;
            writer.create(PolicyFile { name: name.clone(), bytes: old.bytes.clone() }, fence)?;
            writer.replace(&mut old, self.new_policy.clone(), fence).map_err(as_policy_changed)?;
            Ok(name)
        })
    }
}

struct Checked {
    authority: Authority,
    is_new_epoch: bool,
    abandoned: Vec<Vin>,
}

/// A poll's own checks of the host and the gates, and then the rules about epochs.
fn check(
    sources: &Sources<'_>,
    present: &PresentPolicy,
    enrollment: &Enrollment,
    raised_cars: RaisedCars,
) -> Result<Checked> {
    let (authority, gates) = Authority::with_gates(sources)?;
    let EpochChange::New { on_a_trip } =
        epoch_change(sources, &present.policy, enrollment, &gates)?
    else {
        return Ok(Checked { authority, is_new_epoch: false, abandoned: Vec::new() });
    };
    let raised = still_raised(sources, on_a_trip);
    if let (Some(record), RaisedCars::Refuse) = (raised.first(), raised_cars) {
        let (vin, daily) = (record.vin(), record.baseline());
        return Err(Code::TripUnderWay.at(format_args!("{vin}, whose daily limit is {daily}%")));
    }
    let abandoned = raised.iter().map(|record| record.vin().clone()).collect();
    Ok(Checked { authority, is_new_epoch: true, abandoned })
}

fn as_policy_changed(refusal: Refusal) -> Refusal {
    if refusal.code == Code::RecordChanged { Code::PolicyChanged.into() } else { refusal }
}

fn free_backup_name(disk: &dyn ReadDisk, now: Timestamp) -> Result<String> {
    let stem = now.format("policy-before-%Y%m%dT%H%M%SZ");
    let (mut name, mut count) = (format!("{stem}.json"), 1);
    while disk.read(&name)?.is_some() {
        count += 1;
        name = format!("{stem}-{count}.json");
    }
    Ok(name)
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
