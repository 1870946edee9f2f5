//! The real network, for reading.

use std::io::{self, ErrorKind, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use charge_types::{Code, Result, limits};
use ureq::config::Config;
use ureq::http::{Response, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body, Error, Proxy};

use crate::width::{LargeReplies, Turn, reads_at_once};
use crate::{Attempts, Deliver, Failure, Reads, Reply, read_with_retries};

/// A reply up to this size is read at once. A larger one waits for its turn.
const SMALL_REPLY_BYTES: usize = 512 << 10;
/// A quarter of the default, since there may be 64 of these threads.
pub(crate) const STACK_BYTES: usize = 512 << 10;

/// HTTPS through the gateway. Proxy and certificate variables in the environment are ignored.
pub struct Tunnel {
    pub(crate) config: Config,
    pub(crate) address: GatewayAddress,
    proxy: Proxy,
    pool: Agent,
    width: usize,
    large_replies: LargeReplies,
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
        // AWS-LC, the default, is far slower to build and spends about 25 ms of each run on seeding.
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but this TLS ends at the host's own gateway"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(crypto)
            .root_certs(RootCerts::new_with_certs(&roots))
            .build();
        let (width, address) = (reads_at_once(), GatewayAddress::default());
        let config = Agent::config_builder()
            .proxy(Some(proxy.clone()))
            .tls_config(tls)
            .https_only(true)
            .max_redirects(0)
            .http_status_as_error(false)
            // A few more than the width, so that Tessie's connections do not push out Google's.
            .max_idle_connections(width + 8)
            .max_idle_connections_per_host(width)
            .input_buffer_size(64 << 10)
            .output_buffer_size(32 << 10)
            // Google compresses only for a user agent that says so.
            .user_agent(concat!("nanoclaw-charge/", env!("CARGO_PKG_VERSION"), " (gzip)"))
            .build();
        let pool = Agent::with_parts(config.clone(), DefaultConnector::new(), address.clone());
        Ok(Self { config, address, proxy, pool, width, large_replies: LargeReplies::default() })
    }

    /// Looks the gateway's name up, unless that has been done.
    fn find_gateway(&self, timeout: Duration) -> Result<(), Failure> {
        if self.address.0.get().is_none() {
            let timeout = NextTimeout { after: timeout.into(), ..NextTimeout::default() };
            let found = DefaultResolver::default().resolve(self.proxy.uri(), &self.config, timeout);
            let addresses = found.map_err(|error| match error {
                // The lookup runs on a thread, and this is how starting one fails.
                Error::Io(error) if error.kind() == ErrorKind::WouldBlock => {
                    Failure::Final(Code::MemoryLimit)
                }
                other => classify(other),
            })?;
            self.address.0.get_or_init(|| addresses);
        }
        Ok(())
    }
}

/// The gateway's address, once it has been looked up. ureq would otherwise start a thread to look
/// it up for every connection.
#[derive(Clone, Debug, Default)]
pub(crate) struct GatewayAddress(Arc<OnceLock<ResolvedSocketAddrs>>);

impl Resolver for GatewayAddress {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        self.0.get().cloned().ok_or(Error::HostNotFound)
    }
}

/// ureq's errors can hold a URL, so only a fixed code leaves here.
pub(crate) fn classify(error: Error) -> Failure {
    match error {
        Error::Timeout(_) => Failure::Final(Code::ProviderTimeout),
        Error::BodyExceedsLimit(_) => Failure::Final(Code::ReplyTooLarge),
        // The gateway refused the tunnel.
        Error::ConnectProxyFailed(reason) if reason.contains("responded") => {
            Failure::Final(Code::GatewayUnreachable)
        }
        Error::Io(error) => match Code::of_process_limit(&error) {
            Some(code) => Failure::Final(code),
            // This is how rustls reports a certificate that the gateway's CA did not sign.
            None if error.kind() == ErrorKind::InvalidData => {
                Failure::Final(Code::GatewayUnreachable)
            }
            None => Failure::Broken,
        },
        _ => Failure::Broken,
    }
}

/// Reads a response's body. `before_large` runs once the body has proved not to be small.
pub(crate) fn receive(
    response: Response<Body>,
    before_large: impl FnOnce() -> Result<(), Failure>,
) -> Result<Reply, Failure> {
    let failed = |error: io::Error| classify(error.into());
    let (head, body) = response.into_parts();
    // One byte more than is allowed, to tell the largest reply from one that is too large.
    let most = limits::REPLY_BYTES + 1;
    let mut reader = body.into_with_config().limit(most as u64).reader();
    let mut body = Vec::new();
    (&mut reader).take(SMALL_REPLY_BYTES as u64).read_to_end(&mut body).map_err(failed)?;
    if body.len() == SMALL_REPLY_BYTES {
        before_large()?;
        let rest = most - body.len();
        body.try_reserve_exact(rest).map_err(|_| Failure::Final(Code::MemoryLimit))?;
        reader.take(rest as u64).read_to_end(&mut body).map_err(failed)?;
    }
    if body.len() > limits::REPLY_BYTES {
        return Err(Failure::Final(Code::ReplyTooLarge));
    }
    let header = |name: &str| head.headers.get(name)?.to_str().ok();
    Ok(Reply::new(head.status.as_u16(), body).with_headers(header))
}

/// One read in progress.
struct Download<'a> {
    tunnel: &'a Tunnel,
    url: &'a str,
    started: Instant,
    /// Held from the moment that the reply proves large until it has been understood.
    turn: Option<Turn<'a>>,
}

impl Attempts for Download<'_> {
    fn get(&mut self, timeout: Duration) -> Result<Reply, Failure> {
        self.turn = None;
        let deadline = Instant::now() + timeout;
        let left = || deadline.saturating_duration_since(Instant::now());
        self.tunnel.find_gateway(timeout)?;
        let request = self.tunnel.pool.get(self.url).config().timeout_global(Some(left())).build();
        receive(request.call().map_err(classify)?, || {
            let turn = self.tunnel.large_replies.wait_for_turn(left());
            self.turn = Some(turn.ok_or(Failure::Final(Code::ProviderTimeout))?);
            Ok(())
        })
    }

    fn pause(&mut self, duration: Duration) {
        thread::sleep(duration);
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Reads for Tunnel {
    fn get_all(&self, urls: &[String], budget: Duration, deliver: &Deliver<'_>) {
        let (started, next) = (Instant::now(), AtomicUsize::new(0));
        // One lookup now spares each thread its own. If it fails, the reads try again and say why.
        let _ = self.find_gateway(budget.min(limits::READ / 10));
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(url) = urls.get(index) else { break };
                let mut download =
                    Download { tunnel: self, url, started: Instant::now(), turn: None };
                let left = budget.saturating_sub(started.elapsed());
                deliver(index, read_with_retries(&mut download, left));
            }
        };
        thread::scope(|scope| {
            for _ in 1..urls.len().min(self.width) {
                // A thread that cannot start leaves its share to the others.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
        });
    }
}
