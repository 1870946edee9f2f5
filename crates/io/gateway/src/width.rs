//! How much may be in flight at once, so that a run stays within its memory and its open files.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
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
/// How many large replies may be downloaded at once.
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

/// Makes large replies take turns at a few buffers. These are never freed, because glibc would
/// keep a freed one for the thread that had it, and there are many threads.
pub(crate) struct LargeReplies {
    idle: Mutex<Vec<Vec<u8>>>,
    one_came_back: Condvar,
}

/// The use of one buffer, until this is dropped.
pub(crate) struct Turn<'a> {
    lender: &'a LargeReplies,
    pub(crate) buffer: Vec<u8>,
}

impl LargeReplies {
    pub(crate) fn new() -> Self {
        Self { idle: Mutex::new(vec![Vec::new(); LARGE_REPLIES]), one_came_back: Condvar::new() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` when no turn comes in time.
    pub(crate) fn wait_for_turn(&self, timeout: Duration) -> Option<Turn<'_>> {
        let (mut idle, _) = self
            .one_came_back
            .wait_timeout_while(self.idle(), timeout, |idle| idle.is_empty())
            .unwrap_or_else(PoisonError::into_inner);
        Some(Turn { lender: self, buffer: idle.pop()? })
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.buffer.clear();
        self.lender.idle().push(std::mem::take(&mut self.buffer));
        self.lender.one_came_back.notify_one();
    }
}
