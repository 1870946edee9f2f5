//! Scripted trouble.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::PROSE;

/// What happens to a request. `Change` is a change to the world, which itself holds these.
#[derive(Clone)]
pub enum Act<Change> {
    /// This answer comes in the provider's place, and the provider never sees the request.
    Reply(u16, Vec<u8>),
    /// The answer has this header too, whether the provider or another rule gives it.
    Header(&'static str, String),
    /// The request needs a new tunnel, and the gateway answers its CONNECT with 502. On loopback,
    /// the old tunnel closes and the next CONNECT of any request is refused.
    NoTunnel,
    /// The provider acts, and its JSON is changed.
    Patch(Arc<dyn Fn(&mut Value) + Send + Sync>),
    /// The world changes just before the request arrives.
    Run(Change),
    /// The connection closes before the provider sees the request.
    Drop,
    /// The provider acts, and the connection closes before its answer.
    LoseReply,
    /// The provider acts, and its answer takes this long.
    Delay(Duration),
    /// A 200 whose body comes a byte at a time and never ends.
    Trickle,
    /// A 200 whose body comes at full speed and never ends.
    Flood,
}

impl<Change> Act<Change> {
    /// A JSON answer.
    pub fn json(status: u16, body: &Value) -> Self {
        Self::Reply(status, body.to_string().into_bytes())
    }

    /// A provider's own error.
    pub fn error(status: u16) -> Self {
        Self::json(status, &json!({ "error": PROSE }))
    }

    /// The gateway's error.
    pub fn gateway(status: u16, error: &str) -> Self {
        Self::json(status, &json!({ "error": error, "message": PROSE }))
    }

    /// Calendar's own error.
    pub fn calendar(status: u16, domain: &str, reason: &str) -> Self {
        let cause = json!({ "domain": domain, "reason": reason, "message": PROSE });
        Self::json(
            status,
            &json!({ "error": { "errors": [cause], "code": status, "message": PROSE } }),
        )
    }

    /// A failure of Maps, which comes as a 200.
    pub fn maps(status: &str) -> Self {
        Self::json(200, &json!({ "status": status, "error_message": PROSE, "rows": [] }))
    }

    /// The header that asks for a wait of this many seconds.
    pub fn retry_after(seconds: u64) -> Self {
        Self::Header("retry-after", seconds.to_string())
    }

    /// See [`Act::Patch`].
    pub fn patch(change: impl Fn(&mut Value) + Send + Sync + 'static) -> Self {
        Self::Patch(Arc::new(change))
    }
}

/// What happens to a new connection, before any request is made on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TunnelFault {
    /// The gateway answers CONNECT with 502. It takes three of these to use up a command's tries.
    Refused,
    /// It opens, through TLS, and the gateway closes it at once.
    Closed,
}

/// What the host does with a queued message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watcher {
    /// Sends it and writes a result.
    Sends,
    /// Fails and writes an error.
    Fails,
    /// Sends it and writes nothing, as older hosts do.
    Silent,
    /// Is not running.
    Down,
}

/// An act, and the requests that it applies to.
#[derive(Clone)]
pub struct Rule<Change> {
    /// Text in the request's method and decoded URL, such as `/state` or `POST`.
    pub matching: String,
    /// How many matching requests pass first.
    pub skip: usize,
    /// How many it applies to after that.
    pub times: usize,
    /// What happens.
    pub act: Act<Change>,
}

impl<Change: Clone> Rule<Change> {
    pub(crate) fn fire(&mut self, request: &str) -> Option<Act<Change>> {
        if !request.contains(&self.matching) || self.times == 0 {
            return None;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return None;
        }
        self.times -= 1;
        Some(self.act.clone())
    }
}
