use charge_types::Charging;

use crate::DaysAhead;
use crate::fixture::{Drive, Household, OVERSEAS, TRIP};

/// At 19:00 an unplugged car stands at a post. Checks the kilometres of today and of tomorrow.
#[track_caller]
fn check(post: i32, drives: &[Drive], expected: [f64; 2]) {
    let mut household = Household::at("19:00", drives);
    household.park(post);
    household.state().charging = Charging::Disconnected;
    let itinerary = &household.surveyed().1.itinerary;
    let km = [DaysAhead::TODAY, DaysAhead::TOMORROW].map(|day| itinerary.distance(day).unwrap().0);
    assert_eq!(km, expected);
}

#[test]
fn a_leg_counts_where_the_car_can_reach_it() {
    check(0, TRIP, [0.0, 300.0]);
    check(0, &[("taxi", 1, 9, 300, 310)], [0.0, 10.0]);
    check(0, &[("rental", 1, 9, 301, 310)], [0.0, 0.0]);
    check(0, &[("rental", 1, 9, OVERSEAS, OVERSEAS + 9)], [0.0, 0.0]);
    check(0, &[("named", 1, 9, OVERSEAS, OVERSEAS + 9)], [0.0, 9.0]);
    check(0, &[("out", 0, 20, 0, 400), ("on", 1, 9, 400, 450)], [400.0, 50.0]);
}

#[test]
fn the_way_to_a_leg_counts_unless_it_may_be_a_train() {
    check(0, &[("leg", 1, 9, 1, 11)], [0.0, 10.0]);
    check(0, &[("leg", 1, 9, 2, 12)], [0.0, 12.0]);
    check(0, &[("leg", 1, 9, 50, 60)], [0.0, 60.0]);
    check(0, &[("leg", 1, 9, 51, 61)], [0.0, 10.0]);
    check(0, &[("named", 1, 9, 200, 210)], [0.0, 210.0]);
    check(0, &[("back", 1, 9, 200, 50)], [0.0, 350.0]);
    check(0, &[("back", 1, 9, 200, 51)], [0.0, 149.0]);
}

#[test]
fn a_gap_in_a_days_round_of_meetings_is_driven() {
    check(0, &[("b", 1, 12, 80, 200), ("b", 1, 16, 200, 0)], [0.0, 400.0]);
    check(0, &[("a", 1, 8, 0, 80), ("b", 1, 16, 200, 0)], [0.0, 400.0]);
    // A taxi there and back at the far end of a train journey is no such round.
    check(
        0,
        &[("a", 1, 8, 0, 20), ("taxi", 1, 12, 200, 210), ("taxi", 1, 16, 210, 200)],
        [0.0, 40.0],
    );
}

#[test]
fn a_car_that_is_out_makes_its_way_home_today() {
    check(30, TRIP, [30.0, 300.0]);
    check(20, &[("back", 1, 16, 130, 0)], [0.0, 240.0]);
}

#[test]
fn only_the_rest_of_a_leg_under_way_counts() {
    check(10, &[("home", 0, 17, 280, 0)], [10.0, 0.0]);
    check(350, &[("out", 0, 17, 0, 700), ("back", 1, 9, 700, 0)], [350.0, 700.0]);
    // The car is nowhere near this one.
    check(0, &[("rental", 0, 17, 900, 950)], [0.0, 0.0]);
}

#[test]
fn a_second_drivers_leg_has_no_way() {
    let two = |start| [("his", 1, 8, 0, 40), ("hers", 1, start, 0, -20)];
    check(0, &two(9), [0.0, 60.0]);
    check(0, &two(12), [0.0, 100.0]);
}
