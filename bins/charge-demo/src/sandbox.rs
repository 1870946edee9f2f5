//! A simulated host on the real clock, for the real binaries.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use charge_cli::say;
use charge_sim::{Act, Plug, Presence, Sim, World, policy};
use charge_types::Limit;

use crate::Outcome;

const EVENTS: &str = "  limit N      the owner sets N% in the Tesla app
  unplug, plug the cable
  finish       the booked drives are over
  cancel       the booked drives are cancelled
  book KM      a new trip tomorrow, KM each way
  lose-reply   the car takes the next command, but its answer is lost";

/// Serves until it is killed.
pub(crate) fn run(dir: &Path, unenrolled: bool) -> Outcome {
    fs::create_dir_all(dir)?;
    if fs::read_dir(dir)?.next().is_some() {
        return Err(format!("{} is not empty; name a new folder", dir.display()).into());
    }
    let dir = dir.canonicalize()?;
    let sim = Sim::serve_in(&dir, 19)?;
    sim.world().book(0, "lake", 150);
    log_a_year(&mut sim.world());
    if unenrolled {
        sim.host.put("policy.json", format!("{:#}\n", policy(None)));
    }
    fs::write(dir.join("events"), "")?;
    let mut events = BufReader::new(File::open(dir.join("events"))?);
    let quoted =
        |name: &str| format!("'{}'", dir.join(name).to_string_lossy().replace('\'', r"'\''"));
    say(format_args!(
        "A simulated host is running. It is evening there, and the car Belka has 300 km to drive tomorrow.\n\
         In another terminal:\n\n  export CHARGE_CONFIG={}\n  charge-status check\n  charge-status {}\n  charge-poll\n  charge-status\n\n\
         To play the owner: echo 'limit 70' >> {}\n\n{EVENTS}\n\nCommands and notices appear below. Stop with Ctrl-C.",
        quoted("config.toml"),
        if unenrolled { "draft" } else { "plan" },
        quoted("events"),
    ));
    let mut line = Vec::new();
    loop {
        let mut world = sim.world();
        while events.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let event = String::from_utf8_lossy(&std::mem::take(&mut line)).trim().to_owned();
            match happen(&mut world, &event) {
                Some(()) => say(format_args!("event: {event}")),
                None => say(format_args!("unknown event {event:?}; these exist:\n{EVENTS}")),
            }
        }
        world
            .commands()
            .iter()
            .for_each(|percent| say(format_args!("command: set the limit to {percent}%")));
        world.log.clear();
        world.notices.drain(..).for_each(|notice| say(format_args!("notice:\n{notice}")));
        world
            .violations
            .drain(..)
            .for_each(|violation| say(format_args!("BROKEN RULE: {violation}")));
        drop(world);
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn happen(world: &mut World, event: &str) -> Option<()> {
    let now = world.now;
    match event.split_whitespace().collect::<Vec<_>>()[..] {
        ["limit", percent] => {
            world.cars[0].set_limit(Limit::new(percent.parse::<u8>().ok()?)?.get(), now)
        }
        ["unplug"] => world.cars[0].plug = Plug::Out,
        ["plug"] => world.cars[0].plug = Plug::In,
        ["finish"] => world.finish_drives(),
        ["cancel"] => {
            world.events.iter_mut().for_each(|event| event.presence = Presence::Cancelled)
        }
        ["book", km] => {
            world.book(0, &format!("trip{}", world.events.len()), km.parse::<u16>().ok()?.into())
        }
        ["lose-reply"] => world.once("POST", 1, Act::LoseReply),
        _ => return None,
    }
    Some(())
}

/// A varied year before the car's month of commuting, so that `backtest` has something to show.
fn log_a_year(world: &mut World) {
    let mut rng = fastrand::Rng::with_seed(1);
    for days in 32..400 {
        let (start, km) = (world.at(-days, "09:00"), 20.0 + 120.0 * rng.f64());
        let kwh = km * world.cars[0].kwh_per_km * (0.85 + 0.15 * (rng.f64() + rng.f64()));
        world.cars[0].log_drive(start, km, kwh);
    }
}
