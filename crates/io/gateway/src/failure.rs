//! Why a try gave no reply. ureq's errors can hold a URL, so only fixed words leave here.

use std::fmt;
use std::io::{self, ErrorKind};

use charge_types::Code;
use rustls::CertificateError;
use ureq::Error;

/// Why one try gave no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// No working tunnel came of it.
    Unreachable(Cause),
    /// It met a limit on time, size or this process, which another try would only meet again.
    Limit(Code),
}

/// Why there is no working tunnel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The gateway's name does not resolve.
    NameUnknown,
    /// Nothing listens at its address.
    PortClosed,
    /// It answered CONNECT with this status.
    Refused(u16),
    /// Its certificate is not signed by the trusted CA.
    Untrusted,
    /// Its certificate is not valid at the time on the host's clock.
    OutOfDate,
    /// The connection broke.
    Broken,
}

/// The config's field at fault, and what is wrong with it.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NameUnknown => {
                "gateway_url: its host name does not resolve; outside a container, use 127.0.0.1"
            }
            Self::PortClosed => "gateway_url: nothing listens on its port",
            Self::Refused(407) => "gateway_url: the gateway does not accept its token",
            Self::Refused(status) => {
                return write!(f, "gateway_url: what listens there answers CONNECT with {status}");
            }
            Self::Untrusted => "gateway_ca: it did not sign the gateway's certificate",
            Self::OutOfDate => "the gateway's certificate is out of date by the host's clock",
            Self::Broken => "gateway_url: the connection broke",
        })
    }
}

impl From<Failure> for Code {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Unreachable(_) => Self::GatewayUnreachable,
            Failure::Limit(code) => code,
        }
    }
}

pub(crate) fn classify(error: Error) -> Failure {
    match error {
        Error::Timeout(_) => Failure::Limit(Code::ProviderTimeout),
        Error::BodyExceedsLimit(_) => Failure::Limit(Code::ReplyTooLarge),
        // ureq gives the status only in words: "proxy server responded 407/407".
        Error::ConnectProxyFailed(reason) => {
            let status = reason.rsplit_once('/').and_then(|(_, status)| status.parse().ok());
            Failure::Unreachable(status.map_or(Cause::Broken, Cause::Refused))
        }
        Error::Io(error) => match Code::of_process_limit(&error) {
            Some(code) => Failure::Limit(code),
            None => Failure::Unreachable(cause_of(&error)),
        },
        _ => Failure::Unreachable(Cause::Broken),
    }
}

fn cause_of(error: &io::Error) -> Cause {
    use CertificateError::{Expired, ExpiredContext, NotValidYet, NotValidYetContext};
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(
            Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. },
        )) => Cause::OutOfDate,
        Some(rustls::Error::InvalidCertificate(_)) => Cause::Untrusted,
        _ if error.kind() == ErrorKind::ConnectionRefused => Cause::PortClosed,
        _ => Cause::Broken,
    }
}

/// The gateway's certificates last a day, so a wrong clock must not be blamed on its CA.
#[test]
fn an_expired_certificate_is_not_taken_for_a_wrong_ca() {
    let cause = |error| cause_of(&io::Error::other(rustls::Error::InvalidCertificate(error)));
    let errors = [CertificateError::Expired, CertificateError::UnknownIssuer];
    assert_eq!(errors.map(cause), [Cause::OutOfDate, Cause::Untrusted]);
}
