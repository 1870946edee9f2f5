//! One car's command, and the *readback*: looking for the new limit in its cached state.

use std::time::Duration;

use charge_broker::{Broker, Dispatch};
use charge_planner::{Command, Outcome};
use charge_survey::{Preflight, PreflightFailure};
use charge_types::{CarState, Charging, Code, Ids, Result, limits};
use gate_records::{ChargeRecord, Hold, Phase};
use gate_store::Stored;
use stop_signals::uninterrupted;

/// The pause before each look. How soon Tessie's cache shows a new limit is not documented, and
/// four looks keep a raise within 20 requests; a later poll confirms whatever takes longer.
const READBACK_PAUSES: [Duration; 4] =
    [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(8)];

/// Sends the command, and says what came of it.
pub(crate) fn command(
    broker: &Broker<'_>,
    ids: &dyn Ids,
    order: &Command,
    record: &mut Stored<ChargeRecord>,
    preflight: Preflight<'_>,
) -> Result<Outcome> {
    let request_id = ids.fresh()?;
    let now = broker.sources.clock.now().into();
    let intent = order.intent(record, request_id, now).ok_or(Code::RecordChanged)?;
    Ok(match broker.dispatch(record, &intent, preflight)? {
        Dispatch::NotSent(PreflightFailure::Unsure(code)) => Outcome::Postponed(code),
        Dispatch::NotSent(PreflightFailure::Overridden(state)) => {
            Outcome::Preempted { record: (**record).clone(), state: *state }
        }
        Dispatch::Sent => {
            let readback = read_back(broker, record, &intent, preflight)?;
            Outcome::Commanded { record: (**record).clone(), readback }
        }
    })
}

/// Watches the cached state for an accepted command, and returns the last usable state.
fn read_back(
    broker: &Broker<'_>,
    record: &mut Stored<ChargeRecord>,
    intent: &ChargeRecord,
    preflight: Preflight<'_>,
) -> Result<Option<CarState>> {
    let (clock, network) = (broker.sources.clock, broker.sources.network);
    let surveyed = preflight.car.facts.fresh_observation()?;
    let (deadline, mut latest) = (clock.monotonic() + limits::READBACK, None);
    for pause in READBACK_PAUSES {
        let is_unconfirmed = record.held(Hold::Unconfirmed).is_some();
        // Late in the evening the notice can go out with this poll, if the car is seen to resume.
        let may_yet_resume = preflight.time.is_late()
            && matches!(record.phase(), Phase::Active(_))
            && latest.is_some_and(|state: CarState| state.charging == Charging::Complete);
        let must_end = clock.until(deadline) <= pause || broker.signals.is_requested();
        if !(is_unconfirmed || may_yet_resume) || must_end {
            break;
        }
        clock.sleep(pause);
        // The receipt is on disk, so a failed look costs nothing.
        let read = tessie_client::state(record.vin());
        let Ok(state) = read.alone(network, clock.until(deadline)) else { continue };
        let Ok(limit) = surveyed.later_limit(state, clock.now()) else { continue };
        let is_newer = latest.replace(state).is_some_and(|earlier: CarState| earlier.at < state.at);
        // Once the command is confirmed, a later look can still show a limit that is the owner's.
        let is_owners = intent.is_overridden_by(limit, state.at.into())
            || (is_newer && record.settled_limit().is_some_and(|settled| settled != limit));
        let changed = if is_owners {
            Some(record.overridden())
        } else {
            record.read_back(limit, state.at.into())
        };
        if let Some(changed) = changed {
            replace(broker, record, changed)?;
        }
    }
    Ok(latest)
}

/// Replaces a record behind the fence, and leaves no temporary file if asked to stop meanwhile.
pub(crate) fn replace(
    broker: &Broker<'_>,
    stored: &mut Stored<ChargeRecord>,
    record: ChargeRecord,
) -> Result<()> {
    uninterrupted(broker.signals, || broker.writer.replace(stored, record, &|| broker.fence()))
}
