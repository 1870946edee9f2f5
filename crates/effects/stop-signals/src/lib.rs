//! Lets SIGTERM, SIGINT and SIGHUP wait for work that must not be cut in two. It knows nothing
//! about that work.
//!
//! A process that dies between sending a command and recording the answer leaves the car's
//! automation stopped, and one that dies while writing leaves a temporary file. So inside
//! [`uninterrupted`] those signals only ask for a stop, and the process ends by that signal as soon
//! as the work is done. [`Postponed`] lets it report that work first. At any other time they end it
//! at once, as usual.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use charge_types::{Code, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Requests to stop the process.
pub trait StopSignals {
    /// From now on, a request to stop waits.
    fn defer(&self);
    /// Whether one is waiting.
    fn is_requested(&self) -> bool;
    /// Ends the process if one is waiting, and lets the next one end it at once.
    fn resume(&self);
}

/// Runs `work` to its end, whatever signal arrives meanwhile. Calls must not be nested.
pub fn uninterrupted<T>(signals: &dyn StopSignals, work: impl FnOnce() -> T) -> T {
    signals.defer();
    let result = work();
    signals.resume();
    result
}

/// Signals that, once deferred, stay so. Whoever owns the real ones resumes them when the work has
/// been reported, and the work winds down by itself when it sees that a stop is requested.
pub struct Postponed<'a>(pub &'a dyn StopSignals);

impl StopSignals for Postponed<'_> {
    fn defer(&self) {
        self.0.defer();
    }

    fn is_requested(&self) -> bool {
        self.0.is_requested()
    }

    fn resume(&self) {}
}

/// The signals that this process was started to ignore, as by `nohup`, with bit 0 for signal 1.
/// Asking `sigaction` would take unsafe code.
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

/// This process's real signals.
pub struct ProcessSignals {
    ends_at_once: Arc<AtomicBool>,
    /// The number of the signal that has arrived, or zero.
    received: Arc<AtomicUsize>,
}

impl ProcessSignals {
    /// Installs the handlers. A signal that is being ignored stays ignored.
    pub fn install() -> Result<Self> {
        let signals = Self { ends_at_once: Arc::new(true.into()), received: Arc::default() };
        let ignored = ignored_signals().unwrap_or(0);
        for signal in
            [SIGTERM, SIGINT, SIGHUP].into_iter().filter(|it| ignored >> (it - 1) & 1 == 0)
        {
            flag::register_usize(signal, signals.received.clone(), signal as usize)
                .and_then(|_| {
                    flag::register_conditional_default(signal, signals.ends_at_once.clone())
                })
                .map_err(|_| Code::SignalsUnavailable)?;
        }
        Ok(signals)
    }
}

impl StopSignals for ProcessSignals {
    fn defer(&self) {
        self.ends_at_once.store(false, Ordering::SeqCst);
    }

    fn is_requested(&self) -> bool {
        self.received.load(Ordering::SeqCst) != 0
    }

    fn resume(&self) {
        self.ends_at_once.store(true, Ordering::SeqCst);
        if self.is_requested() {
            // This fails only for a signal that it does not know, and otherwise does not return.
            let _ = low_level::emulate_default_handler(self.received.load(Ordering::SeqCst) as i32);
        }
    }
}
