//! `--assign`.

use charge_sim::{Act, Car, Run, Sim};
use serde_json::{Map, Value, json};

use crate::{ENROLL, answering, booked, enrollment, refusal_of, unenrolled};

const STRELKA: &str = "5YJ3E1EA7KF000002";

/// The usual trip, and a second car that the enrollment does not name.
fn two_cars() -> Sim {
    let sim = booked();
    let second = Car::new(1, sim.world().now);
    sim.world().cars.push(second);
    sim
}

fn assign(sim: &Sim, assignment: &str) -> Run {
    answering("yes", sim.command(ENROLL).args(["--assign", assignment]))
}

#[test]
fn a_trip_is_given_to_a_car_in_the_same_epoch_and_taken_back() {
    let sim = two_cars();
    let before = enrollment(&sim);
    let run = assign(&sim, "trip=Strelka");
    assert!(
        run.out.contains("trip → Strelka  [was: the usual car]") && !run.out.contains("Warning"),
        "{run:?}"
    );
    assert_eq!(
        (run.code, &enrollment(&sim)["event_vehicles"]),
        (Some(0), &json!({ "trip": STRELKA }))
    );
    sim.poll_in_process().unwrap();
    assert_eq!(sim.world().requests(&format!("{STRELKA}/command")).len(), 1);
    assert_eq!(sim.world().commands().len(), 1);
    assert_eq!((assign(&sim, "trip=").code, enrollment(&sim)), (Some(0), before));
}

#[test]
fn an_id_that_no_drive_has_or_that_cannot_be_checked_is_warned_of() {
    let sim = two_cars();
    let warning =
        |assignment| assign(&sim, assignment).out.lines().next().unwrap().to_owned() + "\n";
    let mut warnings = warning(r#"["a=b","2027-01-15"]=Strelka"#) + &warning("other=");
    sim.world().always("events?", Act::error(404));
    warnings += &warning("trip=Strelka");
    insta::assert_snapshot!(warnings, @r#"
    Warning: No drive within 14 days has the ID "["a=b","2027-01-15"]". `charge-status plan` prints each trip's.
    Warning: "other" is not assigned to any car.
    Warning: The calendar could not be read (calendar_unavailable), so the ID "trip" was not checked.
    "#);
    assert_eq!(enrollment(&sim)["event_vehicles"].as_object().unwrap().len(), 2);
}

#[test]
fn an_unknown_car_is_refused_with_the_known_names_and_a_full_map_with_what_to_remove() {
    let sim = two_cars();
    let told = refusal_of(&sim, &["--assign", "trip=Ghost"]);
    assert!(told.ends_with(&format!("\"Strelka\" or {STRELKA}]\n")), "{told}");

    let past = (1..1000).map(|nth| format!("past{nth}")).chain(["trip".to_owned()]);
    sim.host
        .enroll("event_vehicles", past.map(|id| (id, json!("Belka"))).collect::<Map<_, Value>>());
    insta::assert_snapshot!(
        refusal_of(&sim, &["--assign", "trip-return=Belka"]),
        @r#"event_vehicles_full: event_vehicles can hold 1,000 entries. Remove past ones with `charge-enroll --assign ID=`. [999 have no drive within 14 days, such as ["past1", "past10", "past100", "past101", "past102"]]"#
    );
    let swap = ["--assign", "past1=", "--assign", "trip-return=Belka"];
    assert_eq!(answering("yes", sim.command(ENROLL).args(swap)).code, Some(0));
}

#[test]
fn an_assignment_needs_an_id_an_equals_sign_and_an_enrollment() {
    let sim = unenrolled();
    assert_eq!(["trip", "=Belka"].map(|text| assign(&sim, text).code), [Some(2); 2]);
    assert!(refusal_of(&sim, &["--assign", "trip=Belka"]).starts_with("charge_unenrolled"));
}
