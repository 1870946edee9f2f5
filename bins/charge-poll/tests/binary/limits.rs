//! Each stated limit, just under and just over, with a cap on time and memory.

use charge_sim::{Act, Car, Event, HOME, Sim};
use chrono::TimeDelta;
use serde_json::json;

use crate::{booked, capped};

/// The error's code, or else the first item's kind, at the limit and one past it.
fn around(limit: usize, prepare: impl Fn(&Sim, usize)) -> [String; 2] {
    [limit, limit + 1].map(|size| {
        let sim = booked();
        prepare(&sim, size);
        let reply = capped(&sim);
        reply["error"]["code"]
            .as_str()
            .or(reply["data"]["items"][0]["kind"].as_str())
            .unwrap()
            .to_owned()
    })
}

#[test]
fn a_stored_file() {
    let pad = |sim: &Sim, size| {
        let mut policy = sim.host.snapshot().remove("policy.json").unwrap();
        policy.resize(size, b' ');
        sim.host.put("policy.json", policy);
    };
    assert_eq!(around(1 << 20, pad), ["raised", "store_unsafe"]);
}

#[test]
fn the_fleet() {
    let grow = |sim: &Sim, cars| {
        let now = sim.world().now;
        sim.world().cars.extend((1..cars).map(|index| Car::new(index, now)));
    };
    assert_eq!(around(100, grow), ["raised", "too_many_vehicles"]);
}

fn fill_calendar(sim: &Sim, legs: usize) {
    let mut world = sim.world();
    let start = world.at(1, "17:00");
    let errand = |leg: usize| {
        Event::drive(
            &leg.to_string(),
            "outbound",
            HOME,
            HOME,
            start + TimeDelta::seconds(leg as i64),
        )
    };
    world.events.extend((2..legs).map(errand));
}

#[test]
fn legs_and_pages() {
    assert_eq!(around(2000, fill_calendar), ["raised", "too_many_legs"]);
    let one_a_page = |sim: &Sim, pages| {
        fill_calendar(sim, pages);
        sim.world().page_size = 1;
    };
    assert_eq!(around(40, one_a_page), ["raised", "too_many_legs"]);
}

#[test]
fn a_reply_may_have_sixteen_mebibytes_and_no_more() {
    for (size, code) in
        [(16 << 20, json!(null)), ((16 << 20) + 1, json!("provider_reply_too_large"))]
    {
        let sim = booked();
        let mut body = br#"{"status":"awake"}"#.to_vec();
        body.resize(size, b' ');
        sim.world().always("/status", Act::Reply(200, body));
        assert_eq!(capped(&sim)["data"]["items"][0]["code"], code);
    }
}
