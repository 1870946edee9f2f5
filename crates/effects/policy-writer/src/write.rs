//! Replacing the policy. Whatever happens, it is either the old one or all of the new one.

use charge_survey::Sources;
use charge_types::{Code, Refusal, Result, Timestamp};
use gate_store::{KEPT_POLICY_PREFIX, Lock, POLICY_FILE, ReadDisk, WriteDisk, Writer};
use stop_signals::{StopSignals, uninterrupted};

use crate::PresentPolicy;
use crate::present::PolicyFile;

/// The store's lock, held over a policy that is still what was read.
pub(crate) struct Locked<'a> {
    writer: Writer<'a>,
    sources: &'a Sources<'a>,
    present: &'a PresentPolicy,
}

impl<'a> Locked<'a> {
    /// Waits for any running poll.
    pub(crate) fn wait(
        sources: &'a Sources<'a>,
        disk: &'a dyn WriteDisk,
        present: &'a PresentPolicy,
    ) -> Result<Self> {
        let writer = Writer::lock(sources.store(), disk, Lock::OrWait)?;
        writer.store().confirm(&present.file).map_err(as_policy_changed)?;
        Ok(Self { writer, sources, present })
    }

    /// Keeps the old policy under a new name, which it returns, and puts `new` in its place.
    pub(crate) fn replace(
        &self,
        new: &PolicyFile,
        fence: &dyn Fn() -> Result<()>,
        signals: &dyn StopSignals,
    ) -> Result<String> {
        // The operator may have pressed Ctrl-C during the wait for the lock.
        if signals.is_requested() {
            return Err(Code::NotConfirmed.into());
        }
        let mut old = self.present.file.clone();
        let written = uninterrupted(signals, || {
            let name = free_backup_name(self.sources.disk, self.sources.clock.now())?;
            self.writer
                .create(PolicyFile { name: name.clone(), bytes: old.bytes.clone() }, fence)?;
            self.writer.replace(&mut old, new.clone(), fence).map_err(as_policy_changed)?;
            Ok(name)
        });
        written.map_err(|refusal: Refusal| match refusal.code {
            Code::StoreUnavailable => Code::PolicyWriteFailed.at(self.which_is_in_place(new)),
            _ => refusal,
        })
    }

    /// The last sync comes after the rename, so a failed write may still have taken effect.
    fn which_is_in_place(&self, new: &PolicyFile) -> &'static str {
        match self.sources.disk.read(POLICY_FILE) {
            Ok(Some(bytes)) if bytes == new.bytes => {
                "the new policy is in place, but a power cut could bring back the old one"
            }
            Ok(Some(bytes)) if bytes == self.present.file.bytes => {
                "the old policy is still in place"
            }
            _ => "policy.json cannot be read back, so either policy may be in place",
        }
    }
}

fn as_policy_changed(refusal: Refusal) -> Refusal {
    if refusal.code == Code::RecordChanged { Code::PolicyChanged.into() } else { refusal }
}

fn free_backup_name(disk: &dyn ReadDisk, now: Timestamp) -> Result<String> {
    let stem = format!("{KEPT_POLICY_PREFIX}{}", now.format("%Y%m%dT%H%M%SZ"));
    let (mut name, mut count) = (format!("{stem}.json"), 1);
    while disk.read(&name)?.is_some() {
        count += 1;
        name = format!("{stem}-{count}.json");
    }
    Ok(name)
}
