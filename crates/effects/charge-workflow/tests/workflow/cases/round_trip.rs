//! Trips of several days.

use charge_sim::{Act, HOME, Plug, Sim};
use charge_workflow::Kind;
use serde_json::json;

use super::{Evening, evening, evening_at};
use crate::rig::{Scenario, park_at};

fn figures(sim: &Sim) -> (Kind, [Option<u32>; 3]) {
    let item = sim.only_item();
    (item.kind, [item.required_percent, item.round_trip_percent, item.stops])
}

#[test]
fn a_weekend_beyond_one_charge_is_told_and_not_raised_for() {
    let sim = evening();
    sim.car(|car| car.level = 70.0);
    sim.book_hotel(200, 3);
    assert_eq!(figures(&sim), (Kind::Unchanged, [Some(68), Some(128), Some(1)]));
    sim.told_at("22:05", "weekend_beyond_one_charge", "A hotel 200 km away, for two nights");
    assert_eq!(sim.commands(), [0; 0]);
}

#[test]
fn an_unplugged_car_is_short_of_its_round_trip_though_tomorrow_is_covered() {
    let sim = evening();
    sim.book_hotel(100, 3);
    sim.car(|car| (car.level, car.plug) = (55.0, Plug::Out));
    assert_eq!(figures(&sim).1, [Some(39), Some(70), Some(0)]);
    sim.reviewed("weekend_unplugged", "A hotel 100 km away, for two nights; unplugged at 55%");
}

#[test]
fn a_higher_limit_that_would_save_the_stop_is_named_and_not_set() {
    let sim = evening();
    sim.book_hotel(150, 3);
    sim.told_at("22:05", "weekend_higher_limit", "A hotel 150 km away, which 100% would cover");
    assert_eq!(sim.commands(), [0; 0]);
}

#[test]
fn a_charge_that_happens_to_equal_the_need_is_not_called_a_limit() {
    let sim = evening();
    sim.book_hotel(100, 3);
    sim.car(|car| (car.level, car.limit, car.plug) = (39.0, 70, Plug::Out));
    let notice = sim.told_at("20:05", "just_enough_for_tomorrow", "A hotel 100 km away; 39%");
    assert!(!notice.contains("лимит"));
}

#[test]
fn a_trip_with_no_block_for_the_way_home_takes_the_road_straight_back() {
    let sim = evening();
    sim.leg("stay", "lodging_outbound", [HOME, "Hotel, km 280"], 1, "08:00");
    assert_eq!(figures(&sim), (Kind::Raised, [Some(91), Some(172), Some(1)]));
    sim.told_at("22:05", "no_block_for_the_way_home", "A hotel 280 km away, and no drive home yet");
}

#[test]
fn a_broken_or_unfindable_later_leg_holds_nothing() {
    let changes: [fn(&Sim); 2] = [
        |sim| sim.world().event("stay-lodging_return").from = "Nowhere".into(),
        |sim| {
            sim.world().event("stay-lodging_return").patch =
                Some(|block| block["extendedProperties"]["private"]["dengine_o"] = json!(7));
        },
    ];
    for change in changes {
        let sim = evening();
        sim.book_hotel(280, 3);
        change(&sim);
        assert_eq!(figures(&sim), (Kind::Raised, [Some(91), Some(172), Some(1)]));
    }
}

#[test]
fn a_failed_read_that_only_the_round_trip_needs_lets_the_raise_go_ahead() {
    let sim = evening();
    sim.book_hotel(280, 3);
    sim.world().always("origins=Hotel", Act::error(500));
    let (kind, [required, round_trip, _]) = figures(&sim);
    assert_eq!((kind, required, round_trip), (Kind::Raised, Some(91), None));
    sim.told_at("22:05", "way_back_unknown", "A hotel 280 km away; Maps fails for the way back");
}

#[test]
fn a_trip_of_several_days_takes_at_most_ten_round_trips() {
    let sim = evening();
    sim.book_hotel(280, 6);
    for day in 2..=5 {
        let journey = format!("outing{day}");
        sim.leg(&journey, "meeting_outbound", ["Hotel, km 280", "Lake, km 300"], day, "10:00");
        sim.leg(&journey, "meeting_return", ["Lake, km 300", "Hotel, km 280"], day, "15:00");
    }
    assert_eq!(figures(&sim), (Kind::Raised, [Some(91), Some(225), Some(2)]));
    let round_trips = sim.world().round_trips;
    assert!(round_trips <= 10, "{round_trips}");
}

#[test]
fn a_car_at_an_airport_is_given_a_stop_and_not_a_cable() {
    let sim = evening();
    sim.leg("flight", "airport_arrival", ["Airport, km 120", HOME], 1, "15:00");
    park_at(&sim, 120.0, Plug::Out);
    sim.car(|car| car.level = 25.0);
    let notice = sim.told_at("22:05", "at_an_airport", "At an airport at 25%, 120 km from home");
    assert!(notice.contains("1 остановку") && !notice.contains("на зарядк"));
}

#[test]
fn a_car_that_has_yet_to_drive_to_its_hotel_cannot_charge_tonight() {
    let sim = evening_at("22:05");
    sim.leg("stay", "lodging_outbound", [HOME, "Hotel, km 120"], 0, "22:30");
    sim.leg("stay", "lodging_return", ["Hotel, km 120", HOME], 1, "11:00");
    sim.car(|car| car.level = 65.0);
    sim.told_at("22:05", "hotel_tonight", "Leaves for a hotel at 22:30 with 65%, back tomorrow");
}
