//! The plan, for a person.

use charge_cli::Printout;
use charge_diagnostics::{Arithmetic, Attention, LegReport, OutlookDay, Plan};
use charge_planner::{Item, NoticeState};
use charge_types::HomeZone;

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
            out.line(legs(plan.home, &car.legs));
        }
        if let Some(sums) = &car.arithmetic {
            out.line(arithmetic(sums, &car.item));
        }
        out.line(format_args!(" → {}", car.decision));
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
            legs(plan.home, &plan.unassigned_legs)
        ));
    }
    let notice = match plan.notice {
        NoticeState::None => "No notice: there is nothing to tell.",
        NoticeState::Waiting => {
            "The notice waits for more news, until late in the evening. So far it says:"
        }
        NoticeState::Due => "The notice, if every command is confirmed:",
        _ => "No notice: today's has been used. It would have said:",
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

fn legs(home: HomeZone, legs: &[LegReport]) -> String {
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
    table(&["Starts", "From", "To", "Length"], rows)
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
        (
            "Target",
            format!(
                "{}%, with any charge that a cold pack hides; charging stops: {stops}",
                sums.target_percent
            ),
        ),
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
