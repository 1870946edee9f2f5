//! The figures to alert on. They have no labels, so no outside text reaches them.

use charge_survey::{Authority, Counts, Sources};
use charge_types::{EpochMs, Refusal, Result, Timestamp};
use gate_records::{ChargeRecord, NoticePhase, Phase};
use poll_history::History;

/// One Prometheus gauge.
pub struct Gauge {
    /// Its name, after `nanoclaw_charge_`.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// Its value.
    pub value: i64,
}

/// Every gauge that could be read.
pub struct Metrics {
    /// The gauges.
    pub gauges: Vec<Gauge>,
    /// Why those from the store are missing.
    pub refusal: Option<Refusal>,
}

fn gauge(name: &'static str, help: &'static str, value: impl Into<i64>) -> Gauge {
    Gauge { name, help, value: value.into() }
}

/// Reads the store and the history. A failure of either shows in the gauges too.
pub fn metrics(sources: Result<Sources<'_>>, history: Result<History>, now: Timestamp) -> Metrics {
    let stored = sources.and_then(|sources| from_store(&sources, now));
    let up = "Whether the authority and every gate could be read.";
    let (mut gauges, refusal) =
        (vec![gauge("up", up, stored.is_ok())], stored.as_ref().err().cloned());
    gauges.extend(stored.into_iter().flatten());

    // A history that cannot be read counts as no poll, which raises the same alert as a dead timer.
    let last = history.and_then(|history| history.find_latest(now, Some)).ok().flatten();
    gauges.extend([
        gauge(
            "last_poll_timestamp_seconds",
            "When the latest poll ran, or 0 if none has.",
            last.as_ref().map_or(0, |poll| poll.last_at.timestamp()),
        ),
        gauge(
            "last_poll_ok",
            "Whether the latest poll ended without a refusal or a hold.",
            last.is_some_and(|poll| poll.result.is_ok()),
        ),
    ]);
    Metrics { gauges, refusal }
}

fn from_store(sources: &Sources<'_>, now: Timestamp) -> Result<Vec<Gauge>> {
    let (authority, gates) = Authority::with_gates(sources)?;
    let counts = Counts::of(&gates, &authority);
    let held = authority.current(&gates).filter(|record| matches!(record.phase(), Phase::Held(..)));
    let age = |at: EpochMs| ((EpochMs::from(now).get() - at.get()) / 1000.0) as i64;
    let ages = held.filter_map(ChargeRecord::pending).map(|attempt| age(attempt.attempted_at));
    let is_unrestored =
        |record: &&ChargeRecord| matches!(record.phase(), Phase::Active(_) | Phase::Held(..));
    let overdue =
        authority.current(&gates).filter(is_unrestored).map(|it| age(it.legs().last_end()));
    Ok(vec![
        gauge("states", "Charge records of the current enrollment.", counts.states as i64),
        gauge("active", "Cars whose limit is raised.", counts.active as i64),
        gauge("held", "Cars with a command whose effect is not confirmed.", counts.held as i64),
        gauge("owner_overrides", "Cars whose owner has taken over.", counts.owner_overrides as i64),
        gauge(
            "oldest_hold_age_seconds",
            "Time since the oldest held command, or 0 when none is held.",
            ages.fold(0, i64::max),
        ),
        gauge(
            "limit_overdue_seconds",
            "The longest that a raised or held car has outlasted its last drive, or 0.",
            overdue.fold(0, i64::max),
        ),
        gauge(
            "notice_uncertain",
            "Whether the latest notice may not have reached the owner.",
            gates.latest_notice().is_some_and(|(_, phase)| phase != NoticePhase::Submitted),
        ),
    ])
}
