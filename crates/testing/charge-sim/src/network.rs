//! The world behind the product's seams, in process and on the simulated clock.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use charge_types::{Clock, Code, Hex32, Ids, Timestamp, limits};
use gateway::{Commands, Reads, Reply};

use crate::World;
use crate::world::Wire;

/// A handle on the world.
#[derive(Clone)]
pub struct Shared(Arc<Mutex<World>>);

impl Shared {
    /// Shares a world.
    pub fn new(world: World) -> Self {
        Self(Arc::new(Mutex::new(world)))
    }

    /// The world, up to date.
    pub fn lock(&self) -> MutexGuard<'_, World> {
        let mut world = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        world.catch_up();
        world
    }
}

/// One exchange, and how long its client waited.
fn call(
    world: &mut World,
    method: &str,
    url: &str,
    timeout: Duration,
) -> (Duration, Result<Reply, Code>) {
    match world.exchange(method, url) {
        (_, Wire::Trickle) => (timeout, Err(Code::ProviderTimeout)),
        (delay, _) if delay >= timeout => (timeout, Err(Code::ProviderTimeout)),
        (delay, Wire::Reply(status, body)) => (delay, Ok(Reply { status, body })),
        (delay, Wire::Closed) => (delay, Err(Code::GatewayUnreachable)),
        (delay, Wire::Flood) => (delay, Err(Code::ReplyTooLarge)),
    }
}

impl Reads for Shared {
    fn get_all(&self, urls: &[String], budget: Duration) -> Vec<Result<Reply, Code>> {
        let (mut world, mut slowest) = (self.lock(), Duration::ZERO);
        let get = |url: &String| {
            if budget.is_zero() {
                return Err(Code::Deferred);
            }
            let (waited, result) = call(&mut world, "GET", url, budget.min(limits::READ));
            slowest = slowest.max(waited);
            result.map_err(|code| {
                if code == Code::ProviderTimeout && budget < limits::READ {
                    Code::Deferred
                } else {
                    code
                }
            })
        };
        let results = urls.iter().map(get).collect();
        world.round_trips += 1;
        world.advance(slowest);
        results
    }
}

impl Commands for Shared {
    fn post(&self, url: &str) -> Result<Reply, Code> {
        let mut world = self.lock();
        let (waited, result) = call(&mut world, "POST", url, limits::COMMAND);
        world.round_trips += 1;
        world.advance(waited);
        result
    }
}

impl Clock for Shared {
    fn now(&self) -> Timestamp {
        self.lock().now
    }

    fn monotonic(&self) -> Duration {
        self.lock().monotonic
    }

    fn sleep(&self, duration: Duration) {
        self.lock().advance(duration);
    }
}

impl Ids for Shared {
    fn fresh(&self) -> charge_types::Result<Hex32> {
        let mut world = self.lock();
        world.ids_issued += 1;
        Ok(world.ids_issued.to_be_bytes().into())
    }
}
