//! The bound on every input, which lets its offsets and counts be stored in 32 bits.

/// The largest input that any policy may allow.
pub(crate) const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// Halves the room that an offset or a count takes. None exceeds three times [`MAX_SOURCE_BYTES`],
/// which is what the names take when each NUL in them has become U+FFFD.
pub(crate) fn narrow(count: usize) -> u32 {
    const { assert!(3 * MAX_SOURCE_BYTES <= u32::MAX as u64) };
    count as u32
}
