//! Standard input, read up to a limit.

use std::io;
use std::ops::Range;

use memmap2::MmapMut;

const HUGE_PAGE_BYTES: usize = 2 << 20;
const SMALL_INPUT_BYTES: usize = 256 << 10;

/// The bytes sit in an anonymous mapping, which costs nothing until it is filled and never moves.
pub(crate) struct Input {
    buffer: MmapMut,
    filled: Range<usize>,
}

impl Input {
    /// Reads at most one byte more than `limit`, which is enough to show that it was exceeded.
    pub(crate) fn read_stdin(limit: usize) -> io::Result<Self> {
        let (buffer, start) = buffer_for(limit + 1)?;
        let mut input = Self { buffer, filled: start..start };
        while input.filled.len() <= limit {
            let free = &mut input.buffer[input.filled.end..=start + limit];
            // The standard library's stdin would read ahead, past the limit.
            match rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut *free))? {
                0 => break,
                count => input.filled.end += count,
            }
        }
        Ok(input)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[self.filled.clone()]
    }
}

/// A mapping, and the offset from which it has room for `capacity` bytes.
///
/// Page faults would cost a large input more than scanning does, so it gets huge pages. It starts
/// just short of the first one, so that a small input does not pay for clearing 2 MiB.
fn buffer_for(capacity: usize) -> io::Result<(MmapMut, usize)> {
    let buffer = MmapMut::map_anon(SMALL_INPUT_BYTES + HUGE_PAGE_BYTES + capacity)?;
    let start = buffer[SMALL_INPUT_BYTES..].as_ptr().addr().wrapping_neg() % HUGE_PAGE_BYTES;
    // Only advice: a kernel that declines it reads the same bytes.
    #[cfg(target_os = "linux")]
    let _ = buffer.advise_range(memmap2::Advice::HugePage, start + SMALL_INPUT_BYTES, capacity);
    Ok((buffer, start))
}
