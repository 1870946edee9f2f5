//! A simulated host on the real clock, for the real binaries.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use charge_sim::{Act, Plug, Presence, Sim, World, policy};
use charge_types::Limit;

use crate::say::{Outcome, say};

const BINARIES: [&str; 3] = ["charge-poll", "charge-status", "charge-enroll"];
const EVENTS: &str = "  limit N      the owner sets N% in the Tesla app
  unplug, plug the cable
  finish       the booked drives are over
  cancel       the booked drives are cancelled
  book KM      a new trip tomorrow, KM each way
  next-evening a day passes: the car charges and makes its drives, and no poll runs
  lose-reply   the car takes the next command, but its answer is lost";

/// Serves until it is killed.
pub(crate) fn run(dir: &Path, unenrolled: bool) -> Outcome {
    fs::create_dir_all(dir)?;
    if fs::read_dir(dir)?.next().is_some() {
        return Err(format!("{} is not empty; name a new folder", dir.display()).into());
    }
    let dir = dir.canonicalize()?;
    // From 22:00 the notice no longer waits for bedtime.
    let sim = Sim::serve_in(&dir, 22)?;
    sim.world().book(0, "lake", 150);
    log_a_year(&mut sim.world());
    if unenrolled {
        sim.host.put("policy.json", format!("{:#}\n", policy(None)));
    }
    fs::write(dir.join("events"), "")?;
    let mut events = BufReader::new(File::open(dir.join("events"))?);
    say(banner(&dir, unenrolled)?)?;
    let mut line = Vec::new();
    loop {
        while events.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let event = String::from_utf8_lossy(&std::mem::take(&mut line)).trim().to_owned();
            if event == "next-evening" {
                sim.skip_a_day();
            } else if happen(&mut sim.world(), &event).is_none() {
                say(format_args!("unknown event {event:?}; these exist:\n{EVENTS}"))?;
                continue;
            }
            say(format_args!("event: {event}"))?;
        }
        let mut world = sim.world();
        let commands = world.commands().into_iter();
        let mut news: Vec<_> =
            commands.map(|percent| format!("command: set the limit to {percent}%")).collect();
        world.log.clear();
        news.extend(world.notices.drain(..).map(|notice| format!("notice:\n{notice}")));
        news.extend(
            world.violations.drain(..).map(|violation| format!("BROKEN RULE: {violation}")),
        );
        drop(world);
        news.iter().try_for_each(say)?;
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn banner(dir: &Path, unenrolled: bool) -> io::Result<String> {
    let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
    let demo = std::env::current_exe()?;
    let built = demo.parent().unwrap_or(Path::new("."));
    let mut commands = Vec::new();
    if !BINARIES.iter().all(|name| built.join(name).exists() || is_on_path(name)) {
        let manifest =
            quoted(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../Cargo.toml").canonicalize()?);
        let release = if cfg!(debug_assertions) { "" } else { " --release" };
        commands.push(format!(
            "cargo build --manifest-path {manifest}{release} -p {}",
            BINARIES.join(" -p ")
        ));
    }
    // Installed binaries come first, so that the sandbox can rehearse an installation.
    commands.push(format!(
        "export CHARGE_CONFIG={} PATH=\"$PATH\":{}",
        quoted(&dir.join("config.toml")),
        quoted(built)
    ));
    commands.push(if unenrolled { "charge-enroll" } else { "charge-status plan" }.to_owned());
    commands
        .extend(["charge-poll", "charge-status check", "charge-status history"].map(str::to_owned));
    Ok(format!(
        "A simulated host is running. It is bedtime there, and the car Belka has 300 km to drive tomorrow.\n\
         In another terminal:\n\n  {}\n\n\
         To play an event: echo 'limit 70' >> {}\n\n{EVENTS}\n\nCommands and notices appear below. Stop with Ctrl-C.",
        commands.join("\n  "),
        quoted(&dir.join("events")),
    ))
}

fn is_on_path(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(name).exists())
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
