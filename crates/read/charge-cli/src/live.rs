//! The real disk, host, network, clock and randomness.

use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use charge_survey::Sources;
use charge_types::{Clock, Code, Hex32, Ids, Result, Timestamp};
use gate_store::PrivateDir;
use gateway::{Trace, Tunnel};
use nanoclaw_host::{Checkout, Config};

/// The operating system's clock and randomness.
pub struct System(std::time::Instant);

impl Default for System {
    fn default() -> Self {
        Self(std::time::Instant::now())
    }
}

impl Clock for System {
    fn now(&self) -> Timestamp {
        SystemTime::now().into()
    }

    fn monotonic(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }
}

impl Ids for System {
    fn fresh(&self) -> Result<Hex32> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|_| Code::RandomUnavailable)?;
        Ok(bytes.into())
    }
}

/// With `--verbose`, what tells of each request on stderr.
pub fn tracer(verbose: bool) -> Option<fn(&Trace<'_>)> {
    fn print(trace: &Trace<'_>) {
        // A line that cannot be written must not disturb the request that it tells of.
        let _ = io::stderr().write_all(format!("{trace}\n").as_bytes());
    }
    verbose.then_some(print)
}

/// Everything that a config file points at.
pub struct Live {
    /// The host's folders.
    pub checkout: Checkout,
    /// The gateway.
    pub tunnel: Tunnel,
    /// Time and randomness.
    pub system: System,
    /// The store.
    pub disk: PrivateDir,
}

impl Live {
    /// Opens the store that a config names. It connects to nothing.
    pub fn open(config: &Config, verbose: bool) -> Result<Self> {
        let tunnel =
            Tunnel::new(&config.gateway_url, &config.gateway_roots()?)?.traced_by(tracer(verbose));
        let disk = PrivateDir::open(&config.checkout.data_dir)?;
        Ok(Self { checkout: config.checkout.clone(), tunnel, system: System::default(), disk })
    }

    /// The interfaces for reading, on behalf of the store's owner.
    pub fn sources(&self) -> Sources<'_> {
        Sources {
            disk: &self.disk,
            host: &self.checkout,
            network: &self.tunnel,
            clock: &self.system,
            caller: None,
        }
    }
}
