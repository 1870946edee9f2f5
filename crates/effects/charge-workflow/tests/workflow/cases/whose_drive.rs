//! Households with a second car, Red, that the enrollment does not name.

use charge_sim::{HOME, Plug, Sim};
use charge_workflow::Kind;
use serde_json::json;

use super::{Evening, RED, evening, the_trip};
use crate::rig::{Scenario, park_at};

pub(super) fn add_red(sim: &Sim, km: f64, level: f64, plug: Plug) {
    sim.add_plain_car("Red");
    let red = &mut sim.world().cars[1];
    (red.at.km, red.level, red.plug) = (km, level, plug);
}

fn red_at_a_hotel() -> Sim {
    let sim = evening();
    add_red(&sim, 200.0, 30.0, Plug::Out);
    sim.leg("stay", "lodging_return", ["Hotel, km 200", HOME], 1, "10:00");
    sim
}

fn required(sim: &Sim) -> Vec<(String, Kind, Option<u32>)> {
    let items = sim.poll().items.into_iter();
    items.map(|item| (item.vehicle, item.kind, item.required_percent)).collect()
}

#[test]
fn a_drive_home_from_where_the_second_car_stands_is_that_cars() {
    let sim = red_at_a_hotel();
    assert_eq!(
        required(&sim),
        [("Belka".into(), Kind::Unchanged, None), ("Red".into(), Kind::Unchanged, Some(68))]
    );
    sim.told_at("22:05", "second_car_at_a_hotel", "Red is at a hotel 200 km away, at 30%");
    assert!(sim.commands().is_empty() && sim.record(1).is_null());
}

#[test]
fn only_a_mapping_lets_us_raise_the_second_car() {
    let sim = red_at_a_hotel();
    sim.host.enroll("event_vehicles", json!({ "stay": RED }));
    sim.world().cars[1].plug = Plug::In;
    sim.world().cars[1].limit = 60;
    sim.poll();
    assert_eq!(sim.world().requests(&format!("{RED}/command")).len(), 1);
}

#[test]
fn a_trip_from_home_is_the_second_cars_while_the_default_one_is_far_away() {
    let sim = the_trip();
    add_red(&sim, 0.0, 60.0, Plug::In);
    park_at(&sim, 400.0, Plug::Out);
    assert_eq!(required(&sim)[1], ("Red".into(), Kind::Unchanged, Some(91)));
    sim.told_at("22:05", "second_car_at_home", "The trip; Belka is 400 km away, and Red at home");
    assert!(sim.commands().is_empty());
}

#[test]
fn a_drive_home_from_a_hotel_that_the_car_never_went_to_is_left_out() {
    let sim = evening();
    sim.leg("stay", "lodging_return", ["Hotel, km 200", HOME], 1, "10:00");
    assert_eq!((sim.run_evening(), sim.commands()), (None, vec![]));
}

#[test]
fn a_second_car_at_home_costs_no_request() {
    let requests = |has_red: bool| {
        let sim = the_trip();
        if has_red {
            add_red(&sim, 0.0, 60.0, Plug::In);
        }
        assert_eq!(sim.item().0, Kind::Raised);
        let world = sim.world();
        (world.log.len(), world.round_trips)
    };
    assert_eq!([requests(false), requests(true)], [(16, 7); 2]);
}

#[test]
fn two_mapped_cars_share_one_notice_with_the_urgent_one_first() {
    let sim = the_trip();
    add_red(&sim, 0.0, 30.0, Plug::Out);
    sim.world().book(1, "errand", 60);
    sim.host.enroll("event_vehicles", json!({ "errand": RED }));
    sim.told_at("20:05", "two_cars", "The trip; Red has 120 km of its own, and is unplugged");
}

#[test]
fn overlapping_journeys_are_put_on_one_car_and_the_owner_hears_of_it() {
    let sim = the_trip();
    add_red(&sim, 0.0, 60.0, Plug::In);
    sim.leg("errand", "meeting_outbound", [HOME, "Shop, km 10"], 1, "11:00");
    sim.leg("errand", "meeting_return", ["Shop, km 10", HOME], 1, "13:00");
    sim.told_at("22:05", "second_driver", "The trip, and an errand from home in the middle of it");
}
