//! Reading a small file that could be a FIFO or endless.

use std::fmt::Display;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;

use charge_types::{Code, Refusal};
use rustix::fs::{Mode, OFlags};

const MAX_BYTES: u64 = 1 << 20;

/// Whether the last component of a path may be a link.
#[derive(Clone, Copy)]
pub(crate) enum Links {
    Follow,
    Refuse,
}

/// A regular file's bytes, and its metadata from the same handle.
pub(crate) fn read_regular(
    dir: impl AsFd,
    path: &Path,
    links: Links,
) -> io::Result<(Vec<u8>, Metadata)> {
    let links = match links {
        Links::Follow => OFlags::empty(),
        Links::Refuse => OFlags::NOFOLLOW,
    };
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | links;
    let file = File::from(rustix::fs::openat(dir, path, flags, Mode::empty())?);
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(io::Error::other("must be a regular file of at most 1 MiB"));
    }
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok((bytes, metadata))
}

/// A refusal with `code`, unless the error comes from a limit on this process.
pub(crate) fn refuse(code: Code, file: impl Display, error: &io::Error) -> Refusal {
    Code::of_process_limit(error).unwrap_or(code).at(format_args!("{file}: {error}"))
}
