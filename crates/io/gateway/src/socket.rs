//! The TCP connection under a command. ureq's own hides its socket, and so cannot be read without
//! waiting: even a timeout of 1 ms lasts for a tick or two of the kernel's clock.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use charge_types::limits;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport,
};
use ureq::{Error, Timeout};

/// Makes one TCP connection, and keeps a handle on its socket.
#[derive(Clone, Debug, Default)]
pub(crate) struct Socket(Arc<OnceLock<Arc<TcpStream>>>);

impl Socket {
    /// Whether the TLS connection over this socket is still open, as far as is known right now.
    /// ureq's own `is_open` would take a TLS session ticket for garbage.
    pub(crate) fn is_open(&self, tls: &mut dyn Transport) -> bool {
        let Some(stream) = self.0.get().filter(|stream| stream.set_nonblocking(true).is_ok())
        else {
            return false;
        };
        let has_nothing = matches!(tls.await_input(NextTimeout::default()), Err(Error::Timeout(_)));
        stream.set_nonblocking(false).is_ok() && has_nothing
    }
}

impl<In: Transport> Connector<In> for Socket {
    type Out = Either<In, Tcp>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, Error> {
        if let Some(tunnel) = chained {
            return Ok(Some(Either::A(tunnel)));
        }
        let allowed = details.timeout.not_zero().map_or(limits::READ, |timeout| *timeout);
        let share = allowed / details.addrs.len().max(1) as u32;
        let mut connected = Err(ErrorKind::AddrNotAvailable.into());
        for address in &details.addrs {
            connected = connected.or_else(|_| TcpStream::connect_timeout(address, share));
        }
        let stream = Arc::new(connected.map_err(timeout_or_io)?);
        stream.set_nodelay(true)?;
        self.0.set(stream.clone()).map_err(|_| Error::ConnectionFailed)?;
        let config = details.config;
        let buffers = LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size());
        Ok(Some(Either::B(Tcp { stream, buffers })))
    }
}

#[derive(Debug)]
pub(crate) struct Tcp {
    stream: Arc<TcpStream>,
    buffers: LazyBuffers,
}

fn timeout_or_io(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => Error::Timeout(Timeout::Global),
        _ => error.into(),
    }
}

impl Transport for Tcp {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.stream.set_write_timeout(timeout.not_zero().map(|timeout| *timeout))?;
        (&*self.stream).write_all(&self.buffers.output()[..amount]).map_err(timeout_or_io)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let deadline = timeout.not_zero().map(|timeout| Instant::now() + *timeout);
        loop {
            let left = deadline.map(|deadline| deadline - Instant::now());
            if left.is_some_and(|left| left.is_zero()) {
                return Err(Error::Timeout(timeout.reason));
            }
            self.stream.set_read_timeout(left)?;
            match (&*self.stream).read(self.buffers.input_append_buf()) {
                // A stop signal interrupts the read, but the answer must still be awaited.
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => {
                    let amount = read.map_err(timeout_or_io)?;
                    self.buffers.input_appended(amount);
                    return Ok(amount > 0);
                }
            }
        }
    }

    /// Only ureq's pool asks, and this connection must never be used again.
    fn is_open(&mut self) -> bool {
        false
    }
}
