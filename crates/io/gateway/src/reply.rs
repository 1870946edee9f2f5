//! A complete HTTP answer.

use charge_types::Timestamp;
use chrono::DateTime;
use serde::Deserialize;

/// A complete HTTP answer. It has no `Debug`, because bodies hold tokens and addresses.
#[derive(Clone)]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub body: Vec<u8>,
    /// The time on the server's clock, if its `Date` header can be read.
    pub date: Option<Timestamp>,
}

fn http_date(text: &str) -> Option<Timestamp> {
    DateTime::parse_from_rfc2822(text).ok().map(|date| date.to_utc())
}

impl Reply {
    /// An answer with no headers.
    pub fn new(status: u16, body: Vec<u8>) -> Self {
        Self { status, body, date: None }
    }

    /// Adds what the headers say. `header` looks one up by its lower-case name.
    #[must_use]
    pub fn with_headers<'a>(self, header: impl Fn(&str) -> Option<&'a str>) -> Self {
        Self { date: header("date").and_then(http_date), ..self }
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

    /// Whether the gateway answered in the provider's place. Only its errors have both an `error`
    /// and a `message` that are text.
    pub(crate) fn is_from_gateway(&self) -> bool {
        #[derive(Deserialize)]
        struct GatewayError {
            #[serde(rename = "error")]
            _error: String,
            #[serde(rename = "message")]
            _message: String,
        }
        self.status >= 400 && self.object::<GatewayError>().is_some()
    }
}
