//! Which day a drive belongs to, and when the car leaves for it.

use charge_sim::{HOME, Plug};

use super::{Evening, VENUE, evening, evening_at};
use crate::rig::{Scenario, park_at};

#[test]
fn a_dawn_departure_from_a_hotel_is_tomorrows() {
    let sim = evening();
    sim.leg("stay", "lodging_outbound", [HOME, "Hotel, km 200"], 0, "12:00");
    sim.leg("stay", "lodging_return", ["Hotel, km 200", HOME], 1, "05:30");
    park_at(&sim, 200.0, Plug::In);
    sim.car(|car| (car.level, car.limit) = (30.0, 60));
    sim.told_at("21:35", "dawn_from_a_hotel", "At a hotel at 30%, limit 60%; leaves at 05:30");
    assert_eq!(sim.commands(), [68]);
}

#[test]
fn a_departure_whose_time_is_unknown_is_taken_to_be_at_eight() {
    let sim = evening_at("22:05");
    sim.leg("trip", "meeting_return", [VENUE, HOME], 1, "22:00");
    sim.car(|car| (car.level, car.limit, car.power_kw) = (50.0, 100, 2.0));
    // 9 h 55 min at nine tenths of 2 kW adds 23.8 points.
    assert_eq!(sim.only_item().expected_departure_percent, Some(73));
    sim.reviewed("departure_unknown", "Only the way home has a block; 50%, on 2 kW, at 22:05");
}

#[test]
fn the_way_home_from_a_late_meeting_is_raised_for_with_its_evening() {
    for has_block_for_the_way_there in [true, false] {
        let sim = evening();
        if has_block_for_the_way_there {
            sim.leg("show", "meeting_outbound", [HOME, VENUE], 1, "19:00");
        }
        sim.leg("show", "meeting_return", [VENUE, HOME], 2, "00:30");
        assert_eq!((sim.only_item().required_percent, sim.commands()), (Some(91), vec![91]));
    }
}

#[test]
fn a_dawn_drive_to_the_airport_is_not_the_evening_befores() {
    let sim = evening();
    sim.leg("flight", "airport_departure", [HOME, "Airport, km 280"], 2, "04:30");
    assert_eq!((sim.run_evening(), sim.commands()), (None, vec![]));
    sim.world().advance_to(1, "20:05");
    sim.told_at("20:35", "dawn_flight", "A drive of 280 km to the airport, at 04:30");
    assert_eq!(sim.commands(), [91]);
}
