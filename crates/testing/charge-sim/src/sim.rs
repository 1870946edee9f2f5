//! A world and a host folder, put together for one test or demo.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::MutexGuard;
use std::time::{Duration, SystemTime};

use charge_survey::Sources;
use charge_types::{Clock, HomeZone, Timestamp};
use charge_workflow::{Effects, Report};
use chrono::{TimeDelta, Timelike};
use gate_store::{PrivateDir, WritableDir};
use nanoclaw_host::{Checkout, FileOutbox};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::host::write_private;
use crate::{Car, Gateway, HostFolder, OWNER, Shared, StoreView, World, digest};

/// An enrolled household with one car. Dropping it fails the test if a rule was broken.
pub struct Sim {
    /// The world, which is also the in-process network.
    pub shared: Shared,
    /// The host's folder.
    pub host: HostFolder,
    /// The same, as the product sees it.
    pub checkout: Checkout,
    /// The host's own connection, which keeps the WAL alive.
    pub database: rusqlite::Connection,
    gateway: Option<Gateway>,
    scratch: Option<TempDir>,
}

impl Sim {
    /// On a simulated clock that reads 19:00 on 14 January 2027 in Chicago.
    pub fn evening() -> Self {
        Self::at("America/Chicago", "2027-01-14T19:00:00")
    }

    /// On a simulated clock that reads this wall time in this zone.
    pub fn at(zone: &str, local: &str) -> Self {
        let home = HomeZone::parse(zone).expect("a zone");
        let now = home.instant(local.parse().expect("a wall time")).expect("a time in range");
        Self::in_scratch(|dir| Self::create(dir, home, now))
    }

    /// For the real binaries: see [`Sim::serve_in`].
    pub fn serve(hour: u32) -> Self {
        Self::in_scratch(|dir| Self::serve_in(dir, hour))
    }

    /// On the real clock, behind a loopback gateway, in a zone where it is now this hour.
    pub fn serve_in(dir: &Path, hour: u32) -> io::Result<Self> {
        let now = Timestamp::from(SystemTime::now());
        let west = (now.hour() as i32 - hour as i32 + 12).rem_euclid(24) - 12;
        let mut sim =
            Self::create(dir, HomeZone::parse(&format!("Etc/GMT{west:+}")).expect("a zone"), now)?;
        sim.world().follows_real_clock = true;
        let gateway = Gateway::start(&sim.shared, &sim.host)?;
        std::fs::write(dir.join("ca.pem"), &gateway.ca_pem)?;
        // A JSON string is also a TOML string.
        let [data, plugins, ca, state] = ["data", "plugins", "ca.pem", "state"]
            .map(|name| json!(dir.join(name).to_string_lossy()));
        let url = gateway.url();
        let config = format!(
            "data_dir = {data}\nplugins_dir = {plugins}\ngateway_url = \"{url}\"\ngateway_ca = {ca}\nstate_dir = {state}\n"
        );
        write_private(&sim.config(), config.as_bytes())?;
        sim.gateway = Some(gateway);
        Ok(sim)
    }

    fn in_scratch(create: impl FnOnce(&Path) -> io::Result<Self>) -> Self {
        let scratch = TempDir::new().expect("a temporary folder");
        let mut sim = create(scratch.path()).expect("a host folder");
        sim.scratch = Some(scratch);
        sim
    }

    fn create(dir: &Path, home: HomeZone, now: Timestamp) -> io::Result<Self> {
        let host = HostFolder(dir.to_owned());
        Ok(Self {
            database: host.create(home.name())?,
            shared: Shared::new(World::new(now, home, Box::new(host.clone()))),
            checkout: Checkout { data_dir: dir.join("data"), plugins_dir: dir.join("plugins") },
            host,
            gateway: None,
            scratch: None,
        })
    }

