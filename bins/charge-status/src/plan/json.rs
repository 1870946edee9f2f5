//! The preview for a program. Each item has a poll item's fields, as they would be after its command.

use charge_planner::{Item, Leg, LegRoute};
use serde_json::{Value, json};

use super::{Preview, command, explain, left_out};

pub(super) fn of(preview: &Preview<'_>) -> Value {
    let order = |command: Option<(&str, u32)>| {
        command.map(|(action, percent)| json!({ "action": action, "percent": percent }))
    };
    let items = preview.cars().map(|(car, decision, outcome)| {
        let mut item = json!(Item::new(&preview.survey.context, car, outcome));
        item["vin"] = json!(car.vehicle.vin);
        item["decision"] = json!(explain(decision));
        item["command"] = json!(order(command(decision)));
        item["next_poll_command"] = json!(order(preview.next_command(car)));
        item["legs"] = car
            .itinerary
            .legs()
            .iter()
            .map(|planned| leg(&planned.leg, Some(planned.route)))
            .collect();
        item["arithmetic"] = json!(decision.need.map(|need| json!({
            "distance_km": need.tomorrow.distance.0,
            "consumption_kwh_per_km": need.consumption.0,
            "multiplier": need.tomorrow.multiplier,
            "energy_kwh": need.tomorrow.energy.0,
            "capacity_kwh": need.capacity.0,
            "trip_percent": need.tomorrow.trip.0,
            "reserve_percent": need.tomorrow.reserve.0,
            "today_percent": need.today.0,
            "on_hand_percent": need.on_hand.0,
            "target_percent": need.target,
        })));
        item
    });
    json!({
        "day": preview.time.today,
        "evening": preview.time.evening,
        "hold": preview.hold().map(|hold| json!({ "code": hold.code, "message": format!("{hold:#}") })),
        "items": items.collect::<Value>(),
        "unassigned_legs": preview.nobodys_legs().map(|nobodys| leg(nobodys, None)).collect::<Value>(),
        "notice": preview.notice,
        "notice_text": preview.notice_text,
    })
}

fn leg(Leg { block, due, .. }: &Leg, route: Option<LegRoute>) -> Value {
    json!({
        "id": block.id,
        "key": block.key,
        "due": due,
        "start": block.start,
        "end": block.end,
        "origin": block.origin.shown(),
        "destination": block.destination.shown(),
        "distance_km": if let Some(LegRoute::Routed(length)) = route { Some(length.distance.0) } else { None },
        "code": if let Some(LegRoute::Failed(code)) = route { Some(code) } else { None },
        "left_out": left_out(route),
    })
}
