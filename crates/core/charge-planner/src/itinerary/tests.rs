use charge_types::Charging;

use super::RoundTrip;
use crate::facts::DaysAhead;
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

#[test]
fn a_car_that_waits_at_a_hotel_or_an_airport_makes_no_way_today() {
    check(30, &[("lodging_return:stay", 1, 9, 40, 0)], [0.0, 50.0]);
    check(30, &[("airport_arrival:flight", 1, 9, 33, 0)], [0.0, 36.0]);
}

#[test]
fn the_drive_home_from_a_hotel_counts_only_for_a_car_that_may_have_gone_there() {
    check(0, &[("lodging_return:stay", 1, 9, 200, 0)], [0.0, 0.0]);
    check(0, &[("lodging_return:stay", 1, 9, 50, 0)], [0.0, 100.0]);
    check(0, &[("lodging_return:named", 1, 9, 200, 0)], [0.0, 400.0]);
    check(100, &[("lodging_return:stay", 1, 9, 200, 0)], [0.0, 200.0]);
}

/// A day, and the kilometres of a leg or a way on it.
type Stretch = (u32, f64);

/// For a car at home: its later stretches, and the length of the road back.
fn after_tomorrow(drives: &[Drive]) -> Option<(Vec<Stretch>, Option<f64>)> {
    match Household::at("19:00", drives).surveyed().1.itinerary.round_trip() {
        RoundTrip::EndsTomorrow => Some((Vec::new(), None)),
        RoundTrip::GoesOn { later, road_back } => Some((
            later.iter().map(|(day, timed)| (day.0, timed.leg.distance.0)).collect(),
            road_back.map(|timed| timed.leg.distance.0),
        )),
        RoundTrip::Unknown | RoundTrip::Unread(_) => None,
    }
}

#[test]
fn a_round_trip_goes_on_until_the_car_is_back() {
    const THERE: Drive = ("lodging_outbound:stay", 1, 8, 0, 200);
    const BACK: Drive = ("lodging_return:stay", 4, 9, 200, 0);
    const FLIES: Drive = ("airport_departure:out", 1, 8, 0, 40);
    let cases: [(&[Drive], &[Stretch], Option<f64>); 10] = [
        (TRIP, &[], None),
        (&[THERE, BACK, ("next", 6, 9, 0, 90)], &[(4, 200.0)], None),
        (&[THERE, ("lodging_return:stay", 1, 18, 200, 1), ("next", 2, 9, 0, 90)], &[], None),
        (&[THERE, ("zoo", 2, 9, 200, 210), BACK], &[(2, 10.0), (4, 10.0), (4, 200.0)], None),
        (&[THERE], &[], Some(200.0)),
        (&[THERE, ("lodging_outbound:on", 3, 9, 200, 450)], &[(3, 250.0)], Some(450.0)),
        // Somebody else's errand from home, while the car is at the hotel.
        (&[THERE, ("shop", 2, 9, 0, 9), ("shop", 2, 13, 9, 0), BACK], &[(4, 200.0)], None),
        (
            &[FLIES, ("taxi", 2, 9, OVERSEAS, OVERSEAS + 9), ("airport_arrival:in", 9, 9, 40, 0)],
            &[(9, 40.0)],
            None,
        ),
        // No block brings it home from the airport, but the way to a later drive does.
        (&[FLIES, ("next", 5, 9, 0, 90)], &[(5, 40.0)], None),
        (&[("meeting_outbound:talk", 1, 8, 0, 140), ("next", 2, 9, 140, 300)], &[], Some(140.0)),
    ];
    for (drives, later, road_back) in cases {
        assert_eq!(after_tomorrow(drives), Some((later.to_vec(), road_back)), "{drives:?}");
    }
    assert_eq!(after_tomorrow(&[THERE, ("lost", 2, 9, 200, -2000), BACK]), None);
}
