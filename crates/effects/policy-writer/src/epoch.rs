//! Whether an enrollment may keep the present epoch, or start a new one.

use charge_diagnostics::present_epochs;
use charge_types::{Code, Result};
use enrollment::{Enrollment, Policy};
use gate_store::Gates;

/// Whether `new` starts an epoch. It refuses an earlier one, and another daily limit in this one.
pub(crate) fn is_new_epoch(old: &Policy, new: &Enrollment, gates: &Gates) -> Result<bool> {
    let mut same_id = gates.charges.iter().filter(|record| *record.epoch() == new.enrollment_id);
    if !present_epochs(old, gates).contains(&new.enrollment_id) {
        return if same_id.next().is_some() { Err(Code::EpochReused.into()) } else { Ok(true) };
    }
    let daily = new.daily_limit_percent;
    let is_changed = match old.enrollment() {
        Ok(old) => old.daily_limit_percent != daily,
        // The enrollment that is being put back is gone, but its records show its daily limit.
        Err(_) => daily.is_some() && same_id.any(|record| Some(record.baseline()) != daily),
    };
    if is_changed { Err(Code::DailyLimitChanged.into()) } else { Ok(false) }
}
