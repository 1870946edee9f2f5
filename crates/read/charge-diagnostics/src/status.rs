//! What the stored records say. No provider is asked.

use charge_survey::{Authority, Counts, Sources};
use charge_types::{Code, Day, HomeZone, Limit, Result};
use gate_records::{ChargeRecord, Hold, NoticePhase, Phase};
use poll_history::{Entry, History};

use crate::last_seen::{LastSeen, last_seen};

/// Where the automation stands.
pub struct StatusReport {
    /// The contract's counts.
    pub counts: Counts,
    /// The zone to show times in.
    pub home: HomeZone,
    /// The cars that have a record under the present enrollment, or that the latest polls saw.
    pub cars: Vec<CarStatus>,
    /// The day of the latest notice, and how far it got.
    pub latest_notice: Option<(Day, NoticePhase)>,
    /// The latest poll in the history, or why that cannot be read.
    pub last_poll: Result<Option<Entry>>,
}

/// One car.
pub struct CarStatus {
    /// Its latest known name.
    pub name: String,
    /// What the history last says about it.
    pub seen: LastSeen,
    /// Its record's phase, as stored.
    pub phase: Option<&'static str>,
    /// Its record's daily limit.
    pub baseline: Option<Limit>,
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
    let (policy, vins) = (authority.policy(), Vec::from_iter(records.iter().map(|it| it.vin())));
    let seen = history.as_ref().map(|history| last_seen(history, policy, &vins, now));
    let (mut seen, mut cars) = (seen.unwrap_or_default(), Vec::new());
    for record in records {
        let seen = seen.remove(record.vin().as_str()).unwrap_or_default();
        let name = seen.name.clone().unwrap_or_else(|| policy.offline_name(record.vin()).alias);
        cars.push(car(name, seen, Some(record)));
    }
    cars.extend(seen.into_values().filter_map(|seen| Some(car(seen.name.clone()?, seen, None))));
    Ok(StatusReport {
        counts: Counts::of(&gates, &authority),
        home: authority.enrollment().home_timezone,
        cars,
        latest_notice: gates.latest_notice(),
        last_poll: history.and_then(|history| history.find_latest(now, Some)),
    })
}

fn car(name: String, seen: LastSeen, record: Option<&ChargeRecord>) -> CarStatus {
    let is_stopped = record.is_some_and(ChargeRecord::is_automation_off);
    // The history may be older than the record, so only the record can tell of a command or a stop.
    let is_of_record = |code: &Code| {
        matches!(code, Code::OwnerOverride | Code::Refused | Code::Uncertain | Code::Unconfirmed)
    };
    let hold = seen.hold.filter(|code| !is_of_record(code));
    // A stop outranks a passing hold, but nobody can resume a car that is gone.
    let hold = hold.filter(|code| !is_stopped || *code == Code::VehicleNotAdmitted);
    let (attention, next_step) = match (hold, record) {
        (Some(code), _) => {
            (Attention::Needed, format!("Its latest poll held it. {code}: {}", code.message()))
        }
        (None, Some(record)) => next_step(record),
        (None, None) => (Attention::None, "None. It has no record under this enrollment.".into()),
    };
    CarStatus {
        name,
        seen,
        phase: record.map(|record| record.phase().name()),
        baseline: record.map(ChargeRecord::baseline),
        managed: record.and_then(ChargeRecord::managed),
        next_step,
        attention,
    }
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
