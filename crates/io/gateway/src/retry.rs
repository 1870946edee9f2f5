//! The one rule for trying again: after which failures, how often and how soon. The real network
//! and the simulated one both run it.

use std::time::Duration;

use charge_types::{Code, limits};

use crate::{Cause, Failure, Get, Reply};

/// The shortest pauses before the second and the third try.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// The gateway's errors that are accidents. Each of its others is a decision, whatever its status,
/// and asking again could only trouble whoever approves its requests.
const GATEWAY_ACCIDENTS: [&str; 2] = ["resolution_failed", "gateway_restarting"];
/// An error's body is short, so a longer one is judged by its status alone.
const LONGEST_ERROR_BYTES: usize = 64 << 10;

/// The tries at getting one `T`.
pub trait Attempts<T> {
    /// Makes one try, which must end within `timeout`.
    fn attempt(&mut self, timeout: Duration) -> Result<T, Failure>;
    /// Waits.
    fn pause(&mut self, duration: Duration);
    /// The time since the first try began.
    fn elapsed(&self) -> Duration;
}

/// Makes one read, with up to three tries within its 10 s, or within `budget` if that is less.
pub fn read_with_retries(
    attempts: &mut dyn Attempts<Reply>,
    get: &Get,
    budget: Duration,
) -> Result<Reply, Code> {
    if budget.is_zero() {
        return Err(Code::Deferred);
    }
    let asks_for_pause =
        |reply: &Reply| reply_may_pass(reply, get).then(|| reply.retry_after.unwrap_or_default());
    let result = with_retries(attempts, budget.min(limits::READ), asks_for_pause);
    result.map_err(|failure| match Code::from(failure) {
        // The read was cut short by the poll's deadline, so the provider is not to blame.
        Code::ProviderTimeout if budget < limits::READ => Code::Deferred,
        code => code,
    })
}

/// Opens a connection, with a read's tries and time. No request may be sent by `attempts`.
pub fn connect_with_retries<T>(attempts: &mut dyn Attempts<T>) -> Result<T, Failure> {
    with_retries(attempts, limits::READ, |_| None)
}

/// `asks_for_pause` gives `None` for an answer that stands, and else the least time to wait.
fn with_retries<T>(
    attempts: &mut dyn Attempts<T>,
    allowed: Duration,
    asks_for_pause: impl Fn(&T) -> Option<Duration>,
) -> Result<T, Failure> {
    let mut result = attempts.attempt(allowed);
    for shortest in PAUSES {
        let asked = match &result {
            Ok(answer) => asks_for_pause(answer),
            Err(failure) => failure_may_pass(*failure).then_some(Duration::ZERO),
        };
        let Some(pause) = asked.map(|asked| asked.max(shortest)) else { break };
        let left = allowed.saturating_sub(attempts.elapsed()).saturating_sub(pause);
        if left.is_zero() {
            break;
        }
        drop(result);
        attempts.pause(pause);
        result = attempts.attempt(left);
    }
    result
}

fn status_may_pass(status: u16) -> bool {
    matches!(status, 408 | 429 | 500..600)
}

fn reply_may_pass(reply: &Reply, get: &Get) -> bool {
    if reply.body.len() > LONGEST_ERROR_BYTES {
        return status_may_pass(reply.status);
    }
    match reply.gateway_error() {
        Some(error) => GATEWAY_ACCIDENTS.contains(&error.as_str()),
        None => status_may_pass(reply.status) || (get.says_try_later)(reply),
    }
}

fn failure_may_pass(failure: Failure) -> bool {
    match failure {
        Failure::Unreachable(Cause::NameUnknown | Cause::PortClosed | Cause::Broken) => true,
        Failure::Unreachable(Cause::Refused(status)) => status_may_pass(status),
        Failure::Unreachable(Cause::Untrusted | Cause::OutOfDate) | Failure::Limit(_) => false,
    }
}
