//! A few simulated days. The script plays only the owner; every other line is what the workflow did.

use std::time::Duration;

use charge_cli::say;
use charge_planner::{HomeTime, decide};
use charge_sim::{Plug, Presence, Sim};
use charge_survey::{Authority, Survey};
use charge_types::{Result, limits};
use charge_workflow::{Kind, poll};

use crate::Outcome;

const CRON: Duration = Duration::from_mins(15);

struct Story {
    sim: Sim,
    last_kind: Kind,
    was_home: bool,
}

pub(crate) fn run() -> Outcome {
    let mut story = Story {
        sim: Sim::at("America/Chicago", "2027-01-11T18:00:00"),
        last_kind: Kind::Unchanged,
        was_home: true,
    };
    say("A simulated Tesla, Belka, has a daily limit of 80%. Cron polls every 15 minutes.");

    say("\n1. A long drive");
    story.book("lake", 150)?;
    story.poll_until(1, "18:00")?;

    say("\n2. An unplugged car");
    story.sim.world().cars[0].plug = Plug::Out;
    story.book("ski", 160)?;
    story.poll_until(0, "21:00")?;
    story.sim.world().cars[0].plug = Plug::In;
    story.tell("owner", "plugs the car in");
    story.poll_until(1, "06:30")?;

    say("\n3. A cancelled trip");
    story.sim.world().remove("ski", Presence::Cancelled);
    story.tell("owner", "cancels the meeting");
    story.poll_until(0, "18:00")?;

    say("\n4. The owner takes over");
    story.sim.world().cars[0].level = 70.0;
    story.tell("owner", "comes back from errands with 70%");
    story.book("coast", 140)?;
    story.poll_until(0, "20:00")?;
    let now = story.sim.world().now;
    story.sim.world().cars[0].set_limit(100, now);
    story.tell("owner", "sets 100% in the Tesla app");
    story.poll_until(1, "23:00")?;

    let world = story.sim.world();
    say(format_args!(
        "\nCommands sent: {:?}. Notices: {}. The owner's {}% was left alone.",
        world.commands(),
        world.notices.len(),
        world.cars[0].limit
    ));
    Ok(())
}

impl Story {
    fn tell(&self, who: &str, what: impl std::fmt::Display) {
        let world = self.sim.world();
        say(format_args!("{}  {who:<8}  {what}", world.home.local(world.now).format("%a %R")));
    }

    /// Books tomorrow's trip, and shows the planner's arithmetic for it.
    fn book(&self, name: &str, km: u32) -> Result<()> {
        self.sim.world().book(0, name, km);
        self.tell(
            "calendar",
            format_args!("tomorrow: {km} km to the {name} venue at 08:00, back at 14:00"),
        );
        self.sim.with_sources(|sources| {
            let authority = Authority::establish(sources)?;
            let (time, deadline) = (
                HomeTime::new(sources.clock.now(), authority.enrollment()),
                sources.clock.monotonic() + limits::PLANNING,
            );
            let survey = Survey::take(sources, &authority, &[], time, deadline)?;
            for need in survey.cars.iter().filter_map(|car| decide(&survey.context, car).need) {
                let (trip, per_km, kwh) = (need.tomorrow, need.consumption.0, need.capacity.0);
                let sum = format!(
                    "{:.0} km × {per_km:.2} kWh/km × {:.1} ÷ {kwh:.0} kWh + {}% reserve",
                    trip.distance.0, trip.multiplier, trip.reserve.0
                );
                self.tell("forecast", format_args!("{sum} → {}%", trip.required));
            }
            Ok(())
        })
    }

    /// Polls as cron would, and tells each change.
    fn poll_until(&mut self, days: i64, time: &str) -> Result<()> {
        let (sim, end) = (&self.sim, self.sim.world().at(days, time));
        while sim.world().now < end {
            let (car, told) = {
                let world = sim.world();
                (world.cars[0].clone(), world.notices.len())
            };
            if car.at.is_home() != self.was_home {
                self.tell(
                    "car",
                    format_args!(
                        "{} with {:.0}%",
                        if self.was_home { "is on the road" } else { "is back home" },
                        car.level
                    ),
                );
            }
            self.was_home = car.at.is_home();
            for item in sim.with_effects(poll)?.items {
                if item.kind != self.last_kind
                    && !matches!(item.kind, Kind::Waiting | Kind::Unchanged)
                {
                    self.tell("poll", &item);
                }
                self.last_kind = item.kind;
            }
            let notices = sim.world().notices[told..].join("\n");
            for line in notices.lines().filter(|line| !line.is_empty()) {
                self.tell("notice", line);
            }
            let mut world = sim.world();
            let late = Duration::from_millis(
                world.now.timestamp_millis() as u64 % CRON.as_millis() as u64,
            );
            world.advance(CRON - late);
        }
        Ok(())
    }
}
