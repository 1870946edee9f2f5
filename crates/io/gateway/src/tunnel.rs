//! The real network.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use charge_types::{Code, Result, limits};
use ureq::config::Config;
use ureq::http::Response;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Body, Error, Proxy};

use crate::{Commands, Reads, Reply};

/// Reads in flight at once: enough for ten cars in one round trip.
const WIDTH: usize = 64;

/// HTTPS through the gateway. Proxy and certificate variables in the environment are ignored.
pub struct Tunnel {
    config: Config,
    pool: Agent,
}

impl Tunnel {
    /// Trusts only the gateway's CA, so that a raw tunnel or a direct connection fails at TLS.
    pub fn new(gateway_url: &str, ca_pem: &[u8]) -> Result<Self> {
        // Another scheme would be SOCKS, on which ureq panics, or TLS to the proxy itself.
        let proxy = Proxy::new(gateway_url)
            .ok()
            .filter(|_| gateway_url.starts_with("http://"))
            .ok_or_else(|| {
                Code::ConfigInvalid
                    .at("config file: gateway_url: must look like http://x:TOKEN@127.0.0.1:10255")
            })?;
        let roots: Vec<_> = parse_pem(ca_pem)
            .filter_map(|item| match item {
                Ok(PemItem::Certificate(certificate)) => Some(certificate),
                _ => None,
            })
            .collect();
        if roots.is_empty() {
            return Err(Code::ConfigInvalid
                .at("config file: gateway_ca: must name a file of PEM certificates"));
        }
        let config = Agent::config_builder()
            .proxy(Some(proxy))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots)).build())
            .https_only(true)
            .max_redirects(0)
            .http_status_as_error(false)
            .max_idle_connections(2 * WIDTH)
            .max_idle_connections_per_host(WIDTH)
            .input_buffer_size(64 << 10)
            .output_buffer_size(32 << 10)
            // Google compresses only for a user agent that says so.
            .user_agent(concat!("nanoclaw-charge/", env!("CARGO_PKG_VERSION"), " (gzip)"))
            .build();
        Ok(Self { pool: config.new_agent(), config })
    }

    fn get(&self, url: &str, left: Duration) -> Result<Reply, Code> {
        if left.is_zero() {
            return Err(Code::Deferred);
        }
        let request =
            self.pool.get(url).config().timeout_global(Some(left.min(limits::READ))).build();
        match receive(request.call()) {
            Err(Code::ProviderTimeout) if left < limits::READ => Err(Code::Deferred),
            other => other,
        }
    }
}

/// ureq's errors can hold a URL, so only a fixed code leaves here.
fn receive(response: Result<Response<Body>, Error>) -> Result<Reply, Code> {
    let read = |mut response: Response<Body>| {
        // ureq refuses a body that reaches its limit; ours is the largest one allowed.
        let body = response
            .body_mut()
            .with_config()
            .limit(limits::REPLY_BYTES as u64 + 1)
            .read_to_vec()?;
        Ok(Reply { status: response.status().as_u16(), body })
    };
    match response.and_then(read) {
        Ok(reply) if reply.body.len() <= limits::REPLY_BYTES => Ok(reply),
        Ok(_) | Err(Error::BodyExceedsLimit(_)) => Err(Code::ReplyTooLarge),
        Err(Error::Timeout(_)) => Err(Code::ProviderTimeout),
        Err(_) => Err(Code::GatewayUnreachable),
    }
}

impl Reads for Tunnel {
    fn get_all(&self, urls: &[String], budget: Duration) -> Vec<Result<Reply, Code>> {
        let (started, next) = (Instant::now(), AtomicUsize::new(0));
        let slots: Vec<_> = urls.iter().map(|url| (url, OnceLock::new())).collect();
        let work = || {
            while let Some((url, slot)) = slots.get(next.fetch_add(1, Ordering::Relaxed)) {
                slot.get_or_init(|| self.get(url, budget.saturating_sub(started.elapsed())));
            }
        };
        thread::scope(|scope| {
            for _ in 1..urls.len().min(WIDTH) {
                // A thread that cannot start leaves its share to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        slots
            .into_iter()
            .map(|(_, slot)| slot.into_inner().unwrap_or(Err(Code::Deferred)))
            .collect()
    }
}

/// The power to send a POST through the gateway.
pub struct CommandRoute<'a>(&'a Tunnel);

impl<'a> CommandRoute<'a> {
    /// Takes that power. Clippy forbids this call in the read layer.
    pub fn new(tunnel: &'a Tunnel) -> Self {
        Self(tunnel)
    }
}

impl Commands for CommandRoute<'_> {
    fn post(&self, url: &str) -> Result<Reply, Code> {
        // A pooled connection may have been closed, and a command cannot be tried again.
        let request = self
            .0
            .config
            .new_agent()
            .post(url)
            .config()
            .timeout_global(Some(limits::COMMAND))
            .build();
        receive(request.send_empty())
    }
}
