//! A few simulated days. The script plays the owner and the operator; every other line is what the
//! workflow did.

use std::time::Duration;

use charge_charts::charge_over_time;
use charge_diagnostics::{draft, plan};
use charge_sim::{Event, HOME, Plug, Presence, Sim};
use charge_workflow::Kind;

use crate::say::{Outcome, say};

const CRON: Duration = Duration::from_mins(15);

struct Story {
    sim: Sim,
    last_kind: Kind,
    was_home: bool,
}

pub(crate) fn run() -> Outcome {
    let mut story = Story {
        sim: Sim::at("America/Chicago", "2027-01-08T18:00:00"),
        last_kind: Kind::Unchanged,
        was_home: true,
    };
    say("A simulated Tesla, Belka, has a daily limit of 80%. Cron polls every 15 minutes.")?;

    say("\n1. A weekend away")?;
    story.book_weekend()?;
    story.poll_until(2, "09:00")?;
    story.sim.world().cars[0].level = 95.0;
    story.tell("owner", "charges to 95% before the drive home")?;
    story.poll_until(1, "18:00")?;

    say("\n2. A long drive")?;
    story.book("lake", 150)?;
    story.poll_until(1, "18:00")?;

    say("\n3. An unplugged car")?;
    story.sim.world().cars[0].plug = Plug::Out;
    story.book("ski", 160)?;
    story.poll_until(0, "21:00")?;
    story.sim.world().cars[0].plug = Plug::In;
    story.tell("owner", "plugs the car in")?;
    story.poll_until(1, "06:30")?;

    say("\n4. A cancelled trip")?;
    story.sim.world().remove("ski", Presence::Cancelled);
    story.tell("owner", "cancels the meeting")?;
    story.poll_until(0, "18:00")?;

    say("\n5. The owner takes over")?;
    story.sim.world().cars[0].level = 70.0;
    story.tell("owner", "comes back from errands with 70%")?;
    story.book("coast", 140)?;
    story.poll_until(0, "20:00")?;
    let now = story.sim.world().now;
    story.sim.world().cars[0].set_limit(100, now);
    story.tell("owner", "sets 100% in the Tesla app")?;
    story.poll_until(1, "23:00")?;

    story.tell("poll", format_args!("has left the limit at {}%", story.limit()))?;

    say("\n6. The operator resumes")?;
    story.poll_until(1, "12:00")?;
    let now = story.sim.world().now;
    story.sim.world().cars[0].set_limit(80, now);
    story.tell("owner", "sets the usual 80% again")?;
    // Only `charge-enroll` may link the code that writes a policy, so the simulator writes its draft.
    let draft = story.sim.with_sources(|sources| draft(sources, &story.sim.shared, None))?;
    story
        .sim
        .host
        .edit("policy.json", |policy| policy["charge_automation"] = draft.enrollment.to_json());
    story.tell("operator", "runs charge-enroll")?;
    story.poll_until(0, "18:00")?;
    story.sim.world().cars[0].level = 70.0;
    story.tell("owner", "comes back from errands with 70%")?;
    story.book("farm", 145)?;
    story.poll_until(1, "18:00")?;

    let world = story.sim.world();
    say(format_args!("\nCommands sent: {:?}. Notices: {}.", world.commands(), world.notices.len()))
}

impl Story {
    fn limit(&self) -> u32 {
        self.sim.world().cars[0].limit
    }

    fn tell(&self, who: &str, what: impl std::fmt::Display) -> Outcome {
        let world = self.sim.world();
        say(format_args!("{}  {who:<8}  {what}", world.home.local(world.now).format("%a %R")))
    }

    /// Books a night at a hotel, and draws the charge as `charge-status plan` does.
    fn book_weekend(&self) -> Outcome {
        const HOTEL: &str = "Hotel, km 290";
        for (way, from, to, day, time) in
            [("outbound", HOME, HOTEL, 1, "08:00"), ("return", HOTEL, HOME, 2, "14:00")]
        {
            let mut world = self.sim.world();
            let block = Event::drive("hotel", way, from, to, world.at(day, time));
            world.events.push(Event { kind: format!("lodging_{way}"), ..block });
        }
        self.tell("calendar", "290 km to a hotel on Saturday, and back on Sunday")?;
        let plan = self.sim.with_sources(|sources| plan(sources, sources.clock.now()))?;
        let home = self.sim.world().home;
        let mut lines = plan.items.iter().filter_map(|car| car.timeline.as_ref());
        lines.try_for_each(|line| say(format_args!("\n{}\n", charge_over_time(line, home))))
    }

    /// Books tomorrow's trip, and shows the planner's arithmetic for it.
    fn book(&self, name: &str, km: u32) -> Outcome {
        self.sim.world().book(0, name, km);
        let trip = format!("tomorrow: {km} km to the {name} venue at 08:00, back at 14:00");
        self.tell("calendar", trip)?;
        for car in self.sim.with_sources(|sources| plan(sources, sources.clock.now()))?.items {
            let (Some(sums), Some(required)) = (car.arithmetic, car.item.required_percent) else {
                continue;
            };
            let sum = format!(
                "{:.0} km × {:.2} kWh/km × {:.1} ÷ {:.0} kWh + {}% reserve → {required}%",
                sums.distance_km,
                sums.consumption_kwh_per_km,
                sums.multiplier,
                sums.capacity_kwh,
                sums.reserve_percent
            );
            self.tell("forecast", sum)?;
        }
        Ok(())
    }

    /// Polls as cron would, and tells each change.
    fn poll_until(&mut self, days: i64, time: &str) -> Outcome {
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
                )?;
            }
            self.was_home = car.at.is_home();
            for item in sim.poll_in_process()?.items {
                if item.kind != self.last_kind
                    && !matches!(item.kind, Kind::Waiting | Kind::Unchanged)
                {
                    self.tell("poll", &item)?;
                }
                self.last_kind = item.kind;
            }
            let notices = sim.world().notices[told..].join("\n");
            for line in notices.lines().filter(|line| !line.is_empty()) {
                self.tell("notice", line)?;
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
