//! `draft` prints an enrollment that works.

use charge_sim::{Act, Car, Sim};
use charge_workflow::Kind;
use serde_json::{Value, json};

use crate::{booked, poll, run};

fn draft(sim: &Sim) -> (Value, String) {
    let run = run(sim, &["draft"]);
    (serde_json::from_str(&run.out).unwrap(), run.err)
}

fn enroll(sim: &Sim, enrollment: Value) {
    sim.host.put("policy.json", charge_sim::policy(Some(enrollment)).to_string());
}

#[test]
fn from_every_unenrolled_policy_a_draft_leads_to_a_raise() {
    for automation in [
        None,
        Some(Value::Null),
        Some(json!({ "schema_version": 1 })),
        Some(json!({ "schema_version": 2 })),
        Some(json!(7)),
    ] {
        let sim = booked();
        sim.host.put("policy.json", charge_sim::policy(automation).to_string());
        let (enrollment, _) = draft(&sim);
        assert_eq!(
            json!([
                enrollment["default_vehicle"],
                enrollment["daily_limit_percent"],
                enrollment["home_saved_locations"]
            ]),
            json!(["5YJ3E1EA7KF000001", 80, ["Home"]])
        );
        assert_ne!(enrollment["enrollment_id"], draft(&sim).0["enrollment_id"]);
        enroll(&sim, enrollment);
        assert_eq!(poll(&sim).unwrap().items[0].kind, Kind::Raised);
    }
}

#[test]
fn a_raised_limit_is_never_drafted_as_the_daily_one_and_choices_carry_over() {
    let sim = booked();
    sim.host.enroll("person_vehicles", json!({ "Anna": "Belka" }));
    sim.host.enroll("reserve_percent", 12.5);
    poll(&sim).unwrap();
    let (enrollment, notes) = draft(&sim);
    assert_eq!(
        json!([
            enrollment["daily_limit_percent"],
            enrollment["person_vehicles"],
            enrollment["reserve_percent"]
        ]),
        json!([null, { "Anna": "5YJ3E1EA7KF000001" }, 12.5])
    );
    assert!(notes.contains("Belka is still raised"), "{notes}");

    sim.world().cars[0].limit = 70;
    poll(&sim).unwrap();
    enroll(&sim, draft(&sim).0);
    assert_eq!(
        (poll(&sim).unwrap().items[0].kind, &sim.record(0)["baseline_limit"]),
        (Kind::Raised, &json!(70))
    );
}

#[test]
fn several_cars_get_no_guessed_default_or_daily_limit() {
    let sim = booked();
    sim.host.put("policy.json", charge_sim::policy(None).to_string());
    let second = Car::new(1, sim.world().now);
    sim.world().cars.push(second);
    assert_eq!(draft(&sim).0["daily_limit_percent"], 80);
    sim.world().cars[1].limit = 70;
    let data = &run(&sim, &["draft", "--json"]).json()["data"];
    assert!(
        data["enrollment"]["daily_limit_percent"].is_null()
            && data["enrollment"]["default_vehicle"].is_null()
    );
    assert!(data["warnings"][0].as_str().unwrap().starts_with("default_vehicle is null"));
}

#[test]
fn gates_of_another_zone_are_warned_of() {
    let sim = booked();
    poll(&sim).unwrap();
    sim.host.sql("UPDATE tz_state SET home_tz = 'Europe/Lisbon'");
    let (enrollment, notes) = draft(&sim);
    assert!(
        enrollment["home_timezone"] == "Europe/Lisbon"
            && notes.contains("a new enrollment will not clear it"),
        "{notes}"
    );
}

#[test]
fn a_limit_that_the_owner_raised_for_a_trip_is_not_drafted_either() {
    let sim = Sim::serve(19);
    poll(&sim).unwrap();
    sim.world().cars[0].limit = 100;
    poll(&sim).unwrap();
    enroll(&sim, Value::Null);
    let (enrollment, notes) = draft(&sim);
    assert!(
        enrollment["daily_limit_percent"] == 80
            && notes.contains("still raised above its daily 80%"),
        "{notes}"
    );
}

