//! Standard input, read up to a limit.

use std::io;

use memmap2::MmapMut;

/// The bytes sit in an anonymous mapping, which costs nothing until it is filled and never moves.
pub(crate) struct Input {
    buffer: MmapMut,
    length: usize,
}

impl Input {
    /// Reads at most one byte more than `limit`, which is enough to show that it was exceeded.
    pub(crate) fn read_stdin(limit: usize) -> io::Result<Self> {
        let mut buffer = MmapMut::map_anon(limit + 1)?;
        #[cfg(target_os = "linux")]
        prefer_huge_pages(&buffer);
        let mut length = 0;
        while length <= limit {
            // The standard library's stdin would read ahead, past the limit.
            let read = || rustix::io::read(io::stdin(), &mut buffer[length..]);
            match rustix::io::retry_on_intr(read)? {
                0 => break,
                count => length += count,
            }
        }
        Ok(Self { buffer, length })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

/// Page faults cost a large input more than scanning does. A small input stays on small pages, so
/// that it does not pay for clearing a huge one.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(buffer: &MmapMut) {
    const SMALL_INPUT_BYTES: usize = 2 << 20;
    if let Some(beyond) = buffer.len().checked_sub(SMALL_INPUT_BYTES) {
        // Only advice: a kernel that declines it reads the same bytes.
        let _ = buffer.advise_range(memmap2::Advice::HugePage, SMALL_INPUT_BYTES, beyond);
    }
}
