use energy_estimate::*;

use crate::support::*;

fn consumption(drives: &[Drive]) -> f64 {
    measure(drives).unwrap().consumption().0
}

/// 25 drives of 10–58 km at 0.16–0.20 kWh/km.
fn varied_month() -> Vec<Drive> {
    (0..25)
        .map(|day| {
            let km = 10.0 + (day * 7 % 25) as f64 * 2.0;
            drive(day, km, km * (0.16 + (day % 5) as f64 * 0.01))
        })
        .collect()
}

#[test]
fn one_consumption_is_returned_exactly() {
    for rate in [0.078_125, 0.25, 0.875] {
        let drives: Vec<_> =
            (1..30).map(|day| drive(day, day as f64 * 50.0, day as f64 * 50.0 * rate)).collect();
        assert_eq!(consumption(&drives), rate);
    }
}

#[test]
fn consumption_is_energy_over_distance() {
    assert_near(consumption(&[drive(1, 450.0, 67.5), drive(1, 50.0, 12.5)]), 0.16);
}

#[test]
fn any_one_mistyped_drive_moves_consumption_under_three_percent() {
    let truth = consumption(&varied_month());
    for (energy, distance) in [(10.0, 1.0), (0.1, 1.0), (1.0, 10.0), (1.0, 100.0), (1.0, 0.1)] {
        for mistyped in 0..25 {
            let mut drives = varied_month();
            drives[mistyped].energy.0 *= energy;
            drives[mistyped].distance.0 *= distance;
            assert!((consumption(&drives) / truth - 1.0).abs() < 0.03, "{:?}", drives[mistyped]);
        }
    }
}

#[test]
fn an_extreme_drive_counts_for_twice_the_median() {
    let drives = [10.0, 10.0, 10.0, 10.0, 30.0].map(|kwh| dated(drive(1, 50.0, kwh)));
    assert_near(consumption(&drives), 0.24);
}

#[test]
fn a_change_of_season_moves_consumption() {
    for outside in [None, Some(Celsius(5.0))] {
        let drives: Vec<_> = (0..30)
            .map(|day| Drive { outside, ..drive(day, 50.0, if day < 10 { 15.0 } else { 10.0 }) })
            .collect();
        assert!(consumption(&drives) > 0.25, "the plain mean is 0.233");
    }
}

#[test]
fn unusable_rows_change_nothing() {
    let clean = measure(&[drive(2, 40.0, 8.0)]).unwrap();
    for row in [
        drive(0, 0.3, 0.15),
        drive(0, 0.0, 0.0),
        drive(0, 40.0, -41.0),
        drive(0, 40.0, 8000.0),
        drive(0, -40.0, -9.0),
        drive(0, f64::NAN, 9.0),
        drive(0, 40.0, f64::INFINITY),
        drive(-1, 40.0, 9.0),
        drive(31, 40.0, 9.0),
    ] {
        let measured = measure(&[drive(2, 40.0, 8.0), row]).unwrap();
        assert_eq!(measured.consumption(), clean.consumption(), "{row:?}");
        assert_eq!(measured.measured_at(), days_ago(2), "{row:?}");
        assert_eq!(measured.skipped().total(), 1, "{row:?}");
    }
}

#[test]
fn twenty_kilometres_is_enough() {
    assert_near(consumption(&[drive(30, 20.0, 4.24)]), 0.2);
    assert_eq!(measure(&[drive(1, 19.9, 4.0)]).unwrap_err(), Error::TooLittleDriving);
    assert_eq!(measure(&[]).unwrap_err(), Error::TooLittleDriving);
}

#[test]
fn capacity_is_the_median_of_the_latest_five() {
    let samples =
        [(60, 90.0), (3, 20.0), (5, 74.0), (50, 90.0), (4, 75.0), (6, 76.0), (7, 99.0), (-1, 99.0)]
            .map(|(days, kwh)| capacity(days, kwh));
    let measured = Measurements::new(now(), &[drive(1, 40.0, 8.0)], &samples).unwrap();
    assert_eq!((measured.capacity(), measured.measured_at()), (Kwh(75.0), days_ago(3)));
}

#[test]
fn capacity_must_be_recent_and_plausible() {
    let from = |sample| Measurements::new(now(), &[drive(1, 40.0, 8.0)], &[sample]);
    for (days, kwh) in [(91, 75.0), (-1, 75.0), (1, 0.0), (1, f64::NAN), (1, 75_000.0)] {
        assert_eq!(from(capacity(days, kwh)).unwrap_err(), Error::NoCapacity);
    }
    assert_eq!(from(capacity(90, 5.0)).unwrap().capacity(), Kwh(5.0));
}

#[test]
fn skipped_rows_are_counted_by_reason() {
    let faults = [
        drive(31, 40.0, 8.0),
        drive(1, f64::NAN, 8.0),
        drive_at(1, 300.0, 10.0),
        drive(1, 0.5, 0.1),
        drive(1, 40.0, 8000.0),
        drive(1, 40.0, 7000.0),
        drive(1, 40.0, 70.0),
    ];
    let drives = [&varied_month()[..], &faults].concat();
    let car = Measurements::new(now(), &drives, &[capacity(1, 75.0), capacity(1, 0.0)]).unwrap();
    assert_eq!(car.skipped().total(), 8);
    assert_eq!(
        car.skipped().to_string(),
        "2 rows outside -1 to 2 kWh/km (is the energy in Wh, not kWh?); \
         1 row faster than 200 km/h (check the units of distance and duration); \
         1 row without a distance of 0 to 100,000 km; \
         1 row over four times off the typical consumption; \
         1 row under 1 km; \
         1 row not from the last 30 days; \
         1 row without a capacity of 2 to 500 kWh from the last 90 days"
    );
}

#[test]
fn watt_hours_are_named_instead_of_too_little_driving() {
    let mut drives = varied_month();
    drives.iter_mut().for_each(|drive| drive.energy.0 *= 1000.0);
    assert_eq!(
        measure(&drives).unwrap_err().to_string(),
        "too few of the drives are usable; \
         skipped 25 rows outside -1 to 2 kWh/km (is the energy in Wh, not kWh?)"
    );
    assert_eq!(replay(&drives).skipped.impossible_energy, 25);
    let sound_but_few = [drive(1, 0.5, 0.1), drive(40, 50.0, 9.0)];
    assert_eq!(measure(&sound_but_few).unwrap_err(), Error::TooLittleDriving);
}

#[test]
fn known_values_forecast_as_a_log_of_them_does() {
    let known = |kwh, rate| Measurements::from_known(now(), Kwh(kwh), KwhPerKm(rate));
    let trip = Trip { legs: vec![leg(300.0, 120.0)], outside: Some(Celsius(-5.0)) };
    let from_known = known(100.0, 0.2).unwrap();
    assert_eq!(from_known.demand(&trip, A_TENTH_EACH), car().demand(&trip, A_TENTH_EACH));
    assert_eq!(from_known.measured_at(), now());
    for bad in [f64::NAN, 0.0, -1.0, 75_000.0] {
        assert_eq!(known(bad, 0.2).unwrap_err(), Error::InvalidCapacity);
        assert_eq!(known(75.0, bad).unwrap_err(), Error::InvalidConsumption);
    }
}
