//! What can be told about a request without giving anything away.

use std::fmt;
use std::time::Duration;

use crate::Failure;

/// One finished request. It has no query, id, header or body.
pub struct Trace<'a> {
    pub(crate) method: &'static str,
    pub(crate) host: &'a str,
    pub(crate) name: &'a str,
    /// The last try's status, or why it has none.
    pub(crate) outcome: Result<u16, Failure>,
    pub(crate) tries: u32,
    pub(crate) took: Duration,
}

pub(crate) fn host(url: &str) -> &str {
    url.split('/').nth(2).unwrap_or_default()
}

pub(crate) fn last_segment(url: &str) -> &str {
    let path = url.split_once('?').map_or(url, |(path, _)| path);
    path.rsplit_once('/').map_or(path, |(_, last)| last)
}

impl fmt::Display for Trace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, host, name, outcome, tries, took } = self;
        write!(f, "{method} {host} {name}: ")?;
        match outcome {
            Ok(status) => write!(f, "{status}")?,
            Err(Failure::Limit(code)) => write!(f, "{code}")?,
            Err(Failure::Unreachable(cause)) => write!(f, "no reply [{cause}]")?,
        }
        let unit = if *tries == 1 { "try" } else { "tries" };
        write!(f, ", {tries} {unit}, {} ms", took.as_millis())
    }
}
