//! The one POST. Its connection is opened ahead of time, so that a gateway that cannot be reached
//! is found out while it is still certain that nothing was sent.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use charge_types::{Code, limits};
use ureq::config::Config;
use ureq::unversioned::transport::{
    ConnectProxyConnector, ConnectionDetails, Connector, RustlsConnector, Transport,
};
use ureq::{Agent, Error};

use crate::download::with_body;
use crate::failure::classify;
use crate::socket::Socket;
use crate::tunnel::{GatewayAddress, STACK_BYTES};
use crate::{Attempts, Cause, Failure, Reply, Trace, Tunnel, connect_with_retries, trace};

/// Sends commands.
pub trait Commands {
    /// Starts to open a fresh connection to the server at `base`, with a read's tries, and returns
    /// without waiting.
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
        let mut opener = Opener {
            config: self.0.config.clone(),
            address: self.0.address.clone(),
            base: base.to_owned(),
            started: Instant::now(),
            tries: 0,
        };
        let open = move || {
            let result = connect_with_retries(&mut opener);
            Opened { result, tries: opener.tries, took: opener.elapsed() }
        };
        Box::new(RealConnection {
            tunnel: self.0,
            base: base.to_owned(),
            opening: thread::Builder::new().stack_size(STACK_BYTES).spawn(open).ok(),
            // This stands if the system refused to start the thread.
            open: Err(Failure::Limit(Code::MemoryLimit)),
        })
    }
}

/// A connection that is through CONNECT and TLS.
struct Open {
    tls: Box<dyn Transport>,
    socket: Socket,
}

/// What the tries at opening a connection came to.
struct Opened {
    result: Result<Open, Failure>,
    tries: u32,
    took: Duration,
}

struct Opener {
    config: Config,
    address: GatewayAddress,
    base: String,
    started: Instant,
    tries: u32,
}

impl Attempts<Open> for Opener {
    fn attempt(&mut self, timeout: Duration) -> Result<Open, Failure> {
        self.tries += 1;
        let (socket, slot) = (Socket::default(), Slot::default());
        let connector = ConnectProxyConnector::default()
            .chain(socket.clone())
            .chain(RustlsConnector::default())
            .chain(Keep(slot.clone()));
        // ureq connects only for a request. `Keep` takes the connection and ends this request
        // before its first byte is written.
        let agent = Agent::with_parts(self.config.clone(), connector, self.address.clone());
        let ended = agent.get(&self.base).config().timeout_global(Some(timeout)).build().call();
        match slot.lock().take() {
            Some(tls) => Ok(Open { tls, socket }),
            None => Err(ended.err().map_or(BROKEN, classify)),
        }
    }

    fn pause(&mut self, duration: Duration) {
        thread::sleep(duration);
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

const BROKEN: Failure = Failure::Unreachable(Cause::Broken);

struct RealConnection<'a> {
    tunnel: &'a Tunnel,
    base: String,
    opening: Option<JoinHandle<Opened>>,
    open: Result<Open, Failure>,
}

impl Connection for RealConnection<'_> {
    fn check_open(&mut self) -> Result<(), Code> {
        if let Some(thread) = self.opening.take() {
            let Opened { result, tries, took } = thread.join().map_err(|_| BROKEN)?;
            let (host, name) = (trace::host(&self.base), "for the command");
            let outcome = result.as_ref().map(|_| 200).map_err(|failure| *failure);
            self.tunnel.note(&Trace { method: "CONNECT", host, name, outcome, tries, took });
            self.open = result;
        }
        let Open { tls, socket } = self.open.as_mut().map_err(|failure| *failure)?;
        if socket.is_open(tls) { Ok(()) } else { Err(BROKEN.into()) }
    }

    fn post(self: Box<Self>, url: &str) -> Result<Reply, Code> {
        let (tunnel, started) = (self.tunnel, Instant::now());
        let kept = UseKept(Slot(Arc::new(Mutex::new(Some(self.open?.tls)))));
        let agent = Agent::with_parts(tunnel.config.clone(), kept, tunnel.address.clone());
        let request = agent.post(url).config().timeout_global(Some(limits::COMMAND)).build();
        let response = request.send_empty().map_err(classify);
        let received = response.and_then(|it| tunnel.receive(it, started + limits::COMMAND));
        tunnel.note(&Trace {
            method: "POST",
            host: trace::host(url),
            name: trace::last_segment(url),
            outcome: received.as_ref().map(|(reply, _)| reply.status).map_err(|failure| *failure),
            tries: 1,
            took: started.elapsed(),
        });
        let (reply, turn) = received?;
        with_body(reply, turn)
    }
}

/// Carries an open connection out of ureq, or back into it.
#[derive(Clone, Debug, Default)]
struct Slot(Arc<Mutex<Option<Box<dyn Transport>>>>);

impl Slot {
    fn lock(&self) -> MutexGuard<'_, Option<Box<dyn Transport>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps the finished connection, and fails the request that asked for it.
#[derive(Debug)]
struct Keep(Slot);

impl<In: Transport> Connector<In> for Keep {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, Error> {
        let transport = chained.map(|transport| Box::new(transport) as Self::Out);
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
