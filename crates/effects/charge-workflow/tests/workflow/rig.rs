//! What every scenario shares.

use charge_sim::{Act, PROSE, Plug, Sim, World};
use charge_types::{Code, Limit, Result};
use charge_workflow::{Kind, Manual, Notice, Report};
use serde_json::Value;

pub(crate) const NEXT_EPOCH: &str = "ffffffffffffffffffffffffffffffff";

/// The evening before the usual trip.
pub(crate) fn booked() -> Sim {
    let sim = Sim::evening();
    sim.world().book(0, "trip", 150);
    sim
}

/// The same at 22:00, when the notice no longer waits. The car has only just been plugged in.
pub(crate) fn booked_at_bedtime() -> Sim {
    let sim = Sim::at("America/Chicago", "2027-01-14T22:00:00");
    sim.world().book(0, "trip", 150);
    sim
}

/// The same, after the raise and its notice.
pub(crate) fn raised_and_told() -> Sim {
    let sim = booked_at_bedtime();
    assert_eq!((sim.item(), sim.notices().len()), ((Kind::Raised, None), 1));
    sim
}

/// The usual trip, after the raise at 19:00.
pub(crate) fn raised() -> Sim {
    let sim = booked();
    assert_eq!(sim.item(), (Kind::Raised, None));
    sim
}

/// The usual trip, at 17:00 the next day with the car back home.
pub(crate) fn back_home() -> Sim {
    let sim = raised();
    sim.world().advance_to(1, "17:00");
    sim
}

/// The bullets of the notice that a poll sends now or, if that waits, at 22:00. The trip's own
/// figures are left out.
pub(crate) fn lines(sim: &Sim) -> Vec<String> {
    sim.world().notices.clear();
    if sim.poll().notice == Notice::Waiting {
        let bedtime = sim.world().at(0, "22:00");
        let wait = (bedtime - sim.world().now).to_std().unwrap_or_default();
        sim.world().advance(wait);
        sim.poll();
    }
    let text = sim.notices().concat();
    let bullets = text.lines().filter_map(|line| line.strip_prefix("• "));
    bullets.filter(|line| !line.starts_with("Выезд")).map(str::to_owned).collect()
}

/// Puts the first car at a kilometre post, awake.
pub(crate) fn park_at(sim: &Sim, km: f64, plug: Plug) {
    let mut world = sim.world();
    let now = world.now;
    let car = &mut world.cars[0];
    (car.at.km, car.plug, car.busy_at) = (km, plug, now);
}

pub(crate) fn held(code: Code) -> (Kind, Option<Code>) {
    (Kind::Held, Some(code))
}

pub(crate) trait Scenario {
    fn try_poll(&self) -> Result<Report>;
    fn set_limit(&self, selector: &str, percent: u8, confirmation: &str) -> Result<Manual>;
    /// Changes the world as the first car's preflight begins.
    fn before_preflight(&self, change: impl Fn(&mut World) + Send + Sync + 'static);
    /// Changes every state that Tessie serves.
    fn patch_state(&self, change: impl Fn(&mut Value) + Send + Sync + 'static);
    fn commands(&self) -> Vec<u32>;
    fn notices(&self) -> Vec<String>;

    #[track_caller]
    fn poll(&self) -> Report {
        self.try_poll().unwrap()
    }

    /// Polls, and returns the only item's kind and code.
    #[track_caller]
    fn item(&self) -> (Kind, Option<Code>) {
        let report = self.poll();
        assert_eq!(report.items.len(), 1, "{report:?}");
        (report.items[0].kind, report.items[0].code)
    }

    #[track_caller]
    fn refusal(&self) -> Code {
        self.try_poll().unwrap_err().code
    }

    /// The only notice so far.
    #[track_caller]
    fn notice(&self) -> String {
        let [notice] = self.notices().try_into().unwrap();
        notice
    }
}

impl Scenario for Sim {
    fn try_poll(&self) -> Result<Report> {
        let started = self.world().monotonic;
        let result = self.poll_in_process();
        assert!((self.world().monotonic - started).as_secs() < 200, "the host has stopped waiting");
        let said = result
            .as_ref()
            .map_or_else(ToString::to_string, |report| serde_json::to_string(report).unwrap());
        for secret in [PROSE, "36.1", "86.7", "Birch"] {
            assert!(!said.contains(secret) && !self.notices().concat().contains(secret), "{said}");
        }
        result
    }

    fn set_limit(&self, selector: &str, percent: u8, confirmation: &str) -> Result<Manual> {
        let percent = Limit::new(percent).unwrap();
        self.with_effects(|sources, effects| {
            charge_workflow::set_limit(sources, effects, selector, percent, confirmation)
        })
    }

    fn before_preflight(&self, change: impl Fn(&mut World) + Send + Sync + 'static) {
        self.world().once("/vehicles", 2, Act::run(change));
    }

    fn patch_state(&self, change: impl Fn(&mut Value) + Send + Sync + 'static) {
        self.world().always("/state", Act::patch(change));
    }

    fn commands(&self) -> Vec<u32> {
        self.world().commands()
    }

    fn notices(&self) -> Vec<String> {
        self.world().notices.clone()
    }
}

/// Puts a FIFO in a file's place. Opening one for reading blocks.
pub(crate) fn fifo(path: &std::path::Path) {
    let _ = std::fs::remove_file(path);
    assert!(
        std::process::Command::new("mkfifo")
            .args(["-m", "600"])
            .arg(path)
            .status()
            .unwrap()
            .success()
    );
}

/// The names and bytes of the samples in a folder of `fixtures/`, in order.
pub(crate) fn fixtures(folder: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
    let files =
        std::fs::read_dir(format!("{}/../../../fixtures/{folder}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .flatten();
    let files = files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()));
    files.collect::<std::collections::BTreeMap<_, _>>().into_iter()
}
