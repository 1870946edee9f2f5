//! How much may be in flight at once, so that a run stays within its memory and its open files.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

/// Enough reads at once for ten cars in one round trip.
const MOST_READS: u64 = 64;
/// Files for everything but connections: the store, the host's database, and the standard streams.
const OTHER_FILES: u64 = 32;
/// Address space for everything but the reading threads.
const OTHER_ADDRESS_SPACE: u64 = 256 << 20;
/// glibc's allocator reserves this much address space for each thread.
const ADDRESS_SPACE_PER_THREAD: u64 = 64 << 20;
/// How many large replies may be in memory at once.
const LARGE_REPLIES: usize = 2;

/// How many reads fit side by side within this process's limits.
pub(crate) fn reads_at_once() -> usize {
    let limit = |resource| getrlimit(resource).current.unwrap_or(u64::MAX);
    // Each read needs a connection, and may leave another one idle in the pool.
    let by_files = limit(Resource::Nofile).saturating_sub(OTHER_FILES) / 2;
    let by_memory =
        limit(Resource::As).saturating_sub(OTHER_ADDRESS_SPACE) / ADDRESS_SPACE_PER_THREAD;
    by_files.min(by_memory).clamp(1, MOST_READS) as usize
}

/// Makes large replies take turns.
#[derive(Default)]
pub(crate) struct LargeReplies {
    in_memory: Mutex<usize>,
    one_was_dropped: Condvar,
}

/// The right to hold one large reply, until this is dropped.
pub(crate) struct Turn<'a>(&'a LargeReplies);

impl LargeReplies {
    /// `None` when no turn comes in time.
    pub(crate) fn wait_for_turn(&self, timeout: Duration) -> Option<Turn<'_>> {
        let in_memory = self.in_memory.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut in_memory, wait) = self
            .one_was_dropped
            .wait_timeout_while(in_memory, timeout, |count| *count >= LARGE_REPLIES)
            .unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            return None;
        }
        *in_memory += 1;
        Some(Turn(self))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.in_memory.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        self.0.one_was_dropped.notify_one();
    }
}
