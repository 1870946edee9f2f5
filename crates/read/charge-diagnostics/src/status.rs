//! What the stored records say. No provider is asked.

use std::collections::BTreeMap;

use charge_survey::{Authority, Counts, Sources};
use charge_types::{Code, Day, HomeZone, Limit, Result, Timestamp};
use gate_records::{ChargeRecord, Hold, NoticePhase, Phase};
use poll_history::{Entry, History};

/// Where the automation stands.
pub struct StatusReport {
    /// The contract's counts.
    pub counts: Counts,
    /// The zone to show times in.
    pub home: HomeZone,
    /// The cars that have a record under the present enrollment.
    pub cars: Vec<CarStatus>,
    /// The day of the latest notice, and how far it got.
    pub latest_notice: Option<(Day, NoticePhase)>,
    /// The latest poll in the history, or why that cannot be read.
    pub last_poll: Result<Option<Entry>>,
}

/// One car's record.
pub struct CarStatus {
    /// Its latest known name.
    pub name: String,
    /// The record's phase, as stored.
    pub phase: &'static str,
    /// Its daily limit.
    pub baseline: Limit,
    /// The raised limit that it has or may have.
    pub managed: Option<Limit>,
    /// What happens next, or what the operator must do.
    pub next_step: String,
    /// How much that matters.
    pub attention: Attention,
}

/// How much attention something needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    /// All is well.
    None,
    /// It is worth knowing.
    Notable,
    /// Something is wrong.
    Needed,
}

/// Reads the records, and the latest poll.
pub fn status(sources: &Sources<'_>, history: Result<History>) -> Result<StatusReport> {
    let (authority, gates) = Authority::with_gates(sources)?;
    let (records, now): (Vec<_>, _) = (authority.current(&gates).collect(), sources.clock.now());
    let names = history.as_ref().map(|history| latest_names(history, &records, now));
    let mut names = names.unwrap_or_default();
    let car = |record: &ChargeRecord| {
        let (attention, next_step) = next_step(record);
        let name = names.remove(record.vin().as_str());
        CarStatus {
            name: name.unwrap_or_else(|| authority.policy().offline_name(record.vin()).alias),
            phase: record.phase().name(),
            baseline: record.baseline(),
            managed: record.managed(),
            next_step,
            attention,
        }
    };
    Ok(StatusReport {
        counts: Counts::of(&gates, &authority),
        home: authority.enrollment().home_timezone,
        cars: records.into_iter().map(car).collect(),
        latest_notice: gates.latest_notice(),
        last_poll: history.and_then(|history| history.find_latest(now, Some)),
    })
}

/// Goes back through the history until every car has a name.
fn latest_names(
    history: &History,
    records: &[&ChargeRecord],
    now: Timestamp,
) -> BTreeMap<String, String> {
    let mut names = BTreeMap::new();
    // A history that cannot be read is reported with the last poll.
    let _ = history.find_latest(now, |entry| {
        for (vin, name) in entry.result.names {
            names.entry(vin).or_insert(name);
        }
        records.iter().all(|record| names.contains_key(record.vin().as_str())).then_some(())
    });
    names
}

fn next_step(record: &ChargeRecord) -> (Attention, String) {
    match record.phase() {
        Phase::Idle => {
            (Attention::None, "None. Each evening's poll looks at tomorrow's drives.".into())
        }
        Phase::Active(_) => {
            let end = record.legs().last_end().instant().map(|end| record.home().local(end));
            let end = end.map(|end| end.format(" (%F %R)").to_string()).unwrap_or_default();
            let step =
                format!("A poll restores it after the last drive{end}, once the car is home.");
            (Attention::None, step)
        }
        Phase::Held(Hold::NotDispatched, _) => (
            Attention::Notable,
            "None. The command was not sent, and the next poll plans afresh.".into(),
        ),
        Phase::Held(hold, _) => {
            (Attention::Needed, format!("{}: {}", hold.code(), hold.code().message()))
        }
        Phase::OwnerOverride { .. } => (Attention::Notable, Code::OwnerOverride.message().into()),
    }
}
