//! Turning the automation off. It must work when the rest does not, so it reads neither the host
//! nor its contracts, and asks Tessie only about a car that is on a trip.

use charge_survey::Sources;
use charge_types::{Result, Vin};
use gate_store::WriteDisk;
use stop_signals::StopSignals;

use crate::cars::Stakes;
use crate::write::Locked;
use crate::{Overrules, PresentPolicy};

/// A policy with a null enrollment, checked and not yet written.
pub struct Pause {
    /// The cars that it would leave raised.
    pub abandoned: Vec<Vin>,
    present: PresentPolicy,
    stakes: Stakes,
    overrules: Overrules,
}

impl Pause {
    /// `None` when there is no enrollment to take out.
    pub fn new(
        sources: &Sources<'_>,
        present: PresentPolicy,
        overrules: Overrules,
    ) -> Result<Option<Self>> {
        if present.enrollment_text().is_none() {
            return Ok(None);
        }
        let stakes = stakes(sources, &present)?;
        Ok(Some(Self { abandoned: stakes.weigh(sources, overrules)?, present, stakes, overrules }))
    }

    /// Waits for any running poll, checks again, and writes. It returns the name under which the old
    /// policy is kept.
    pub fn commit(
        &self,
        sources: &Sources<'_>,
        disk: &dyn WriteDisk,
        signals: &dyn StopSignals,
    ) -> Result<String> {
        let locked = Locked::wait(sources, disk, &self.present)?;
        let stakes = stakes(sources, &self.present)?;
        if stakes != self.stakes {
            stakes.weigh(sources, self.overrules)?;
        }
        locked.replace(&self.present.with(None), &|| sources.store().verify(), signals)
    }
}

fn stakes(sources: &Sources<'_>, present: &PresentPolicy) -> Result<Stakes> {
    // A gate that cannot be read stops every poll already, and is no reason to stay enrolled.
    let gates = sources.store().scan(None)?.gates;
    Stakes::of_ending_epoch(sources, &present.policy, &gates, &[])
}
