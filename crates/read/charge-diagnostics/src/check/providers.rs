//! Each provider's reads, and what the enrollment needs from their answers.

use charge_planner::{DaysAhead, HomeTime};
use charge_survey::{CarReads, CarReplies, Sources, list_window};
use charge_types::{Clock, Code, Entry, EventId, Place, Timestamp, limits};
use chrono::TimeDelta;
use enrollment::{Enrollment, Fleet, Policy};
use gateway::{Batch, Reads, Tunnel};

use super::charge_rate;
use super::findings::{CheckReport, Status};

/// Any answer about these shows that the route is open, even "not found".
const PROBE_PLACE: &str = "Greenwich, London";
const PROBE_EVENT: &str = "chargestatuscheck";

/// `network` leads through `tunnel`, which knows why the gateway cannot be reached.
pub(super) fn check(
    network: &dyn Reads,
    tunnel: &Tunnel,
    clock: &dyn Clock,
    now: Timestamp,
    policy: Option<&Policy>,
    report: &mut CheckReport,
) {
    let enrollment = policy.and_then(|policy| policy.enrollment().ok());
    // With the poll's own window, the trial plan can use this listing.
    let window = match enrollment {
        Some(enrollment) => HomeTime::new(now, enrollment).window(DaysAhead::TOMORROW),
        None => (now, now + TimeDelta::days(2)),
    };
    let mut batch = Batch::default();
    let inventory = batch.ask(tessie_client::inventory());
    let first_page = batch.ask(calendar_client::list(window.0, window.1, None));
    let road = Place::parse(PROBE_PLACE)
        .and_then(|place| maps_client::road(&place, &place))
        .map(|read| batch.ask(read));
    let answers = batch.run(network, limits::PLANNING);
    let (inventory, first_page) = (answers.take(inventory), answers.take(first_page));

    let unreachable = Some(&Code::GatewayUnreachable);
    let is_down =
        inventory.as_ref().err() == unreachable && first_page.as_ref().err() == unreachable;
    let why = || {
        let code = Code::GatewayUnreachable;
        tunnel.why_unreachable().map_or(code.into(), |cause| code.at(cause))
    };
    report.note("gateway", if is_down { Err(why()) } else { Ok(()) });
    if is_down {
        return report.skip("providers", "the gateway");
    }
    let deadline = clock.monotonic() + limits::PLANNING;
    let entries =
        report.note("Calendar list", list_window(first_page, window, network, clock, deadline));
    // The gateway grants this read separately, and without it nothing is ever restored.
    let listed = entries.iter().flatten().find_map(|entry| match entry {
        Entry::Drive(block) => Some(block.id.clone()),
        Entry::Broken { .. } => None,
    });
    if let Some(id) = listed.or_else(|| EventId::parse(PROBE_EVENT)) {
        report
            .note("Calendar event", calendar_client::reread(&id).alone(network, limits::PLANNING));
    }
    if let Some(road) = road {
        report.note("Maps", answers.take(road));
    }
    let (Some(inventory), Some(policy)) = (report.note("Tessie fleet", inventory), policy) else {
        return report.skip("selectors, measurements and home label", "the policy and the fleet");
    };
    let fleet = policy.admit(&inventory);
    if let Some(enrollment) = enrollment {
        let mut faults = fleet.unknown_selectors(enrollment);
        if enrollment.selectors().next().is_none() {
            faults.push(
                Code::VehicleNotAdmitted.at("the enrollment names no car; set default_vehicle"),
            );
        }
        report.note_all("selectors", faults);
    }
    check_cars(network, clock, now, &fleet, enrollment, report);
    if let Some(enrollment) = enrollment {
        report.note_as_warning("charge rate", charge_rate::check(network, now, &fleet, enrollment));
    }
}

/// A warning for each enrolled car that Tessie has not shown at any of the enrolled home places.
pub fn home_warnings(
    sources: &Sources<'_>,
    now: Timestamp,
    fleet: &Fleet,
    enrollment: &Enrollment,
) -> Vec<String> {
    let (Sources { network, clock, .. }, mut report) = (*sources, CheckReport::default());
    check_cars(network, clock, now, fleet, Some(enrollment), &mut report);
    let unseen = report.checks.into_iter().filter(|it| it.code == Some(Code::HomeLabelUnseen));
    unseen.filter_map(|it| Some(format!("{}. {}", it.check, it.message?))).collect()
}

fn check_cars(
    network: &dyn Reads,
    clock: &dyn Clock,
    now: Timestamp,
    fleet: &Fleet,
    enrollment: Option<&Enrollment>,
    report: &mut CheckReport,
) {
    let cars = match enrollment {
        Some(enrollment) => fleet.named_by(enrollment),
        None => fleet.cars().iter().collect(),
    };
    let (mut batch, mut asked) = (Batch::default(), Vec::new());
    for car in cars {
        let mut reads = CarReads::ask(&mut batch, &car.vin);
        reads.locate(&mut batch);
        reads.measure(&mut batch, now);
        asked.push((&car.alias, reads));
    }
    let answers = batch.run(network, limits::PLANNING);
    for (alias, reads) in asked {
        let replies = reads.take(&answers, clock.now());
        let limit = replies.observation.clone().and_then(|observation| observation.limit());
        report.note(&format!("{alias}: state"), limit);
        if let Some(measurements) = &replies.measurements {
            report.note(
                &format!("{alias}: measurements"),
                measurements.as_ref().map_err(|code| *code),
            );
        }
        check_home_label(&format!("{alias}: home label"), replies, enrollment, report);
    }
}

fn check_home_label(
    check: &str,
    replies: CarReplies,
    enrollment: Option<&Enrollment>,
    report: &mut CheckReport,
) {
    let here = match replies.observation.map(|observation| observation.location) {
        Ok(Some(Ok(location))) => location.label,
        Ok(Some(Err(code))) => return report.report(check, Status::Fault, &code.into()),
        Ok(None) | Err(_) => return report.skip(check, "the car's state"),
    };
    let Some(enrollment) = enrollment else { return report.skip(check, "the enrollment") };
    let seen: Vec<_> = here.iter().chain(replies.saved_places.keys()).collect();
    if seen.iter().any(|label| enrollment.home_saved_locations.contains(label)) {
        return report.push(check, Status::Ok, None, None);
    }
    // With no label at all, the car may only be away. With other labels, ours is likely misspelt.
    let status = if seen.is_empty() { Status::Warning } else { Status::Fault };
    report.report(check, status, &Code::HomeLabelUnseen.into());
}
