//! The CSV reader of the `backtest_csv` example.

use energy_estimate::*;

use crate::log::read;

const HEADER: &str = "started_at,duration_min,distance_km,energy_kwh,outside_temp_c";

#[test]
fn the_sample_log_is_scored() {
    let drives =
        read(&include_bytes!("../../examples/backtest_csv/sample.csv")[..]).unwrap().drives;
    let result = crate::support::replay(&drives);
    assert_eq!((drives.len(), result.days.len(), result.skipped.too_short), (15, 5, 1));
}

#[test]
fn a_spreadsheets_file_reads_the_same() {
    let plain = format!("{HEADER}\n2027-01-04 23:10,,31.5,-0.5,4\n");
    let saved = "\u{feff}Energy_kWh,note,Started_At,duration_min,distance_km,outside_temp_c\r\n\
                 ,,,,,\r\n  \r\n-0.5,\"a, b\",2027-01-04T23:10:00-08:00,, 31.5 ,4\r\n";
    let expected = Drive {
        started_at: "2027-01-04T23:10:00Z".parse().unwrap(),
        distance: Km(31.5),
        energy: Kwh(-0.5),
        duration: None,
        outside: Some(Celsius(4.0)),
    };
    assert_eq!(read(plain.as_bytes()).unwrap().drives, [expected]);
    assert_eq!(read(saved.as_bytes()), read(plain.as_bytes()));
}

#[test]
fn a_bad_cell_is_named_with_its_line() {
    for (row, problem) in [
        ("01/02/2027,30,20,4,5", "line 2: started_at is \"01/02/2027\""),
        ("01-02-27,30,20,4,5", "line 2: started_at is \"01-02-27\""),
        ("2027-01-02,-30,20,4,5", "line 2: duration_min is -30"),
        ("2027-01-02,30,\"20,5\",4,5", "line 2: distance_km is \"20,5\""),
        ("2027-01-02,30,20,,5", "line 2: energy_kwh is \"\""),
        ("2027-01-02,30,20,4,NaN", "line 2: outside_temp_c is \"NaN\""),
        ("2027-01-02,30,20", "line 2: it has 3 cells"),
    ] {
        let error = read(format!("{HEADER}\n{row}\n").as_bytes()).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
    for header in [HEADER.replace(',', ";"), format!("{HEADER},energy_kwh"), String::new()] {
        assert!(read(header.as_bytes()).unwrap_err().contains(HEADER));
    }
}

#[test]
fn the_battery_at_each_end_is_read_when_both_columns_are_there() {
    let csv = format!("{HEADER},End_Percent,start_percent\n2027-01-04 08:00,30,20,4,5,,71\n");
    let started_at: DateTime<Utc> = "2027-01-04T08:00:00Z".parse().unwrap();
    let ended_at = started_at + TimeDelta::minutes(30);
    let expected =
        DriveLevels { started_at, ended_at, at_start: Some(Percent(71.0)), at_end: None };
    assert_eq!(read(csv.as_bytes()).unwrap().levels, [expected]);
    let half = read(format!("{HEADER},start_percent\n").as_bytes()).unwrap_err();
    assert!(half.contains("the column end_percent"), "{half}");
}