#[test]
fn a_car_that_would_hold_under_the_draft_is_named() {
    let sim = booked();
    sim.add_car(5);
    poll(&sim).unwrap();
    assert!(
        draft(&sim).1.contains("Belka would hold under this enrollment (earlier_epoch_raised)")
    );
}

#[test]
fn the_shared_daily_limit_is_kept_while_one_car_is_raised() {
    let sim = booked();
    sim.add_car(5);
    poll(&sim).unwrap();
    enroll(&sim, Value::Null);
    assert_eq!(
        (&draft(&sim).0["daily_limit_percent"], sim.world().commands()),
        (&json!(80), vec![92])
    );
}

#[test]
fn allowances_come_from_the_cars_own_year_when_it_needs_more() {
    // Every tenth day takes this many times the usual energy.
    for (hard_day, days, is_more) in [(1.1, 300, false), (1.5, 300, true), (1.5, 70, false)] {
        let sim = booked();
        let mut world = sim.world();
        world.cars[0].forget_drives();
        for day in 1..days {
            let start = world.at(-day, "09:00");
            let kwh = 10.2 * if day % 10 == 0 { hard_day } else { 1.0 };
            world.cars[0].log_drive(start, if day < 50 && days < 100 { 30.0 } else { 60.0 }, kwh);
        }
        drop(world);
        let (enrolled, notes) = draft(&sim);
        assert_eq!(enrolled["cold_buffer_fraction"], 0.1);
        assert_eq!(notes.contains("The enrolled allowances fell short"), is_more, "{notes}");

        sim.host.put("policy.json", charge_sim::policy(None).to_string());
        let first = draft(&sim).0;
        let cold = first["cold_buffer_fraction"].as_f64().unwrap();
        assert!(if is_more { (0.2..0.26).contains(&cold) } else { cold == 0.1 }, "{cold}");
        assert_eq!(first["highway_buffer_fraction"], cold);
    }
}

#[test]
fn the_charge_rate_is_the_slowest_enrolled_cars_median_at_home() {
    fn each_charge(change: fn(usize, &mut Value)) -> Act {
        Act::patch(move |body| {
            let charges = body["results"].as_array_mut().unwrap().iter_mut();
            charges.enumerate().for_each(|(nth, charge)| change(nth, charge));
        })
    }
    let unlabelled = each_charge(|_, charge| charge["saved_location"] = Value::Null);
    // The first two are elsewhere, so of the last ten at home, these five are half as fast.
    let mixed = each_charge(|nth, charge| {
        if nth >= 7 {
            charge["energy_added"] = json!(charge["energy_added"].as_f64().unwrap() / 2.0);
        }
    });
    let unfinished = each_charge(|_, charge| charge["ended_at"] = charge["started_at"].clone());
    for (act, km, rate) in [
        (each_charge(|_, _| {}), 30.0, json!(10.1)),
        (unlabelled.clone(), 0.0, json!(10.1)),
        (unlabelled, 40.0, Value::Null),
        (mixed, 0.0, json!(7.6)),
        (unfinished, 0.0, Value::Null),
        (Act::error(404), 0.0, Value::Null),
    ] {
        let sim = Sim::serve(19);
        sim.world().cars[0].at.km = km;
        sim.world().always("/charges", act);
        assert_eq!(draft(&sim).0["charge_rate_kw"], rate);
    }

    let sim = booked();
    sim.add_car(5);
    let not_enrolled = Car::new(2, sim.world().now);
    sim.world().cars.push(not_enrolled);
    sim.world().cars.iter_mut().zip([11.0, 5.0, 2.0]).for_each(|(car, kw)| car.power_kw = kw);
    assert_eq!(draft(&sim).0["charge_rate_kw"], 4.6);
    sim.host.enroll("charge_rate_kw", 7);
    assert_eq!(draft(&sim).0["charge_rate_kw"], 7);
    sim.world().log.clear();
    poll(&sim).unwrap();
    assert!(sim.world().requests("/charges").is_empty());
}

#[test]
fn a_draft_that_cannot_be_written_is_a_failure() {
    let sim = booked();
    let mut draft = sim.command(env!("CARGO_BIN_EXE_charge-status"));
    let output = draft.arg("draft").stdout(std::fs::File::create("/dev/full").unwrap()).output();
    let output = output.unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("output_failed"));
}
