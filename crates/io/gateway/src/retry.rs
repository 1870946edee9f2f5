//! When a read is tried again. The real network and the simulated one both run this.

use std::time::Duration;

use charge_types::{Code, limits};

use crate::Reply;

/// The pauses before the second and the third try.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

/// Why one try gave no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The connection could not be made or broke, which another try may get past.
    Broken,
    /// Something that another try would only meet again.
    Final(Code),
}

impl From<Failure> for Code {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Broken => Self::GatewayUnreachable,
            Failure::Final(code) => code,
        }
    }
}

/// The tries at one URL.
pub trait Attempts {
    /// Makes one try, which must end within `timeout`.
    fn get(&mut self, timeout: Duration) -> Result<Reply, Failure>;
    /// Waits.
    fn pause(&mut self, duration: Duration);
    /// The time since the first try began.
    fn elapsed(&self) -> Duration;
}

/// Reads one URL, with up to three tries within its 10 s, or within `budget` if that is less.
pub fn read_with_retries(attempts: &mut dyn Attempts, budget: Duration) -> Result<Reply, Code> {
    if budget.is_zero() {
        return Err(Code::Deferred);
    }
    let allowed = budget.min(limits::READ);
    let mut result = attempts.get(allowed);
    for pause in PAUSES {
        let left = allowed.saturating_sub(attempts.elapsed() + pause);
        if left.is_zero() || !may_pass(&result) {
            break;
        }
        drop(result);
        attempts.pause(pause);
        result = attempts.get(left);
    }
    result.map_err(|failure| match Code::from(failure) {
        // The read was cut short by the poll's deadline, so the provider is not to blame.
        Code::ProviderTimeout if budget < limits::READ => Code::Deferred,
        code => code,
    })
}

/// The gateway's own refusal is a decision, whatever its status, and asking again could only
/// trouble whoever approves its requests.
fn may_pass(result: &Result<Reply, Failure>) -> bool {
    match result {
        Ok(reply) => matches!(reply.status, 429 | 500..600) && !reply.is_from_gateway(),
        Err(failure) => *failure == Failure::Broken,
    }
}
