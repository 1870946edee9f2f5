//! The one POST. Its connection is opened ahead of time, so that a gateway that cannot be reached
//! is found out while it is still certain that nothing was sent.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use charge_types::{Code, limits};
use ureq::config::Config;
use ureq::unversioned::transport::{
    ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Agent, Error};

use crate::tunnel::{GatewayAddress, STACK_BYTES, classify, receive};
use crate::{Reply, Tunnel};

/// Sends commands.
pub trait Commands {
    /// Starts to open a fresh connection to the server at `base`, and returns without waiting.
    fn connect(&self, base: &str) -> Box<dyn Connection + '_>;
}

/// A connection for one POST.
pub trait Connection {
    /// Waits until it is open, and checks that it still is. An error proves that nothing was sent.
    fn check_open(&mut self) -> Result<(), Code>;
    /// Sends the POST, and never reconnects. An error says nothing about the command's effect.
    fn post(self: Box<Self>, url: &str) -> Result<Reply, Code>;
}

/// The power to send a POST through the real gateway.
pub struct CommandRoute<'a>(&'a Tunnel);

impl<'a> CommandRoute<'a> {
    /// Takes that power. Clippy forbids this call in the read layer.
    pub fn new(tunnel: &'a Tunnel) -> Self {
        Self(tunnel)
    }
}

impl Commands for CommandRoute<'_> {
    fn connect(&self, base: &str) -> Box<dyn Connection + '_> {
        let (config, address) = (self.0.config.clone(), self.0.address.clone());
        let (slot, base) = (Slot::default(), base.to_owned());
        let opener = Agent::with_parts(config.clone(), Keep(slot.clone()), address.clone());
        // ureq connects only for a request. `Keep` takes the connection and ends this request
        // before its first byte is written.
        let open = move || {
            let request = opener.get(base).config().timeout_global(Some(limits::READ)).build();
            request.call().err().map_or(Code::GatewayUnreachable, |error| classify(error).into())
        };
        let opening = thread::Builder::new().stack_size(STACK_BYTES).spawn(open).ok();
        Box::new(RealConnection { config, address, slot, opening })
    }
}

struct RealConnection {
    config: Config,
    address: GatewayAddress,
    slot: Slot,
    /// The thread that opens it, whose result says why if the slot stays empty.
    opening: Option<JoinHandle<Code>>,
}

impl Connection for RealConnection {
    fn check_open(&mut self) -> Result<(), Code> {
        let why_not = match self.opening.take() {
            Some(thread) => thread.join().unwrap_or(Code::GatewayUnreachable),
            // The system refused to start the thread. On a second call this arm is reached too, but
            // the slot is full then and the code goes unused.
            None => Code::MemoryLimit,
        };
        let mut slot = self.slot.lock();
        let transport = slot.as_mut().ok_or(why_not)?;
        // ureq's own `is_open` would take a TLS session ticket for garbage. On an open connection
        // a short read times out, and on a closed one it ends at once.
        let briefly =
            NextTimeout { per_read: Some(Duration::from_millis(1).into()), ..Default::default() };
        match transport.await_input(briefly) {
            Err(Error::Timeout(_)) => Ok(()),
            _ => Err(Code::GatewayUnreachable),
        }
    }

    fn post(self: Box<Self>, url: &str) -> Result<Reply, Code> {
        let agent = Agent::with_parts(self.config, UseKept(self.slot), self.address);
        let request = agent.post(url).config().timeout_global(Some(limits::COMMAND)).build();
        let response = request.send_empty().map_err(classify)?;
        Ok(receive(response, || Ok(()))?)
    }
}

/// Carries the open connection from the thread that opened it to the POST.
#[derive(Clone, Debug, Default)]
struct Slot(Arc<Mutex<Option<Box<dyn Transport>>>>);

impl Slot {
    fn lock(&self) -> MutexGuard<'_, Option<Box<dyn Transport>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Connects through CONNECT and TLS, keeps the connection, and fails the request that asked.
#[derive(Debug)]
struct Keep(Slot);

impl Connector for Keep {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        chained: Option<()>,
    ) -> Result<Option<Self::Out>, Error> {
        let transport = DefaultConnector::new().connect(details, chained)?;
        // ureq calls this again from inside, for the plain connection to the gateway itself.
        if !details.needs_tls() {
            return Ok(transport);
        }
        *self.0.lock() = transport;
        Err(Error::ConnectionFailed)
    }
}

/// Hands out the kept connection, once. It cannot open another.
#[derive(Debug)]
struct UseKept(Slot);

impl Connector for UseKept {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        _: &ConnectionDetails<'_>,
        _: Option<()>,
    ) -> Result<Option<Self::Out>, Error> {
        self.0.lock().take().map(Some).ok_or(Error::ConnectionFailed)
    }
}
