//! Recorded Tessie replies and a month of a real car's drives, from the folder in `CHARGE_TEST_DATA`.

use std::fs;
use std::path::Path;

use charge_sim::{Act, Sim};
use chrono::{NaiveDate, NaiveTime, TimeDelta};
use serde_json::{Value, json};

use crate::run;

/// The recorded state with the simulated car's VIN and time, and the limit that commands have left it with.
fn recorded_as(recorded: &Value, simulated: &Value) -> Value {
    let mut state = recorded.clone();
    state["vin"] = simulated["vin"].clone();
    state["charge_state"]["charge_limit_soc"] =
        simulated["charge_state"]["charge_limit_soc"].clone();
    for section in state
        .as_object_mut()
        .unwrap()
        .values_mut()
        .filter(|section| section.get("timestamp").is_some())
    {
        section["timestamp"] = simulated["charge_state"]["timestamp"].clone();
    }
    state
}

#[test]
#[ignore = "needs the outside data that CHARGE_TEST_DATA names"]
fn recorded_replies_and_real_drives_give_the_limit_worked_out_separately() {
    let data = std::env::var_os("CHARGE_TEST_DATA").unwrap();
    let text = |name: &str| fs::read_to_string(Path::new(&data).join(name)).unwrap();
    let reply =
        |name: &str| serde_json::from_str::<Value>(&text(&format!("tessie/{name}.json"))).unwrap();
    let sim = Sim::serve(22);
    let mut world = sim.world();
    let now = world.now;

    let (state, fleet) =
        (reply("recorded/ha_state_charging_abridged"), reply("recorded/ha_vehicles_abridged"));
    let place = json!({ "latitude": state["drive_state"]["latitude"], "longitude": state["drive_state"]["longitude"], "saved_location": "Home" });
    world.always("/location", Act::json(200, &place));
    world.always(
        "origins=-30.22,-97.62",
        Act::patch(|road| road["rows"][0]["elements"][0]["distance"]["value"] = json!(400)),
    );
    world
        .always("/state", Act::patch(move |simulated| *simulated = recorded_as(&state, simulated)));
    world.always(
        "/vehicles",
        Act::patch(move |simulated| {
            let mut row = fleet["results"][0].clone();
            row["last_state"] =
                recorded_as(&row["last_state"], &simulated["results"][0]["last_state"]);
            row["vin"] = row["last_state"]["vin"].clone();
            simulated["results"][0] = row;
        }),
    );
    let mut health = reply("spec-examples/battery_health_vin_with_timeframe");
    for (point, days) in [(0, 60), (1, 5)] {
        health["results"][point]["timestamp"] = json!((now - TimeDelta::days(days)).timestamp());
    }
    world.always("battery_health", Act::json(200, &health));
    let drive = |line: &str| {
        let [day, minutes, km, kwh, _] = line.split(',').collect::<Vec<_>>()[..] else {
            return None;
        };
        let age = NaiveDate::from_ymd_opt(2018, 2, 1)? - day.parse::<NaiveDate>().ok()?;
        let [minutes, km, kwh] = [minutes, km, kwh].map(|field| field.parse::<f64>().ok());
        // This log has only dates, and midnight UTC says so.
        let start = (now - age).date_naive().and_time(NaiveTime::MIN).and_utc().timestamp();
        let row = json!({ "started_at": start, "ended_at": start + (minutes? * 60.0) as i64, "odometer_distance": km? / 1.609_344, "energy_used": kwh? });
        (1..30).contains(&age.num_days()).then_some(row)
    };
    world.always("/drives", Act::json(200, &json!({ "results": text("drives/vw_egolf.csv").lines().filter_map(drive).collect::<Vec<_>>() })));
    world.book(0, "trip", 215);
    drop(world);

    // The 102 drives of 3 to 31 January 2018 give 0.14697 kWh/km at a 7-day half-life, with their
    // start-up cost, and the two capacity points 96.945 kWh:
    // 430 km × 0.14697 × 1.2 ÷ 96.945 + 10% = 88.2%, so 89.
    let raise = run(&sim, &["--json"]);
    sim.world().finish_drives();
    let restore = run(&sim, &["--json"]);
    let world = sim.world();
    eprintln!("{}{}\n{}", raise.out, world.notices.concat(), restore.out);
    assert_eq!((world.commands(), world.notices.len()), (vec![89, 80], 1));
    assert_eq!(
        [&raise, &restore].map(|run| run.json()["data"]["items"][0]["kind"].clone()),
        ["raised", "restored"]
    );
}
