//! The plan, for a person.

use std::collections::BTreeSet;

use charge_charts::charge_over_time;
use charge_cli::Printout;
use charge_diagnostics::{Arithmetic, Attention, LegReport, OutlookDay, Plan, PlanItem};
use charge_planner::{Item, NoticeState};
use charge_types::text::printable;
use charge_types::{HomeZone, Vin};

use crate::terminal::{cell, coloured, facts, heading, quoted, table};

pub(crate) fn show(plan: &Plan, out: &mut Printout) {
    out.line(heading(format_args!("Plan for {} ({})", plan.day.next(), plan.home.name())));
    if !plan.evening {
        out.line(format_args!(
            "The evening starts at {}:00. This is what a poll would decide then on the present facts.",
            plan.evening_hour
        ));
    }
    if let Some(hold) = &plan.hold {
        out.line(format_args!(
            "The plan is held, so no command is sent ({}). {}",
            hold.code, hold.message
        ));
    }
    for car in &plan.items {
        let shown =
            car.state.map(|state| format!(": at {:.0}%, limit {}%", state.level, state.limit));
        out.line(format_args!(
            "\n{}",
            heading(car.item.vehicle.clone() + &shown.unwrap_or_default())
        ));
        if !car.legs.is_empty() {
            out.line(legs(Some(&car.vin), plan.home, &car.legs));
        }
        if let Some(sums) = &car.arithmetic {
            out.line(arithmetic(sums, &car.item));
        }
        if let Some(line) = &car.timeline {
            let case = if line.expected { "as expected" } else { "at best" };
            out.line(format_args!(
                "\n Its charge {case}:\n{}\n",
                charge_over_time(line, plan.home)
            ));
        }
        out.line(table(&[], [[cell("→"), cell(&car.decision)]]));
        for command in assignments(car) {
            out.line(format_args!("   To give it that trip: {}", printable(&command)));
        }
        if let Some(command) = car.next_poll_command.filter(|_| !plan.evening) {
            out.line(format_args!(
                "   A poll right now would {} it to {}%.",
                command.action, command.percent
            ));
        }
    }
    if !plan.unassigned_legs.is_empty() {
        out.line(format_args!(
            "\n{}\n{}",
            heading("Nobody's drives"),
            legs(None, plan.home, &plan.unassigned_legs)
        ));
    }
    let bedtime = plan.home.local(plan.bedtime).format("%R");
    let notice = match (plan.notice, &plan.notice_waits_for) {
        (NoticeState::None, _) => "No notice: there is nothing to tell so far.".into(),
        (NoticeState::Waiting, Some(why)) if plan.is_bedtime => {
            format!("The notice waits for the next poll, because {why}.")
        }
        (NoticeState::Waiting, Some(why)) => {
            format!("The notice goes by {bedtime}. It waits because {why}.")
        }
        (NoticeState::Due, _) if plan.evening => "The notice goes with the next poll.".into(),
        (NoticeState::Due, _) => {
            format!("The notice goes at {}:00, because it is urgent.", plan.evening_hour)
        }
        _ => "No notice: today's has been used. It would have said:".into(),
    };
    out.line(format_args!("\n{}", heading(notice)));
    if let Some(text) = &plan.notice_text {
        out.line(quoted(text, 1));
    }
    match plan.outlook.as_deref() {
        None => {}
        Some([]) => out.line(format_args!("\n{}", heading("No car has a drive in those days."))),
        Some(days) => out.line(format_args!(
            "\n{}\n{}",
            heading("The days ahead that have drives, each from a full battery"),
            outlook(days)
        )),
    }
}

/// The commands that would give a car the journeys that start where it stands.
fn assignments(car: &PlanItem) -> BTreeSet<String> {
    let is_only_likely =
        |leg: &&LegReport| leg.assigned_vin.as_ref().is_some_and(|vin| *vin != car.vin);
    let command = |leg: &LegReport| {
        let assignment = format!("{}={}", leg.journey, car.vin);
        // Only a NUL cannot be quoted, and no such id could be enrolled.
        Some(format!("charge-enroll --assign={}", shlex::try_quote(&assignment).ok()?))
    };
    car.legs.iter().filter(is_only_likely).filter_map(command).collect()
}

