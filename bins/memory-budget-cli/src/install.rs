//! The real executable and the files beside it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use memory_budget::Policy;

use crate::failure::Failure;

const POLICY_NAME: &str = "memory-budget-policy.json";
const SHIM_NAME: &str = "memory-budget-cli.mjs";
const MAX_POLICY_BYTES: u64 = 1 << 20;

pub(crate) struct Install {
    pub(crate) executable: PathBuf,
}

impl Install {
    pub(crate) fn locate() -> Result<Self, Failure> {
        real_executable().map(|executable| Self { executable }).map_err(Failure::NoLocation)
    }

    pub(crate) fn policy(&self) -> PathBuf {
        self.executable.with_file_name(POLICY_NAME)
    }

    pub(crate) fn shim(&self) -> PathBuf {
        self.executable.with_file_name(SHIM_NAME)
    }

    pub(crate) fn read_policy(&self) -> Result<Policy, Failure> {
        let bytes = self.policy_bytes().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Failure::MissingPolicy(self.policy()),
            _ => Failure::UnreadablePolicy(self.policy(), error),
        })?;
        Policy::parse(&bytes).map_err(|error| Failure::UnsupportedPolicy(self.policy(), error))
    }

    fn policy_bytes(&self) -> io::Result<Vec<u8>> {
        let mut file = File::open(self.policy())?.take(MAX_POLICY_BYTES + 1);
        let mut bytes = Vec::with_capacity(1024);
        file.read_to_end(&mut bytes)?;
        if file.limit() == 0 { Err(io::Error::other("it is larger than 1 MiB")) } else { Ok(bytes) }
    }
}

/// A bare chroot has no `/proc`, but the kernel also records the path that it ran. Unlike
/// `argv[0]`, that is not the caller's to make up.
#[cfg(target_os = "linux")]
fn real_executable() -> io::Result<PathBuf> {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    std::env::current_exe().or_else(|_| {
        std::fs::canonicalize(OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()))
    })
}

#[cfg(not(target_os = "linux"))]
fn real_executable() -> io::Result<PathBuf> {
    std::env::current_exe()?.canonicalize()
}
