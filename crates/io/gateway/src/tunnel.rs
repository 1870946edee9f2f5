//! The settings of the real network, which reads and the command share.

use std::io::ErrorKind;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use charge_types::{Code, Result};
use ureq::config::Config;
use ureq::http::Uri;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Error, Proxy};

use crate::failure::classify;
use crate::width::{LargeReplies, reads_at_once};
use crate::{Cause, Failure, Trace};

/// A quarter of the default, since there may be 64 of these threads.
pub(crate) const STACK_BYTES: usize = 512 << 10;

/// HTTPS through the gateway. Proxy and certificate variables in the environment are ignored.
pub struct Tunnel {
    pub(crate) config: Config,
    pub(crate) address: GatewayAddress,
    pub(crate) pool: Agent,
    pub(crate) width: usize,
    pub(crate) large_replies: LargeReplies,
    proxy: Proxy,
    tracer: Option<fn(&Trace<'_>)>,
    last_cause: Mutex<Option<Cause>>,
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
        Ok(Self {
            config,
            address,
            pool,
            width,
            large_replies: LargeReplies::new(),
            proxy,
            tracer: None,
            last_cause: Mutex::default(),
        })
    }

    /// Has `tracer` told of each request as it ends.
    #[must_use]
    pub fn traced_by(self, tracer: Option<fn(&Trace<'_>)>) -> Self {
        Self { tracer, ..self }
    }

    /// The cause of the latest `gateway_unreachable`, if there was one.
    pub fn why_unreachable(&self) -> Option<Cause> {
        *self.last_cause.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn note(&self, trace: &Trace<'_>) {
        if let Err(Failure::Unreachable(cause)) = trace.outcome {
            *self.last_cause.lock().unwrap_or_else(PoisonError::into_inner) = Some(cause);
        }
        if let Some(tracer) = self.tracer {
            tracer(trace);
        }
    }

    /// Looks the gateway's name up, unless that has been done.
    pub(crate) fn find_gateway(&self, timeout: Duration) -> Result<(), Failure> {
        if self.address.0.get().is_none() {
            let timeout = NextTimeout { after: timeout.into(), ..NextTimeout::default() };
            let found = DefaultResolver::default().resolve(self.proxy.uri(), &self.config, timeout);
            let addresses = found.map_err(|error| match error {
                // The lookup runs on a thread, and this is how starting one fails.
                Error::Io(error) if error.kind() == ErrorKind::WouldBlock => {
                    Failure::Limit(Code::MemoryLimit)
                }
                other => match classify(other) {
                    Failure::Unreachable(_) => Failure::Unreachable(Cause::NameUnknown),
                    limit @ Failure::Limit(_) => limit,
                },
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