fn legs(vin: Option<&Vin>, home: HomeZone, legs: &[LegReport]) -> String {
    let mut rows = Vec::new();
    for leg in legs {
        if let Some(way) = &leg.way {
            let length = if way.counted {
                cell(format_args!(
                    "{:.1} km {}, with no block of its own",
                    way.distance_km, way.due
                ))
            } else {
                let why =
                    format_args!("left out: {:.0} km may be a train or a flight", way.distance_km);
                coloured(why, Attention::Notable)
            };
            rows.push([cell("(the way there)"), cell(&way.origin), cell(&leg.origin), length]);
        }
        let length = match (&leg.left_out, leg.code, leg.distance_km, leg.whole_km) {
            (Some(reason), ..) => coloured(format_args!("left out: {reason}"), Attention::Notable),
            (_, Some(code), ..) => coloured(code, Attention::Needed),
            (_, _, Some(km), Some(whole)) => cell(format_args!("{km:.1} km left of {whole:.1}")),
            (_, _, Some(km), _) if leg.second_driver => {
                cell(format_args!("{km:.1} km, by a second driver"))
            }
            (_, _, Some(km), _) => cell(format_args!("{km:.1} km")),
            _ => cell("not routed"),
        };
        let start = cell(home.local(leg.start).format("%a %R"));
        rows.push([start, cell(&leg.origin), cell(&leg.destination), length]);
    }
    let mut lines = vec![table(&["Starts", "From", "To", "Length"], rows)];
    let mut journeys = BTreeSet::new();
    for leg in legs.iter().filter(|leg| journeys.insert(&leg.journey)) {
        let why = match leg.assigned_by {
            None => "nobody's".to_owned(),
            Some(_) if leg.assigned_vin.as_ref() != vin => {
                "not assigned to it, but starts where it stands".into()
            }
            Some(field) => format!("assigned by {field}"),
        };
        lines.push(format!(" Trip {}: {why}", printable(&leg.journey)));
    }
    lines.join("\n")
}

fn arithmetic(sums: &Arithmetic, item: &Item) -> String {
    let Arithmetic {
        distance_km: km, consumption_kwh_per_km: per_km, multiplier, energy_kwh, ..
    } = sums;
    let Arithmetic {
        capacity_kwh,
        trip_percent,
        reserve_percent,
        today_percent,
        on_hand_percent,
        ..
    } = sums;
    // An item has these figures whenever it has arithmetic.
    let [required, short, stops] = [item.required_percent, item.shortfall_percent, item.stops]
        .map(|figure| figure.map_or("?".to_owned(), |figure| figure.to_string()));
    let round_trip = match (sums.round_trip_km, sums.parked_loss_percent, item.round_trip_percent) {
        (Some(km), Some(parked), Some(percent)) => {
            format!(
                "{km:.1} km and {parked:.1}% lost while parked → {percent}%; charging stops: {stops}"
            )
        }
        _ => format!("not known beyond tomorrow; charging stops: {stops}"),
    };
    let margin = if sums.is_above_allowances { "speed and cold" } else { "allowances" };
    facts([
        (
            "Energy",
            format!(
                "{km:.1} km × {per_km:.3} kWh/km × {multiplier:.2} ({margin}) = {energy_kwh:.1} kWh"
            ),
        ),
        (
            "Required",
            format!(
                "{trip_percent:.1}% of {capacity_kwh:.1} kWh + {reserve_percent}% reserve → {required}%"
            ),
        ),
        (
            "On hand",
            format!(
                "{on_hand_percent:.1}% usable, after {today_percent:.1}% for today's drives → {short}% short"
            ),
        ),
        ("Target", format!("{}%, with any charge that a cold pack hides", sums.target_percent)),
        ("Round trip", round_trip),
    ])
}

fn outlook(days: &[OutlookDay]) -> String {
    let or_dash = |text: Option<String>| cell(text.as_deref().unwrap_or("-"));
    let row = |day: &OutlookDay| {
        [
            cell(day.day.0.format("%a %F")),
            or_dash(day.vehicle.clone()),
            or_dash(day.distance_km.map(|km| format!("{km:.0} km"))),
            or_dash(day.required_percent.map(|percent| format!("{percent}%"))),
            or_dash(day.stops.map(|stops| stops.to_string())),
            day.code.map_or(cell(""), |code| coloured(code, Attention::Needed)),
        ]
    };
    table(&["Day", "Car", "Distance", "Takes", "Stops", ""], days.iter().map(row))
}
