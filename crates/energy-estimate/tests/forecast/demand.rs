use energy_estimate::*;

use crate::support::*;

fn allowances(cold: f64, highway: f64, reserve: f64) -> Allowances {
    Allowances { cold, highway, reserve: Percent(reserve) }
}

fn factor(history: &[Drive], legs: &[Leg], celsius: Option<f64>) -> f64 {
    let trip = Trip { legs: legs.to_vec(), outside: celsius.map(Celsius) };
    measure(history).unwrap().demand(&trip, Allowances::default()).unwrap().model_factor
}

#[test]
fn allowances_add_and_the_reserve_is_not_energy() {
    let demand = car().demand(&trip(250.0), allowances(0.1, 0.2, 10.0)).unwrap();
    assert_near(demand.energy.0, 65.0);
    assert_eq!(demand.required, 75);
    let shortfalls =
        [80.0, 75.0, 74.9, -5.0, f64::NAN].map(|level| demand.shortfall(Percent(level)));
    assert_eq!(shortfalls, [0, 0, 1, 80, 75]);
    let stops = [75.0, 74.9, -15.0, -15.1].map(|level| demand.stops(Percent(level)));
    assert_eq!(stops, [0, 1, 1, 2]);
}

#[test]
fn rounding_never_adds_a_point_or_a_stop() {
    for step in 0..=2000_u32 {
        let demand =
            car().demand(&trip(f64::from(step) * 50.0), allowances(0.1, 0.2, 9.0)).unwrap();
        assert_eq!(demand.required, step * 13 + 9);
        assert_eq!(demand.stops(Percent(9.0)), step.div_ceil(7));
    }
}

#[test]
fn no_distance_costs_nothing() {
    for trip in [Trip::default(), trip(0.0)] {
        let demand = car().demand(&trip, allowances(0.1, 0.1, 10.0)).unwrap();
        assert_eq!((demand.energy, demand.model_factor, demand.required), (Kwh(0.0), 1.0, 10));
    }
}

#[test]
fn a_trip_like_the_history_has_factor_one() {
    assert_near(factor(&[drive_at(1, 95.0, -3.0)], &[leg(300.0, 95.0)], Some(-3.0)), 1.0);
    let mixed = [drive_at(1, 30.0, 5.0), drive_at(1, 120.0, 5.0)].map(dated);
    assert_near(factor(&mixed, &[leg(80.0, 30.0), leg(80.0, 120.0)], Some(5.0)), 1.0);
}

#[test]
fn what_is_unknown_changes_nothing() {
    assert_eq!(factor(&[drive(1, 40.0, 8.0)], &[leg(200.0, 120.0)], Some(-20.0)), 1.0);
    let history = [drive_at(1, 100.0, -10.0), drive_at(20, 60.0, 10.0)];
    assert_eq!(factor(&history, &trip(200.0).legs, None), 1.0);
    assert_eq!(factor(&history, &[leg(200.0, f64::INFINITY)], None), 1.0);
}

#[test]
fn speed_and_cold_follow_the_curve() {
    let town = [drive_at(1, 40.0, 20.0)];
    assert_near(factor(&town, &[leg(220.0, 110.0)], None), 1.3);
    assert_near(factor(&town, &[leg(200.0, 200.0)], None), 1.45);
    assert_near(factor(&town, &[leg(110.0, 110.0), leg(110.0, 50.0)], Some(5.0)), 1.15 * 1.1);
}

#[test]
fn a_warm_garage_does_not_hide_a_cold_spell() {
    let history: Vec<_> =
        (0..30).map(|day| drive_at(day, 50.0, if day < 5 { -10.0 } else { 15.0 })).collect();
    assert!(factor(&history, &trip(100.0).legs, Some(20.0)) > 1.1);
}

#[test]
fn a_hard_trip_keeps_half_of_the_allowances() {
    let car = measure(&[drive_at(1, 40.0, 20.0)]).unwrap();
    // At 110 km/h the model factor is 1.3, and at 50 km/h it is 1.
    for (kmh, each, margin, is_hard) in [
        (110.0, 0.0, 1.3, true),
        (110.0, 0.1, 1.43, true),
        (110.0, 0.2, 1.56, true),
        (110.0, 0.5, 2.0, false),
        (50.0, 0.0, 1.0, false),
        (50.0, 0.1, 1.2, false),
    ] {
        let trip = Trip { legs: vec![leg(220.0, kmh)], outside: None };
        let demand = car.demand(&trip, allowances(each, each, 0.0)).unwrap();
        assert_near(demand.multiplier, margin);
        assert_near(demand.energy.0, 44.0 * margin);
        assert_eq!(demand.is_hard, is_hard);
    }
}

#[test]
fn bad_numbers_are_named() {
    let error = |trip: Trip, allowances| car().demand(&trip, allowances).unwrap_err();
    let none = Allowances::default();
    for bad in [f64::NAN, f64::INFINITY, -100.0, 100_001.0] {
        assert_eq!(error(trip(bad), none), Error::InvalidDistance);
        assert_eq!(error(trip(1.0), allowances(bad, 0.0, 0.0)), Error::InvalidAllowance);
        assert_eq!(error(trip(1.0), allowances(0.0, bad, 0.0)), Error::InvalidAllowance);
        assert_eq!(error(trip(1.0), allowances(0.0, 0.0, bad)), Error::InvalidReserve);
        let outside = Some(Celsius(bad));
        assert_eq!(error(Trip { outside, ..trip(1.0) }, none), Error::InvalidTemperature);
    }
    assert_eq!(error(trip(1.0), allowances(0.0, 0.0, 100.0)), Error::InvalidReserve);
    let too_long = Trip { legs: vec![leg(60_000.0, 90.0); 2], outside: None };
    assert_eq!(error(too_long, none), Error::InvalidDistance);
}

#[cfg(feature = "serde")]
#[test]
fn units_serialize_as_bare_numbers() {
    let demand = car().demand(&trip(250.0), Allowances::default()).unwrap();
    let json = serde_json::to_value(demand).unwrap();
    assert_eq!(json["energy"], 50.0);
    assert_eq!(serde_json::from_value::<Demand>(json).unwrap(), demand);
}
