//! A complete HTTP answer.

use std::time::Duration;

use charge_types::Timestamp;
use chrono::DateTime;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Loose;

/// A complete HTTP answer. It has no `Debug`, because bodies hold tokens and addresses.
#[derive(Clone)]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub body: Vec<u8>,
    /// The time on the server's clock, if its `Date` header can be read.
    pub date: Option<Timestamp>,
    /// How long its `Retry-After` header asks us to wait.
    pub retry_after: Option<Duration>,
}

fn http_date(text: &str) -> Option<Timestamp> {
    DateTime::parse_from_rfc2822(text).ok().map(|date| date.to_utc())
}

/// `Retry-After` is a number of seconds, or a time on the server's clock.
fn wait_asked_for(text: &str, date: Option<Timestamp>) -> Option<Duration> {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(text.parse().map_or(Duration::MAX, Duration::from_secs));
    }
    let until = http_date(text)?;
    // Without the server's own clock, no wait is known to be long enough.
    Some(date.map_or(Duration::MAX, |date| (until - date).to_std().unwrap_or_default()))
}

impl Reply {
    /// An answer with no headers.
    pub fn new(status: u16, body: Vec<u8>) -> Self {
        Self { status, body, date: None, retry_after: None }
    }

    /// Adds what the headers say. `header` looks one up by its lower-case name.
    #[must_use]
    pub fn with_headers<'a>(self, header: impl Fn(&str) -> Option<&'a str>) -> Self {
        let date = header("date").and_then(http_date);
        let retry_after = header("retry-after").and_then(|text| wait_asked_for(text, date));
        Self { date, retry_after, ..self }
    }

    /// The body as a JSON object, whatever the status.
    pub fn object<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        // serde would also fill a struct from an array.
        if !self.body.trim_ascii_start().starts_with(b"{") {
            return None;
        }
        serde_json::from_slice(&self.body).ok()
    }

    /// The body of a 200 answer as a JSON object.
    pub fn ok<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        if self.status == 200 { self.object() } else { None }
    }

    /// The name of the error, if the gateway answered in the provider's place. Only its errors have
    /// both an `error` and a `message` that are text.
    pub(crate) fn gateway_error(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct GatewayError<'a> {
            error: Loose<String>,
            #[serde(borrow)]
            message: &'a RawValue,
        }
        if self.status < 400 {
            return None;
        }
        let GatewayError { error, message } = self.object()?;
        error.get().filter(|_| message.get().starts_with('"'))
    }
}

#[test]
fn retry_after_is_seconds_or_a_time_on_the_servers_clock() {
    let date = http_date("Fri, 15 Jan 2027 01:00:00 GMT");
    let seconds = |seconds| Some(Duration::from_secs(seconds));
    for (text, date, wait) in [
        ("2", None, seconds(2)),
        ("99999999999999999999999", None, Some(Duration::MAX)),
        ("Fri, 15 Jan 2027 01:00:03 GMT", date, seconds(3)),
        ("Fri, 15 Jan 2027 00:00:00 GMT", date, seconds(0)),
        ("Fri, 15 Jan 2027 01:00:03 GMT", None, Some(Duration::MAX)),
        ("-1", date, None),
        ("", date, None),
    ] {
        assert_eq!(wait_asked_for(text, date), wait, "{text}");
    }
}
