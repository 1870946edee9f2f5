//! The stated size and time limits. Past a size limit the answer is a quick refusal.

use std::time::Duration;

/// Bytes in one file of the store.
pub const FILE_BYTES: usize = 1 << 20;
/// Charge and notice records in the store.
pub const GATE_FILES: usize = 200_000;
/// Active vehicles in the Tessie account.
pub const VEHICLES: usize = 100;
/// Pages in one calendar listing.
pub const CALENDAR_PAGES: usize = 40;
/// Legs in one plan, and in one charge record.
pub const LEGS: usize = 2_000;
/// Bytes in one provider reply.
pub const REPLY_BYTES: usize = 16 << 20;
/// Drives, or capacity points, in one of Tessie's replies.
pub const REPLY_ROWS: usize = 5_000;
/// Bytes of drive blocks in one calendar listing, over all of its pages.
pub const BLOCK_BYTES: usize = 4 << 20;
/// UTF-16 units in the notice.
pub const NOTICE_UNITS: usize = 4_000;

// The host waits 200 s for a poll. The steps below add up to `POLL`.

/// One provider read, with its second and third tries.
pub const READ: Duration = Duration::from_secs(10);
/// From the start of a poll until no new command may begin.
pub const PLANNING: Duration = Duration::from_secs(35);
/// The POST, which may have to wake the car.
pub const COMMAND: Duration = Duration::from_secs(120);
/// Waiting for the cached state to show an accepted limit.
pub const READBACK: Duration = Duration::from_secs(15);
/// Waiting for the host's result after a notice.
pub const NOTICE: Duration = Duration::from_secs(15);
/// The end of all waiting: planning, one read for the preflight, command, readback and notice.
pub const POLL: Duration = Duration::from_secs(195);
