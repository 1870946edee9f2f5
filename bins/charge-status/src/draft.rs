//! An enrollment for the operator to review. Printing it grants nothing.

use std::collections::{BTreeMap, BTreeSet};

use charge_cli::{Live, Output, say, warn};
use charge_planner::admit_baseline;
use charge_survey::{Sources, look};
use charge_types::text::{is_plain, printable};
use charge_types::{Ids, Limit, Result, Vin, limits};
use enrollment::{Enrollment, Fleet, Policy, Vehicle};
use gate_store::{Binding, Gates};
use gateway::Batch;
use serde::Serialize;
use serde_json::{Value, json};

use crate::places::{PlaceTickets, Visits};
use crate::terminal::with_progress;

const EVENING_HOUR: u32 = 19;
/// For cold and for speed. Together they exceed what covered 95% of days in docs/energy.md.
const ALLOWANCE: f64 = 0.1;
const RESERVE_PERCENT: f64 = 10.0;

#[derive(Serialize)]
struct Draft {
    enrollment: Value,
    vehicles: Vec<Car>,
    saved_locations: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Car {
    vehicle: String,
    vin: Vin,
    limit: Option<Limit>,
    /// The baseline to return to, while the car is above it.
    still_raised_from: Option<Limit>,
    #[serde(skip)]
    unrestored: Vec<Limit>,
}

pub(crate) fn run(live: &Live, output: Output) -> Result<()> {
    let draft = with_progress("Reading the fleet", || draft(&live.sources(), &live.system))?;
    output.answer(&draft, |draft| {
        // Only the enrollment goes to stdout, so that it can be saved as it is.
        say(format_args!("{:#}", draft.enrollment));
        for car in &draft.vehicles {
            let limit = car.limit.map_or("unknown".to_owned(), |limit| format!("{limit}%"));
            warn(printable(&format!("{} is {}, limit {limit}.", car.vin, car.vehicle)));
        }
        warn(printable(&format!("Saved places seen: {:?}.", draft.saved_locations)));
        draft.warnings.iter().for_each(|warning| warn(format_args!("Warning: {}", printable(warning))));
        warn("Nothing was written. Review this with the owner, then save it as charge_automation in a version 3 policy.json.");
    });
    Ok(())
}

fn draft(sources: &Sources<'_>, ids: &dyn Ids) -> Result<Draft> {
    let policy = Policy::parse(&sources.store().policy()?)?;
    let registry = sources.host.registry()?;
    let (home, main, old) = (registry.home?, registry.main?, policy.enrollment().ok());
    let scan = sources.store().scan(Some(Binding { owner_chat: &main.jid, home }))?;
    let fleet =
        policy.admit(&tessie_client::inventory().alone(sources.network, limits::PLANNING)?)?;
    let mut warnings: Vec<_> =
        scan.faults.iter().take(5).map(|fault| format!("{}: {fault:#}", fault.code)).collect();
    if !policy.owner_chats.contains(&main.jid) {
        warnings.push(format!(
            "The main group, {}, must be added to the policy's owner_chats.",
            main.jid
        ));
    }
    let (vehicles, visits) = survey(sources, &fleet, &scan.gates, old, &mut warnings);

    // A working enrollment's choices carry over, so that a new epoch loses none of them.
    let only_car = if let [car] = fleet.cars() { Some(car.vin.to_string()) } else { None };
    let default = old.map_or_else(
        || policy.default_vehicle.clone().or(only_car),
        |old| old.default_vehicle.clone(),
    );
    let mut by_vin = |selector: &String| {
        let vin = fleet.select(selector).map(|car| car.vin.to_string());
        warnings.extend(
            vin.is_none()
                .then(|| format!("\"{selector}\" is not an admitted car; replace it with a VIN.")),
        );
        vin.unwrap_or_else(|| selector.clone())
    };
    let mut mapping = |pick: fn(&Enrollment) -> &BTreeMap<String, String>| -> BTreeMap<_, _> {
        old.into_iter()
            .flat_map(pick)
            .map(|(key, selector)| (key.clone(), by_vin(selector)))
            .collect()
    };
    let (events, people) =
        (mapping(|old| &old.event_vehicles), mapping(|old| &old.person_vehicles));
    let default = default.as_ref().map(by_vin);
    if default.is_none() {
        warnings.push("default_vehicle is null, so only mapped drives count. Set it to the VIN of the car that drives the rest.".into());
    }
    let labels = old.map_or_else(
        || Vec::from_iter(likeliest_home(&visits)),
        |old| old.home_saved_locations.clone(),
    );
    if labels.is_empty() {
        warnings.push("No saved place was seen. Save the home in Tessie, and put its label in home_saved_locations.".into());
    }
    let daily = shared_daily_limit(&vehicles);
    for car in &vehicles {
        if let Some(Err(code)) =
            car.limit.map(|limit| admit_baseline(limit, daily, &car.unrestored))
        {
            warnings.push(format!(
                "As it stands, {} would hold under this enrollment ({code}). {}",
                car.vehicle,
                code.message()
            ));
        }
    }
    let enrollment = json!({
        "schema_version": 2,
        "enrollment_id": ids.fresh()?,
        "home_timezone": home,
        "owner_chat": main.jid,
        "default_vehicle": default,
        "daily_limit_percent": daily,
        "home_saved_locations": labels,
        "event_vehicles": events,
        "person_vehicles": people,
        "evening_hour": old.map_or(EVENING_HOUR, |old| old.evening_hour),
        "cold_buffer_fraction": strict_json::number(old.map_or(ALLOWANCE, |old| old.cold_buffer_fraction)),
        "highway_buffer_fraction": strict_json::number(old.map_or(ALLOWANCE, |old| old.highway_buffer_fraction)),
        "reserve_percent": strict_json::number(old.map_or(RESERVE_PERCENT, |old| old.reserve_percent)),
        "charge_rate_kw": old.and_then(|old| old.charge_rate_kw).map(strict_json::number),
    });
    Ok(Draft { enrollment, vehicles, saved_locations: visits.into_keys().collect(), warnings })
}

fn survey(
    sources: &Sources<'_>,
    fleet: &Fleet,
    gates: &Gates,
    old: Option<&Enrollment>,
    warnings: &mut Vec<String>,
) -> (Vec<Car>, Visits) {
    let (mut batch, now) = (Batch::default(), sources.clock.now());
    let tickets: Vec<_> = fleet
        .cars()
        .iter()
        .map(|car| (car, look(&mut batch, &car.vin), PlaceTickets::ask(&mut batch, &car.vin, now)))
        .collect();
    let (answers, mut cars, mut visits) =
        (batch.run(sources.network, limits::PLANNING), Vec::new(), Visits::new());
    for (Vehicle { vin, alias }, asked, places) in tickets {
        let limit =
            asked.take(&answers, sources.clock.now()).0.and_then(|observation| observation.limit());
        if let Err(code) = limit {
            warnings.push(format!("{alias} has no usable limit ({code}). {}", code.message()));
        }
        let records = || gates.charges.iter().filter(|record| record.vin() == vin);
        let unrestored: Vec<_> =
            records().filter_map(|record| record.unrestored_baseline()).collect();
        // The enrolled epoch knows the daily limit best, even if it was the owner who raised it for a trip.
        let enrolled =
            records().find(|record| old.is_some_and(|old| old.enrollment_id == *record.epoch()));
        let baseline =
            enrolled.map(|record| record.baseline()).or(unrestored.iter().min().copied());
        let still_raised_from =
            baseline.filter(|baseline| limit.is_ok_and(|limit| limit > *baseline));
        warnings.extend(still_raised_from.map(|baseline| {
            format!("{alias} is still raised above its daily {baseline}%. Set it back before enrolling, or enroll its present limit as daily_limit_percent.")
        }));
        cars.push(Car {
            vehicle: alias.clone(),
            vin: vin.clone(),
            limit: limit.ok(),
            still_raised_from,
            unrestored,
        });
        let (location, ends) = places.take(&answers);
        let here = location.ok().and_then(|location| location.label).map(|label| (label, 1));
        for (label, count) in ends.into_iter().chain(here) {
            *visits.entry(label).or_default() += count;
        }
    }
    (cars, visits)
}

/// The one daily limit of all the cars, if they have one. It is never a raised limit.
fn shared_daily_limit(cars: &[Car]) -> Option<Limit> {
    let limits: BTreeSet<_> =
        cars.iter().map(|car| (car.limit, car.still_raised_from.or(car.limit))).collect();
    limits.first().filter(|_| limits.len() == 1)?.1
}

/// A place called home, else the most visited one.
fn likeliest_home(visits: &Visits) -> Option<String> {
    let is_called_home = |label: &str| matches!(&*label.to_lowercase(), "home" | "дом");
    let usable = visits.iter().filter(|(label, _)| is_plain(label, 200));
    usable
        .max_by_key(|(label, count)| (is_called_home(label), **count))
        .map(|(label, _)| label.clone())
}
