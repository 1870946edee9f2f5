//! Filling in each field of the enrollment.

use std::collections::{BTreeMap, BTreeSet};

use charge_planner::admit_baseline;
use charge_survey::Sources;
use charge_types::text::is_plain;
use charge_types::{Code, Ids, Limit, Result, Vin, limits};
use enrollment::{Enrollment, Fleet, Policy};
use gate_store::Binding;
use serde::Serialize;

use super::cars::{DraftCar, present_epochs, read_cars};
use super::paused_enrollment;
use crate::home_rate::slowest_rate;

const EVENING_HOUR: u32 = 19;
/// For cold, and again for speed. `docs/energy.md` shows what they cover on real cars.
const ALLOWANCE: f64 = 0.1;
const LARGEST_ALLOWANCE: f64 = 2.0;
const RESERVE_PERCENT: f64 = 10.0;

/// A proposed enrollment, and what it was made from.
#[derive(Serialize)]
pub struct Draft {
    /// The enrollment, with a new epoch. It is not valid if no saved place was seen.
    pub enrollment: Enrollment,
    /// The admitted cars.
    pub vehicles: Vec<DraftCar>,
    /// The saved places at which they were seen.
    pub saved_locations: Vec<String>,
    /// What the operator should see to before enrolling it.
    pub warnings: Vec<String>,
    /// Whether there was no enrollment to take choices from, so that they are all guesses.
    #[serde(skip)]
    pub is_guessed: bool,
    /// The kept policy that the choices were taken from, after a pause.
    #[serde(skip)]
    pub resumed_from: Option<String>,
}

/// Drafts a new epoch. A working or paused enrollment's choices carry over, and `daily_limit`
/// replaces one.
pub fn draft(sources: &Sources<'_>, ids: &dyn Ids, daily_limit: Option<Limit>) -> Result<Draft> {
    draft_for(sources, ids, daily_limit, None)
}

/// The same, where a first draft makes `usual_car` the default.
pub fn draft_for(
    sources: &Sources<'_>,
    ids: &dyn Ids,
    daily_limit: Option<Limit>,
    usual_car: Option<&Vin>,
) -> Result<Draft> {
    sources.store().verify()?;
    let policy = Policy::parse(&sources.store().policy()?)?;
    let registry = sources.host.registry()?;
    let (home, owner_chat) = (registry.home?, registry.main?.jid);
    let scan = sources.store().scan(Some(Binding { owner_chat: &owner_chat, home }))?;
    let fleet = policy.admit(&tessie_client::inventory().alone(sources.network, limits::PLANNING)?);
    let cars = read_cars(sources, &fleet, home, &scan.gates, &present_epochs(&policy, &scan.gates));
    let mut visits = BTreeMap::<&String, usize>::new();
    for (label, count) in cars.iter().flat_map(|car| &car.visits) {
        *visits.entry(label).or_default() += count;
    }

    let (resumed_from, paused) = paused_enrollment(sources, &policy)?.unzip();
    let old = policy.enrollment().ok().or(paused.as_ref());
    let usual_car = usual_car.or(fleet.only_car().ok().map(|car| &car.vin)).map(Vin::to_string);
    let guessed = Enrollment {
        enrollment_id: ids.fresh()?,
        home_timezone: home,
        owner_chat,
        default_vehicle: policy.default_vehicle.clone().or(usual_car),
        daily_limit_percent: shared_daily_limit(&cars),
        home_saved_locations: Vec::from_iter(likeliest_home(&visits)),
        event_vehicles: BTreeMap::new(),
        person_vehicles: BTreeMap::new(),
        evening_hour: EVENING_HOUR,
        cold_buffer_fraction: ALLOWANCE,
        highway_buffer_fraction: ALLOWANCE,
        reserve_percent: RESERVE_PERCENT,
        charge_rate_kw: None,
    };
    let mut enrollment = match old {
        Some(old) => Enrollment {
            enrollment_id: guessed.enrollment_id,
            home_timezone: home,
            owner_chat: guessed.owner_chat,
            ..old.clone()
        },
        None => guessed,
    };

    let faults = scan.faults.iter().take(5);
    let mut warnings: Vec<_> = faults.map(|fault| format!("{}: {fault:#}", fault.code)).collect();
    name_cars_by_vin(&mut enrollment, &fleet, &mut warnings);
    let automated = automated_cars(&enrollment, &cars);
    enrollment.daily_limit_percent = daily_limit.or(enrollment.daily_limit_percent);
    let logs = automated.iter().map(|car| &car.charges);
    enrollment.charge_rate_kw =
        enrollment.charge_rate_kw.or_else(|| slowest_rate(logs, &enrollment.home_saved_locations));
    advise_allowances(&mut enrollment, &automated, old.is_none(), &mut warnings);
    warn_of_gaps(&enrollment, &policy, &mut warnings);
    automated.iter().for_each(|car| warn_of_limit(car, &enrollment, &mut warnings));

    let saved_locations = visits.into_keys().cloned().collect();
    Ok(Draft {
        enrollment,
        vehicles: cars,
        saved_locations,
        warnings,
        is_guessed: old.is_none(),
        resumed_from,
    })
}

