//! What a proposal would do, in plain words.

use std::collections::{BTreeMap, BTreeSet};

use charge_diagnostics::Draft;
use enrollment::{Enrollment, Fleet};
use policy_writer::Proposal;

const FIRST_TIME: [&str; 3] = [
    "Before you go on:",
    "  - The owner must accept one risk. Tessie cannot tell us of a change made in the Tesla app just before a command, so the command would overwrite it. A change that is undone between two polls is not seen either.",
    "  - The host must already be a release that reads policy version 3, or its own Tessie features will stop.",
];

/// Whether the automation would be held or off for some car.
pub(crate) fn will_hold(proposal: &Proposal) -> bool {
    let mut items = proposal.plan.items.iter().map(|car| &car.item);
    proposal.plan.hold.is_some() || items.any(|item| item.needs_operator())
}

/// The lines, which may hold outside text. `draft` is the one proposed, if it is unedited.
pub(crate) fn lines(proposal: &Proposal, draft: Option<&Draft>) -> Vec<String> {
    let is_guessed = draft.is_some_and(|draft| draft.is_guessed);
    let resumed_from = draft.and_then(|draft| draft.resumed_from.as_ref());
    let (old, fleet) = (proposal.present.enrollment(), &proposal.fleet);
    let mut lines = vec![
        match (old, proposal.is_new_epoch) {
            (None, _) => "This turns calendar charging on.",
            (Some(_), true) => "This starts calendar charging afresh. Any car that had stopped is automated again, and each car's daily limit is read anew.",
            (Some(_), false) => "This changes the settings. It does not restart a car that has stopped; `charge-enroll` with no option does that.",
        }
        .to_owned(),
    ];
    lines.extend(resumed_from.map(|name| format!("The earlier choices come from {name}.")));
    lines.push(String::new());
    let before = old.map(|old| settings(old, fleet)).unwrap_or_default();
    for setting in settings(&proposal.enrollment, fleet) {
        let note = match before.iter().find(|old| old.name == setting.name).map(|old| &old.value) {
            Some(old) if *old != setting.value => format!("  [was: {old}]"),
            None if is_guessed && setting.is_choice => "  [a guess]".to_owned(),
            _ => String::new(),
        };
        lines.push(format!("  {:<22}{}{note}", setting.name, setting.value));
    }
    lines.extend(assignments(old, &proposal.enrollment, fleet));
    if is_guessed {
        lines.extend(
            ["", "To change a guess, answer no and run `charge-enroll --edit`. The reference explains its fields."].map(str::to_owned),
        );
    }

    lines.extend(["", "On the present facts, an evening poll would do this:"].map(str::to_owned));
    if let Some(hold) = &proposal.plan.hold {
        lines.push(format!("  The whole plan is held ({}). {}", hold.code, hold.message));
    } else if proposal.plan.items.is_empty() {
        lines.push(
            "  Nothing, because no car is named. Set default_vehicle with `charge-enroll --edit`."
                .into(),
        );
    }
    for car in &proposal.plan.items {
        let daily = car.baseline.map(|limit| format!(", daily limit {limit}%")).unwrap_or_default();
        lines.push(format!("  {}{daily}: {}", car.item.vehicle, car.decision));
    }
    for vin in &proposal.abandoned {
        lines.push(match fleet.get(vin) {
            Some(car) => format!(
                "  {} will not be restored after its trip. Set its daily limit by hand.",
                car.alias
            ),
            None => format!(
                "  {vin} has left the fleet while it was raised, and is not asked about again."
            ),
        });
    }
    lines.extend(proposal.warnings.iter().map(|warning| format!("Warning: {warning}")));
    if old.is_none() && resumed_from.is_none() {
        lines.push(String::new());
        lines.extend(FIRST_TIME.map(str::to_owned));
    }
    lines
}

/// There may be a thousand trips, so only those that change are listed.
fn assignments(old: Option<&Enrollment>, new: &Enrollment, fleet: &Fleet) -> Vec<String> {
    let (none, new) = (BTreeMap::new(), &new.event_vehicles);
    let old = old.map_or(&none, |old| &old.event_vehicles);
    let car = |selector: Option<&String>| {
        selector.map_or("the usual car".to_owned(), |it| name(it, fleet))
    };
    let mut lines = vec![format!("  {:<22}{}", "Assigned trips", new.len())];
    for id in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let (was, is) = (car(old.get(id)), car(new.get(id)));
        if was != is {
            lines.push(format!("    {id} → {is}  [was: {was}]"));
        }
    }
    lines
}

fn name(selector: &str, fleet: &Fleet) -> String {
    fleet.select(selector).map_or(selector, |car| &car.alias).to_owned()
}

struct Setting {
    name: &'static str,
    value: String,
    /// Whether a first draft guesses it. The others are known, measured or unset.
    is_choice: bool,
}

fn settings(enrollment: &Enrollment, fleet: &Fleet) -> Vec<Setting> {
    let fact = |name, value| Setting { name, value, is_choice: false };
    let choice = |name, value| Setting { name, value, is_choice: true };
    let car = |selector: &String| name(selector, fleet);
    let mapping = |map: &BTreeMap<String, String>| {
        let pairs: Vec<_> =
            map.iter().map(|(key, selector)| format!("{key} → {}", car(selector))).collect();
        if pairs.is_empty() { "none".to_owned() } else { pairs.join(", ") }
    };
    let percent = |fraction: f64| format!("{}%", (fraction * 1000.0).round() / 10.0);
    let (cold, speed) =
        (percent(enrollment.cold_buffer_fraction), percent(enrollment.highway_buffer_fraction));
    let daily = enrollment.daily_limit_percent.map(|limit| format!("{limit}%"));
    let rate = enrollment.charge_rate_kw.map(|kw| format!("{kw} kW"));
    vec![
        fact("Notices go to", enrollment.owner_chat.clone()),
        fact("Home zone", enrollment.home_timezone.name().to_owned()),
        Setting {
            name: "Default car",
            value: enrollment.default_vehicle.as_ref().map_or("none".to_owned(), car),
            // Of several cars, the operator has named one, in an answer or in the policy.
            is_choice: fleet.cars().len() < 2,
        },
        choice("Daily limit", daily.unwrap_or("whatever each car shows".to_owned())),
        choice("Home in Tessie", enrollment.home_saved_locations.join(", ")),
        choice("The evening starts", format!("at {}:00", enrollment.evening_hour)),
        choice("Extra energy", format!("{cold} for cold and {speed} for speed")),
        choice("Arrive with", format!("{}%", enrollment.reserve_percent)),
        fact(
            "Home charging power",
            rate.unwrap_or(
                "not set, so a scheduled charge that is too slow goes unnoticed".to_owned(),
            ),
        ),
        fact("Cars by driver", mapping(&enrollment.person_vehicles)),
    ]
}
