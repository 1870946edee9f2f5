//! The one HTTPS route, through the host's CONNECT gateway, and a way to run reads side by side.
//! It never knows any provider, follows no redirect and repeats no request.

mod batch;
mod tunnel;

use std::time::Duration;

use charge_types::Code;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use batch::{Answers, Batch, Read, Ticket};
pub use tunnel::{CommandRoute, Tunnel};

/// The seam for GETs.
pub trait Reads {
    /// Fetches the URLs side by side and answers in their order. Each has its own 10 s, and
    /// whatever is unfinished when `budget` runs out is `poll_deferred`.
    fn get_all(&self, urls: &[String], budget: Duration) -> Vec<Result<Reply, Code>>;
}

/// The seam for the one POST.
pub trait Commands {
    /// Sends it once, on a fresh connection. An error says nothing about its effect.
    fn post(&self, url: &str) -> Result<Reply, Code>;
}

/// A complete HTTP answer. It has no `Debug`, because bodies hold tokens and addresses.
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub body: Vec<u8>,
}

impl Reply {
    /// The body as a JSON object, whatever the status.
    pub fn object<T: DeserializeOwned>(&self) -> Option<T> {
        // serde would also fill a struct from an array.
        serde_json::from_slice(&self.body)
            .ok()
            .filter(|_| self.body.trim_ascii_start().starts_with(b"{"))
    }

    /// The body of a 200 answer as a JSON object.
    pub fn ok<T: DeserializeOwned>(&self) -> Option<T> {
        if self.status == 200 { self.object() } else { None }
    }

    /// Whether the gateway answered in the provider's place, which its body's shape shows.
    fn is_denial(&self) -> bool {
        #[derive(Deserialize)]
        struct Denial {
            #[serde(rename = "error")]
            _error: String,
            #[serde(rename = "message")]
            _message: String,
        }
        (400..500).contains(&self.status) && self.object::<Denial>().is_some()
    }
}

/// A URL whose query values stay text, whatever they hold.
pub fn url(base: &str, query: &[(&str, &str)]) -> String {
    if query.is_empty() {
        return base.to_owned();
    }
    format!(
        "{base}?{}",
        form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish()
    )
}
