//! A calendar that keeps changing.

use charge_sim::{Event, HOME, Presence, World};
use charge_types::Timestamp;
use chrono::{Datelike, TimeDelta};
use fastrand::Rng;

use crate::failures::pick;

/// Where a spare car may stand. The default car could drive there in a day, from home.
pub(crate) const COTTAGE_KM: f64 = -200.0;

/// Books a trip for a car, tomorrow or the day after, unless the car is taken then.
pub(crate) fn book(world: &mut World, car: usize, rng: &mut Rng) -> Option<String> {
    let day = rng.i64(1..=2);
    let (kind, out, back) = match rng.u32(..6) {
        0 => ("overnight trip", world.at(day, "09:00"), world.at(day + 1, "13:00")),
        1 => ("late evening", world.at(day, "18:30"), world.at(day + 1, "00:30")),
        2 => ("long day", world.at(day, "10:00"), world.at(day, "19:00")),
        _ => ("day trip", world.at(day, "08:10"), world.at(day, "13:00")),
    };
    let is_later = |event: &Event| {
        event.driven_by == Some(car) && event.presence == Presence::Live && event.end > out
    };
    if world.events.iter().any(is_later) {
        return None;
    }
    let (journey, km) = (format!("j{}", world.events.len()), rng.u32(40..=250));
    let venue = format!("Venue, km {km}");
    for (leg, from, to, start) in [("outbound", HOME, &*venue, out), ("return", &venue, HOME, back)]
    {
        world.events.push(Event {
            driven_by: Some(car),
            driver: (car > 0).then(|| format!("driver {car}")),
            ..Event::drive(&journey, leg, from, to, start)
        });
    }
    Some(format!("{journey}: {kind} of car {car}, {km} km each way, in {day} days"))
}

/// Whether a leg's car is on another journey at some time in a span. No car is in two places.
fn is_taken(world: &World, leg: &Event, from: Timestamp, to: Timestamp) -> bool {
    let others = || {
        world.events.iter().filter(|other| {
            other.driver == leg.driver
                && other.presence == Presence::Live
                && other.journey != leg.journey
        })
    };
    let ends_after =
        |journey: &str| others().any(|other| other.journey == journey && other.end > from);
    others().any(|other| other.start < to && ends_after(&other.journey))
}

/// Books a drive tomorrow in somebody else's car.
pub(crate) fn book_rental(world: &mut World) -> String {
    let (journey, start) = (format!("j{}", world.events.len()), world.at(1, "11:00"));
    let (from, to) = ("Airport overseas, km 0", "Hotel overseas, km 400");
    world
        .events
        .push(Event { driven_by: None, ..Event::drive(&journey, "rental", from, to, start) });
    format!("{journey}: a rental")
}

/// Books a day trip from the cottage tomorrow. Only `default_vehicle` assigns it.
pub(crate) fn book_from_cottage(world: &mut World, rng: &mut Rng) -> Option<String> {
    let journey = format!("cottage{}", world.home.day(world.now).0.day());
    if world.events.iter().any(|event| event.journey == journey) {
        return None;
    }
    let cottage = format!("Cottage, km {COTTAGE_KM}");
    // The spare car never really sets out, so the way back must begin beyond the default car's reach.
    let lake = format!("Lake, km {}", COTTAGE_KM - f64::from(rng.u32(105..=150)));
    for (leg, from, to, time) in
        [("outbound", &cottage, &lake, "09:00"), ("return", &lake, &cottage, "15:00")]
    {
        let drive = Event::drive(&journey, leg, from, to, world.at(1, time));
        world.events.push(Event { driven_by: None, ..drive });
    }
    Some(format!("{journey}: a trip from where the spare car stands"))
}

/// A journey that no car has set out on.
pub(crate) fn upcoming(world: &World, rng: &mut Rng) -> Option<String> {
    let margin = world.now + TimeDelta::hours(2);
    let is_upcoming = |event: &&Event| {
        event.presence == Presence::Live
            && world.events.iter().all(|leg| leg.journey != event.journey || leg.start > margin)
    };
    let upcoming: Vec<_> = world.events.iter().filter(is_upcoming).collect();
    rng.choice(upcoming).map(|event| event.journey.clone())
}

/// Changes an upcoming journey, as its owner or the drive engine does.
pub(crate) fn change(world: &mut World, rng: &mut Rng) -> Option<String> {
    let journey = upcoming(world, rng)?;
    let is_leg = |event: &Event| event.journey == journey && event.presence == Presence::Live;
    let legs: Vec<_> = world.events.iter().filter(|event| is_leg(event)).cloned().collect();
    let (serial, gone) = (world.events.len(), pick(rng, &[Presence::Cancelled, Presence::Deleted]));
    let copy = |leg: &Event| Event { id: format!("{}-{serial}", leg.id), ..leg.clone() };
    let what = match rng.u32(..6) {
        0 => {
            world.remove(&journey, gone);
            "cancelled"
        }
        1 => {
            world.remove(&journey, gone);
            world.events.extend(legs.iter().map(copy));
            "deleted and re-created"
        }
        2 => {
            world.events.push(Event { driven_by: None, ..copy(&pick(rng, &legs)) });
            "given a twin block"
        }
        3 => {
            // A detour on the way back makes the trip longer, which can call for a second raise.
            let last = legs.iter().max_by_key(|leg| leg.end).filter(|leg| leg.to == HOME)?;
            if is_taken(world, last, last.end, last.end + TimeDelta::hours(2)) {
                return None;
            }
            let (errand, shop) = (format!("j{serial}"), format!("Shop, km {}", rng.u32(10..40)));
            for (leg, from, to, after) in
                [("outbound", HOME, &*shop, 20), ("return", &shop, HOME, 60)]
            {
                let start = last.end + TimeDelta::minutes(after);
                let (driven_by, driver) = (last.driven_by, last.driver.clone());
                if driven_by.is_some() {
                    let drive = Event::drive(&errand, leg, from, to, start);
                    world.events.push(Event { driven_by, driver, ..drive });
                }
            }
            "followed by an errand"
        }
        _ => {
            let by = TimeDelta::hours(pick(rng, &[-1, 1, 2, 24]));
            let (first, last) =
                (legs.iter().map(|leg| leg.start).min()?, legs.iter().map(|leg| leg.end).max()?);
            if legs.iter().any(|leg| is_taken(world, leg, first + by, last + by)) {
                return None;
            }
            world.events.iter_mut().filter(|event| is_leg(event)).for_each(|leg| leg.shift(by));
            "moved"
        }
    };
    Some(format!("{journey} {what}"))
}