    /// The world. Let go of it before running the product.
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.lock()
    }

    /// Closes the host's own connection to its database, as stopping the host does.
    pub fn stop_database(&mut self) {
        self.database = rusqlite::Connection::open_in_memory().expect("a database in memory");
    }

    /// The config file of a served host.
    pub fn config(&self) -> PathBuf {
        self.host.0.join("config.toml")
    }

    /// A command for one of the product's binaries, pointed at this served host.
    pub fn command(&self, binary: impl AsRef<Path>) -> Command {
        let mut command = Command::new(binary.as_ref());
        command.env("CHARGE_CONFIG", self.config());
        // A bad config is remembered in the default state folder, which must not be the tester's.
        command.env("XDG_STATE_HOME", self.host.0.join("default-state"));
        command
    }

    /// Runs `act` on the real store and host folder, the in-process network and the world's clock.
    pub fn with_sources<T>(
        &self,
        act: impl FnOnce(&Sources<'_>) -> charge_types::Result<T>,
    ) -> charge_types::Result<T> {
        self.with_effects(|sources, _| act(sources))
    }

    /// The same, with the power to write, command and send.
    pub fn with_effects<T>(
        &self,
        act: impl FnOnce(&Sources<'_>, &Effects<'_>) -> charge_types::Result<T>,
    ) -> charge_types::Result<T> {
        let disk = PrivateDir::open(&self.checkout.data_dir)?;
        let sources = Sources {
            disk: &disk,
            host: &self.checkout,
            network: &self.shared,
            clock: self,
            caller: None,
        };
        let effects = Effects {
            disk: &WritableDir::new(&disk),
            commands: &self.shared,
            outbox: &FileOutbox::new(&self.checkout),
            ids: &self.shared,
            signals: &self.shared,
        };
        act(&sources, &effects)
    }

    /// One poll in this process. A refusal drops whatever the poll had done by then.
    pub fn poll_in_process(&self) -> charge_types::Result<Report> {
        self.with_effects(|sources, effects| Ok(charge_workflow::poll(sources, effects)?))
    }

    /// Adds a car with a day trip of its own tomorrow, `km` each way, named `trip<index>`.
    pub fn add_car(&self, km: u32) {
        let mut world = self.world();
        let index = world.cars.len();
        let (car, journey) = (Car::new(index, world.now), format!("trip{index}"));
        self.host.edit("policy.json", |policy| {
            policy["charge_automation"]["event_vehicles"][&journey] = json!(car.vin)
        });
        world.cars.push(car);
        world.book(index, &journey, km);
    }

    /// Fills the store with a submitted notice for each of that many days before today.
    pub fn add_past_notices(&self, days: i64) {
        let (home, now) = {
            let world = self.world();
            (world.home, world.now)
        };
        for day in (1..=days).map(|back| (home.day(now).0 - TimeDelta::days(back)).to_string()) {
            let notice = json!({
                "schema_version": 2,
                "kind": "calendar_charge_notice",
                "owner_chat": OWNER,
                "home_timezone": home.name(),
                "day": day,
                "phase": "submitted",
                "plan_sha256": digest(&json!(day)),
            });
            self.host.put(
                &format!("charge-notice-{}.json", digest(&json!([OWNER, day]))),
                notice.to_string(),
            );
        }
    }

    /// The file name of a car's charge record in the enrolled epoch.
    pub fn record_name(&self, car: usize) -> String {
        let epoch = &self.host.json("policy.json")["charge_automation"]["enrollment_id"];
        format!("charge-state-{}.json", digest(&json!([OWNER, self.world().cars[car].vin, epoch])))
    }

    /// That record, or null.
    pub fn record(&self, car: usize) -> Value {
        self.host.json(&self.record_name(car))
    }
}

/// The world's clock, with the host's watcher running whenever the product waits.
impl Clock for Sim {
    fn now(&self) -> Timestamp {
        self.shared.now()
    }

    fn monotonic(&self) -> Duration {
        self.shared.monotonic()
    }

    fn sleep(&self, duration: Duration) {
        if self.gateway.is_some() {
            return std::thread::sleep(duration);
        }
        self.host.watch(&self.shared);
        self.shared.sleep(duration);
    }
}

impl Drop for Sim {
    fn drop(&mut self) {
        self.gateway = None;
        let violations = std::mem::take(&mut self.world().violations);
        assert!(violations.is_empty() || std::thread::panicking(), "{violations:#?}");
    }
}
