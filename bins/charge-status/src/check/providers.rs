//! Each provider's reads, and what the enrollment needs from their answers.

use std::collections::BTreeSet;

use charge_survey::{list_window, look};
use charge_types::{Clock, Code, Entry, EventId, Location, Place, limits};
use chrono::TimeDelta;
use enrollment::{Enrollment, Fleet, Policy, Vehicle};
use gateway::{Batch, Reads};

use super::findings::{Findings, Status};
use crate::places::PlaceTickets;

/// Any answer about these shows that the route is open, even "not found".
const PROBE_PLACE: &str = "Greenwich, London";
const PROBE_EVENT: &str = "chargestatuscheck";

pub(super) fn check(
    network: &dyn Reads,
    clock: &dyn Clock,
    policy: Option<&Policy>,
    findings: &mut Findings,
) {
    let (mut batch, window) = (Batch::default(), (clock.now(), clock.now() + TimeDelta::days(2)));
    let inventory = batch.ask(tessie_client::inventory());
    let first_page = batch.ask(calendar_client::list(window.0, window.1, None));
    let road = Place::parse(PROBE_PLACE)
        .and_then(|place| maps_client::road(&place, &place))
        .map(|read| batch.ask(read));
    let answers = batch.run(network, limits::PLANNING);
    let (inventory, first_page, road) =
        (answers.take(inventory), answers.take(first_page), road.map(|road| answers.take(road)));

    let failures = [inventory.as_ref().err(), first_page.as_ref().err()];
    let is_down = failures.iter().all(|failure| *failure == Some(&Code::GatewayUnreachable));
    if findings
        .note("gateway", if is_down { Err(Code::GatewayUnreachable) } else { Ok(()) })
        .is_none()
    {
        return findings.skip("providers", "the gateway");
    }
    let entries = findings.note(
        "Calendar list",
        list_window(first_page, window, network, clock, clock.monotonic() + limits::PLANNING),
    );
    // The gateway grants this read separately, and without it nothing is ever restored.
    let listed = entries.iter().flatten().find_map(|entry| {
        if let Entry::Drive(block) = entry { Some(block.id.clone()) } else { None }
    });
    let event = listed
        .or_else(|| EventId::parse(PROBE_EVENT))
        .map(|id| calendar_client::reread(&id).alone(network, limits::PLANNING));
    findings.note("Calendar event", event.transpose());
    findings.note("Maps", road.transpose());
    let inventory = findings.note("Tessie fleet", inventory);
    match inventory.zip(policy).and_then(|(inventory, policy)| {
        Some((findings.note("admission", policy.admit(&inventory))?, policy))
    }) {
        Some((fleet, policy)) => cars(network, clock, &fleet, policy.enrollment().ok(), findings),
        None => findings.skip("selectors, measurements and home label", "the policy and the fleet"),
    }
}

fn cars(
    network: &dyn Reads,
    clock: &dyn Clock,
    fleet: &Fleet,
    enrollment: Option<&Enrollment>,
    findings: &mut Findings,
) {
    let selectors: BTreeSet<_> =
        enrollment.iter().flat_map(|enrollment| enrollment.selectors()).collect();
    if enrollment.is_some() {
        let unknown = |(field, selector): &(&str, &str)| {
            let admitted = fleet.require(selector).err()?.detail?;
            Some(Code::VehicleNotAdmitted.at(format_args!(
                "policy.json: charge_automation.{field} names \"{selector}\"; {admitted}"
            )))
        };
        let nobody = selectors.is_empty().then(|| {
            Code::VehicleNotAdmitted.at("the enrollment names no car; set default_vehicle")
        });
        findings.note_all("selectors", selectors.iter().filter_map(unknown).chain(nobody));
    }
    let is_named = |car: &&Vehicle| {
        enrollment.is_none()
            || selectors.iter().any(|(_, selector)| fleet.select(selector) == Some(car))
    };
    let mut batch = Batch::default();
    let ask = |car: &Vehicle| {
        let mut asked = look(&mut batch, &car.vin);
        asked.measure(&mut batch, clock.now());
        (car.alias.clone(), asked, PlaceTickets::ask(&mut batch, &car.vin, clock.now()))
    };
    let tickets: Vec<_> = fleet.cars().iter().filter(is_named).map(ask).collect();
    let answers = batch.run(network, limits::PLANNING);
    for (alias, asked, places) in tickets {
        let (observation, measurements) = asked.take(&answers, clock.now());
        findings.note(
            &format!("{alias}: state"),
            observation.and_then(|observation| observation.limit()),
        );
        findings.note(&format!("{alias}: measurements"), measurements);
        let (check, (location, visits)) = (format!("{alias}: home label"), places.take(&answers));
        match (location, enrollment) {
            (Ok(Location { label, .. }), Some(enrollment)) => {
                let seen: Vec<_> = label.iter().chain(visits.keys()).collect();
                match seen.iter().any(|label| enrollment.home_saved_locations.contains(label)) {
                    false if seen.is_empty() => {
                        findings.report(&check, Status::Warning, &Code::HomeLabelUnseen.into())
                    }
                    is_seen => {
                        findings.note_all(&check, (!is_seen).then(|| Code::HomeLabelUnseen.into()))
                    }
                }
            }
            (Ok(_), None) => findings.skip(&check, "the enrollment"),
            (Err(code), _) => findings.report(&check, Status::Fault, &code.into()),
        }
    }
}
