//! The present enrollment, with some journeys given to a car or taken back.

use std::collections::BTreeSet;

use charge_survey::{Authority, Sources, list_window};
use charge_types::{Code, Entry, Result, limits};
use chrono::TimeDelta;
use enrollment::Enrollment;

/// As far ahead as the drive engine writes a meeting's blocks.
const HORIZON: TimeDelta = TimeDelta::days(14);
/// How many removable entries a refusal names.
const EXAMPLES: usize = 5;

/// One change to `event_vehicles`.
#[derive(Clone, Copy, Debug)]
pub struct Assignment<'a> {
    /// A journey's `dengine_leg`, or one block's id.
    pub id: &'a str,
    /// The car's alias or VIN, or `None` to take the assignment back.
    pub vehicle: Option<&'a str>,
}

/// The changed enrollment, in the same epoch, and a warning for each id that may be mistyped.
pub fn assign(
    sources: &Sources<'_>,
    assignments: &[Assignment<'_>],
) -> Result<(Enrollment, Vec<String>)> {
    let authority = Authority::establish(sources)?;
    let (fleet, ahead) = (authority.fleet(sources)?, ids_ahead(sources));
    let (mut enrollment, mut warnings) = (authority.enrollment().clone(), Vec::new());
    for Assignment { id, vehicle } in assignments {
        let Some(selector) = vehicle else {
            if enrollment.event_vehicles.remove(*id).is_none() {
                warnings.push(format!("\"{id}\" is not assigned to any car."));
            }
            continue;
        };
        // A VIN goes on naming a car when its owner renames it.
        enrollment
            .event_vehicles
            .insert((*id).to_owned(), fleet.require(selector)?.vin.to_string());
        match &ahead {
            Ok(ids) if ids.contains(*id) => {}
            Ok(_) => warnings.push(format!(
                "No drive within 14 days has the ID \"{id}\". `charge-status plan` prints each trip's."
            )),
            Err(code) => warnings.push(format!(
                "The calendar could not be read ({code}), so the ID \"{id}\" was not checked."
            )),
        }
    }
    if enrollment.event_vehicles.len() > Enrollment::MOST_EVENTS {
        let Ok(ahead) = ahead else { return Err(Code::AssignmentsFull.into()) };
        let assigned = authority.enrollment().event_vehicles.keys();
        let unused: Vec<_> = assigned.filter(|id| !ahead.contains(*id)).collect();
        let (count, first) = (unused.len(), &unused[..unused.len().min(EXAMPLES)]);
        return Err(Code::AssignmentsFull
            .at(format_args!("{count} have no drive within 14 days, such as {first:?}")));
    }
    Ok((enrollment, warnings))
}

/// Every id by which a drive within the horizon can be assigned.
fn ids_ahead(sources: &Sources<'_>) -> Result<BTreeSet<String>, Code> {
    let Sources { network, clock, .. } = *sources;
    let (now, deadline) = (clock.now(), clock.monotonic() + limits::PLANNING);
    let first_page =
        calendar_client::list(now, now + HORIZON, None).alone(network, limits::PLANNING);
    let entries = list_window(first_page, (now, now + HORIZON), network, clock, deadline)?;
    let ids = |entry| match entry {
        Entry::Drive(block) => Some([block.id.to_string(), block.journey]),
        Entry::Broken { .. } => None,
    };
    Ok(entries.into_iter().filter_map(ids).flatten().collect())
}
