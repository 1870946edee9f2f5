//! One car's command and its readback.

use std::time::Duration;

use charge_broker::{Broker, Dispatch};
use charge_planner::{Command, Outcome};
use charge_survey::{Preflight, PreflightFailure};
use charge_types::{Code, Ids, Limit, Result, limits};
use gate_records::{ChargeRecord, Hold};
use gate_store::Stored;

/// The pause before each look. How soon Tessie's cache shows a new limit is not documented, and
/// four looks keep a raise within 20 requests; a later poll confirms whatever takes longer.
const READBACK_PAUSES: [Duration; 4] =
    [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(8)];

/// Sends the command unless the poll, begun at `started`, is too old to see it through.
pub(crate) fn command(
    broker: &Broker<'_>,
    ids: &dyn Ids,
    order: &Command,
    record: &mut Stored<ChargeRecord>,
    preflight: Preflight<'_>,
    started: Duration,
    outcome: &mut Outcome,
) -> Result<()> {
    let clock = broker.sources.clock;
    if clock.until(started + limits::PLANNING).is_zero() {
        outcome.postpone(Code::Deferred);
        return Ok(());
    }
    let intent =
        order.intent(record, ids.fresh()?, clock.now().into()).ok_or(Code::RecordChanged)?;
    match broker.dispatch(record, &intent, preflight)? {
        Dispatch::Stopped(PreflightFailure::Unsure(code)) => outcome.postpone(code),
        Dispatch::Stopped(PreflightFailure::Overridden(shown)) => {
            outcome.commanded(record, Some(shown))
        }
        Dispatch::Sent => {
            let shown = confirm(broker, record, preflight)?;
            outcome.commanded(record, shown);
        }
    }
    Ok(())
}

/// Watches the cached state for an accepted command, and returns the last limit that it showed.
fn confirm(
    broker: &Broker<'_>,
    record: &mut Stored<ChargeRecord>,
    preflight: Preflight<'_>,
) -> Result<Option<Limit>> {
    let (clock, surveyed) = (broker.sources.clock, preflight.car.observed()?.0);
    let (deadline, mut shown) = (clock.monotonic() + limits::READBACK, None);
    for pause in READBACK_PAUSES {
        if record.held(Hold::Unconfirmed).is_none() || clock.until(deadline) <= pause {
            break;
        }
        clock.sleep(pause);
        let look = |state| Ok((surveyed.later_limit(state, clock.now())?, state.at));
        let state =
            tessie_client::state(record.vin()).alone(broker.sources.network, clock.until(deadline));
        // The receipt is on disk, so a failed look costs nothing.
        let Ok((limit, at)) = state.and_then(look) else { continue };
        shown = Some(limit);
        if let Some(settled) = record.read_back(limit, at.into()) {
            broker.writer.replace(record, settled, &|| broker.fence())?;
        }
    }
    Ok(shown)
}
