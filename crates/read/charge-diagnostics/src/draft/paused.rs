//! The choices that a pause took out of the policy, which are still in the policy that it replaced.

use charge_survey::Sources;
use charge_types::{Code, Result};
use chrono::NaiveDateTime;
use enrollment::{Enrollment, Policy};
use gate_store::KEPT_POLICY_PREFIX;

/// While nothing is enrolled: the latest kept policy that has a valid enrollment, by name.
pub(crate) fn paused_enrollment(
    sources: &Sources<'_>,
    policy: &Policy,
) -> Result<Option<(String, Enrollment)>> {
    if !policy.enrollment().is_err_and(|refusal| refusal.code == Code::Unenrolled) {
        return Ok(None);
    }
    let (now, mut kept) = (sources.clock.now().naive_utc(), Vec::new());
    sources.disk.list(&mut |name| {
        // One that is dated by a clock that ran ahead must not pass for the latest for years.
        kept.extend(kept_at(name).map(|(at, count)| (at <= now, at, count, name.to_owned())));
        Ok(())
    })?;
    kept.sort();
    // These files give no authority, so one that cannot be read is only passed over.
    Ok(kept.into_iter().rev().find_map(|(.., name)| {
        let policy = Policy::parse(&sources.disk.read(&name).ok()??).ok()?;
        Some((name, policy.enrollment().ok()?.clone()))
    }))
}

/// The time and the counter in a kept policy's name.
fn kept_at(name: &str) -> Option<(NaiveDateTime, u32)> {
    let stem = name.strip_prefix(KEPT_POLICY_PREFIX)?.strip_suffix(".json")?;
    let (time, count) = stem.split_once('-').unwrap_or((stem, "1"));
    Some((NaiveDateTime::parse_from_str(time, "%Y%m%dT%H%M%SZ").ok()?, count.parse().ok()?))
}
