//! The preview for a person.

use charge_planner::{Leg, LegRoute, Need};
use charge_types::HomeZone;
use charge_types::text::printable;

use super::{NoticeState, Preview, explain, left_out};
use crate::terminal::{Tone, cell, heading, show, table, toned};

pub(super) fn present(preview: &Preview<'_>) {
    let (time, enrollment) = (preview.time, preview.survey.context.enrollment);
    heading(&format!("Plan for {} ({})", time.today.next(), time.home.name()));
    if !time.evening {
        show(format_args!(
            "The evening starts at {}:00. This is what a poll would decide then on the present facts.",
            enrollment.evening_hour
        ));
    }
    if let Some(hold) = preview.hold() {
        show(format_args!("The plan is held, so no command is sent ({}). {hold:#}", hold.code));
    }
    for (car, decision, _) in preview.cars() {
        show("");
        let limit = car.observation.as_ref().map(|observation| {
            format!(": at {:.0}%, limit {}%", observation.state.level, observation.state.limit)
        });
        heading(&format!("{}{}", car.vehicle.alias, limit.unwrap_or_default()));
        legs(
            time.home,
            car.itinerary
                .legs()
                .iter()
                .map(|planned| (&planned.leg, Some(planned.route)))
                .collect(),
        );
        if let Some(need) = &decision.need {
            arithmetic(need);
        }
        show(format_args!(" → {}", explain(decision)));
        if let Some((action, percent)) = preview.next_command(car).filter(|_| !time.evening) {
            show(format_args!("   A poll right now would {action} it to {percent}%."));
        }
    }
    let nobodys: Vec<_> = preview.nobodys_legs().map(|leg| (leg, None)).collect();
    if !nobodys.is_empty() {
        show("");
        heading("Nobody's drives");
        legs(time.home, nobodys);
    }
    show("");
    heading(match preview.notice {
        NoticeState::None => "No notice: there is nothing to tell.",
        NoticeState::Spent => "No notice: today's has been used. It would have said:",
        NoticeState::Waiting => {
            "The notice waits for more news, until 22:00 at the latest. So far it says:"
        }
        NoticeState::Due => "The notice, if every command is confirmed:",
    });
    for line in preview.notice_text.iter().flat_map(|text| text.lines()) {
        show(format!(" {}", printable(line)).trim_end());
    }
}

fn legs(home: HomeZone, legs: Vec<(&Leg, Option<LegRoute>)>) {
    let row = |(leg, route): (&Leg, Option<LegRoute>)| {
        let length = match (route, left_out(route)) {
            (_, Some(reason)) => toned(format_args!("left out: {reason}"), Tone::Notable),
            (Some(LegRoute::Routed(length)), _) => {
                cell(format_args!("{:.1} km", length.distance.0))
            }
            (Some(LegRoute::Failed(code)), _) => toned(code, Tone::Bad),
            _ => cell("not routed"),
        };
        let block = &leg.block;
        [
            cell(home.local(block.start).format("%a %R")),
            cell(block.origin.shown()),
            cell(block.destination.shown()),
            length,
        ]
    };
    if !legs.is_empty() {
        table(&["Starts", "From", "To", "Length"], legs.into_iter().map(row));
    }
}

fn arithmetic(need: &Need) {
    let trip = need.tomorrow;
    let factor = if trip.model_factor < trip.multiplier { "allowances" } else { "speed and cold" };
    let (km, per_km, kwh) = (trip.distance.0, need.consumption.0, trip.energy.0);
    let rows = [
        (
            "Energy",
            format!(
                "{km:.1} km × {per_km:.3} kWh/km × {:.2} ({factor}) = {kwh:.1} kWh",
                trip.multiplier
            ),
        ),
        (
            "Required",
            format!(
                "{:.1}% of {:.1} kWh + {}% reserve → {}%",
                trip.trip.0, need.capacity.0, trip.reserve.0, trip.required
            ),
        ),
        (
            "On hand",
            format!(
                "{:.1}% usable, after {:.1}% for today's drives → {}% short",
                need.on_hand.0, need.today.0, need.shortfall
            ),
        ),
        (
            "Target",
            format!(
                "{}%, with any charge that a cold pack hides; charging stops: {}",
                need.target, need.stops
            ),
        ),
    ];
    table(&[], rows.map(|(name, value)| [cell(name), cell(value)]));
}