/// A VIN goes on naming a car when its owner renames it.
fn name_cars_by_vin(enrollment: &mut Enrollment, fleet: &Fleet, warnings: &mut Vec<String>) {
    let mapped =
        enrollment.event_vehicles.values_mut().chain(enrollment.person_vehicles.values_mut());
    for selector in mapped.chain(&mut enrollment.default_vehicle) {
        match fleet.select(selector) {
            Some(car) => *selector = car.vin.to_string(),
            None => warnings
                .push(format!("\"{selector}\" is not an admitted car. With `charge-enroll --edit`, remove it if the car was sold, or replace it with a VIN.")),
        }
    }
}

/// The cars that the enrollment names. While it names none, any of them may yet be chosen.
fn automated_cars<'a>(enrollment: &Enrollment, cars: &'a [DraftCar]) -> Vec<&'a DraftCar> {
    let vins: BTreeSet<_> = enrollment.selectors().map(|(_, selector)| selector).collect();
    cars.iter().filter(|car| vins.is_empty() || vins.contains(car.vin.as_str())).collect()
}

/// The one daily limit of all the cars, if they have one. It is never a raised limit.
fn shared_daily_limit(cars: &[DraftCar]) -> Option<Limit> {
    let daily = |car: &DraftCar| car.still_raised_from.or(car.limit).or(car.baseline);
    let limits: BTreeSet<_> = cars.iter().map(daily).collect();
    if limits.len() == 1 { limits.into_iter().next()? } else { None }
}

/// A first draft takes what the neediest car's year called for. A later one only warns.
fn advise_allowances(
    enrollment: &mut Enrollment,
    cars: &[&DraftCar],
    is_first: bool,
    warnings: &mut Vec<String>,
) {
    for (car, code) in cars.iter().filter_map(|car| Some((&car.vehicle, car.log_failure?))) {
        warnings.push(format!("{car}'s past year could not be read ({code}), so the allowances were not checked against it."));
    }
    let needs = cars.iter().filter_map(|car| Some((&car.vehicle, car.allowance_95_fraction?)));
    let Some((car, needed)) = needs.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let enrolled = enrollment.cold_buffer_fraction + enrollment.highway_buffer_fraction;
    if needed <= enrolled {
        return;
    }
    let half = ((needed * 500.0).ceil() / 1000.0).min(LARGEST_ALLOWANCE);
    if is_first {
        (enrollment.cold_buffer_fraction, enrollment.highway_buffer_fraction) = (half, half);
    } else {
        warnings.push(format!(
            "The enrolled allowances fell short on over 5% of {car}'s days last year. Setting cold_buffer_fraction and highway_buffer_fraction to {half} each would have covered 95%."
        ));
    }
}

fn warn_of_gaps(enrollment: &Enrollment, policy: &Policy, warnings: &mut Vec<String>) {
    if !policy.owner_chats.contains(&enrollment.owner_chat) {
        let chat = &enrollment.owner_chat;
        warnings
            .push(format!("The main group, {chat}, must be added to the policy's owner_chats."));
    }
    if enrollment.default_vehicle.is_none() {
        warnings.push("default_vehicle is null, so only mapped drives count. Set it to the VIN of the car that drives the rest.".into());
    }
    if enrollment.home_saved_locations.is_empty() {
        warnings.push("No saved place was seen. Save the home in Tessie, and put its label in home_saved_locations.".into());
    }
    if policy.enrollment().is_err_and(|refusal| refusal.code == Code::EnrollmentInvalid) {
        warnings.push("The present enrollment has a mistake, so none of its choices carry over. `charge-enroll --edit` opens it.".into());
    }
}

fn warn_of_limit(car: &DraftCar, enrollment: &Enrollment, warnings: &mut Vec<String>) {
    let (name, daily) = (&car.vehicle, enrollment.daily_limit_percent);
    if let Some(code) = car.limit_failure {
        warnings.push(format!("{name} has no usable limit ({code}). {}", code.message()));
    }
    if let Some(baseline) = car.still_raised_from.filter(|_| car.limit != daily) {
        warnings.push(format!("{name} is still raised above its daily {baseline}%. Set it back before enrolling, or make its present limit the daily one with `charge-enroll --daily-limit`."));
    }
    if let Some(Err(code)) = car.limit.map(|limit| admit_baseline(limit, daily, &car.raises)) {
        warnings.push(format!(
            "As it stands, {name} would hold under this enrollment ({code}). {}",
            code.message()
        ));
    }
}

/// A place called home, else the most visited one.
fn likeliest_home(visits: &BTreeMap<&String, usize>) -> Option<String> {
    let is_called_home = |label: &str| matches!(&*label.to_lowercase(), "home" | "дом");
    let usable = visits.iter().filter(|(label, _)| is_plain(label, 200));
    let (label, _) = usable.max_by_key(|(label, count)| (is_called_home(label), **count))?;
    Some((*label).clone())
}
