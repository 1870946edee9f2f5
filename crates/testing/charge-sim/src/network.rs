//! The world behind the product's interfaces, in process and on the simulated clock.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use charge_types::{Clock, Code, Hex32, Ids, Timestamp, limits};
use gateway::{Attempts, Cause, Commands, Connection, Deliver, Failure, Get, Reads, Reply};
use gateway::{connect_with_retries, read_with_retries};
use stop_signals::StopSignals;

use crate::world::Wire;
use crate::{TunnelFault, World};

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

const BAD_GATEWAY: Failure = Failure::Unreachable(Cause::Refused(502));

/// The tries at one URL. Time is only added up here, since reads run side by side.
struct Call<'a> {
    world: &'a mut World,
    method: &'a str,
    url: &'a str,
    waited: Duration,
}

impl Attempts<Reply> for Call<'_> {
    fn attempt(&mut self, timeout: Duration) -> Result<Reply, Failure> {
        let (delay, wire) = self.world.exchange(self.method, self.url);
        if delay >= timeout || matches!(wire, Wire::Trickle) {
            self.waited += timeout;
            return Err(Failure::Limit(Code::ProviderTimeout));
        }
        self.waited += delay;
        match wire {
            Wire::Reply { status, headers, body } => {
                let header = |name: &str| Some(&*headers.iter().find(|it| it.0 == name)?.1);
                Ok(Reply::new(status, body).with_headers(header))
            }
            Wire::Flood => Err(Failure::Limit(Code::ReplyTooLarge)),
            Wire::NoTunnel => Err(BAD_GATEWAY),
            Wire::Closed | Wire::Trickle => Err(Failure::Unreachable(Cause::Broken)),
        }
    }

    fn pause(&mut self, duration: Duration) {
        self.waited += duration;
    }

    fn elapsed(&self) -> Duration {
        self.waited
    }
}

impl Reads for Shared {
    fn get_all(&self, gets: &[Get], budget: Duration, deliver: &Deliver<'_>) {
        let (mut world, mut slowest) = (self.lock(), Duration::ZERO);
        for (index, get) in gets.iter().enumerate() {
            let url = &get.url;
            let mut call = Call { world: &mut world, method: "GET", url, waited: Duration::ZERO };
            deliver(index, read_with_retries(&mut call, get, budget));
            slowest = slowest.max(call.waited);
        }
        world.round_trips += 1;
        world.advance(slowest);
    }
}

/// The tries at opening a command's connection. Each tells whether the connection then stays open.
struct Opener<'a> {
    world: &'a mut World,
    waited: Duration,
}

impl Attempts<bool> for Opener<'_> {
    fn attempt(&mut self, _: Duration) -> Result<bool, Failure> {
        match self.world.tunnel_faults.pop_front() {
            Some(TunnelFault::Refused) => Err(BAD_GATEWAY),
            Some(TunnelFault::Closed) => Ok(false),
            None => Ok(true),
        }
    }

    fn pause(&mut self, duration: Duration) {
        self.waited += duration;
    }

    fn elapsed(&self) -> Duration {
        self.waited
    }
}

impl Commands for Shared {
    fn connect(&self, _: &str) -> Box<dyn Connection + '_> {
        let mut opener = Opener { world: &mut self.lock(), waited: Duration::ZERO };
        let is_open = connect_with_retries(&mut opener) == Ok(true);
        let ready_at = opener.world.monotonic + opener.waited;
        Box::new(SimulatedConnection { world: self, is_open, ready_at })
    }
}

struct SimulatedConnection<'a> {
    world: &'a Shared,
    is_open: bool,
    /// When its tries end on the monotonic clock, since they run beside the preflight.
    ready_at: Duration,
}

impl Connection for SimulatedConnection<'_> {
    fn check_open(&mut self) -> Result<(), Code> {
        self.world.sleep(self.world.until(self.ready_at));
        if self.is_open { Ok(()) } else { Err(Code::GatewayUnreachable) }
    }

    fn post(mut self: Box<Self>, url: &str) -> Result<Reply, Code> {
        self.check_open()?;
        let mut world = self.world.lock();
        let mut call = Call { world: &mut world, method: "POST", url, waited: Duration::ZERO };
        let (result, waited) = (call.attempt(limits::COMMAND), call.waited);
        world.round_trips += 1;
        world.advance(waited);
        Ok(result?)
    }
}

/// No signal reaches a poll that runs in the test's own process.
impl StopSignals for Shared {
    fn defer(&self) {}

    fn is_requested(&self) -> bool {
        false
    }

    fn resume(&self) {}
}

impl Clock for Shared {
    fn now(&self) -> Timestamp {
        self.lock().host_time()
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
