//! The real directory, for changing it.

use std::fs::TryLockError;
use std::io::Write;

use cap_std::fs::{OpenOptions, OpenOptionsExt};
use charge_types::{Code, Result};
use rustix::fs::{Mode, RenameFlags};
use rustix::io::Errno;

use crate::private_dir::{STORE, failed};
use crate::{Lock, Placement, PrivateDir, WriteDisk};

/// The power to lock and write the store.
pub struct WritableDir<'a>(&'a PrivateDir);

impl<'a> WritableDir<'a> {
    /// Takes that power over an open store. Clippy forbids this call in the read layer.
    pub fn new(dir: &'a PrivateDir) -> Self {
        Self(dir)
    }
}

impl WriteDisk for WritableDir<'_> {
    fn lock(&self, lock: Lock) -> Result<()> {
        match lock {
            Lock::OrWait => self.0.handle.lock().map_err(failed(STORE)),
            Lock::OrRefuse => self.0.handle.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => Code::Busy.into(),
                TryLockError::Error(error) => failed(STORE)(error),
            }),
        }
    }

    fn unlock(&self) {
        // Closing the handle releases it in any case.
        let _ = self.0.handle.unlock();
    }

    fn stage(&self, bytes: &[u8]) -> Result<String> {
        let random = getrandom::u64().map_err(|_| Code::RandomUnavailable)?;
        let name = format!(".charge-{random:016x}.tmp");
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(0o600);
        let mut file = self.0.dir.open_with(&name, &options).map_err(failed(&name))?;
        let mut write = || {
            // A strict umask would otherwise leave a file that we refuse to read.
            rustix::fs::fchmod(&file, Mode::from_raw_mode(0o600))?;
            file.write_all(bytes)?;
            file.sync_all()
        };
        write().map_err(failed(&name)).inspect_err(|_| self.discard(&name))?;
        Ok(name)
    }

    fn rename(&self, staged: &str, name: &str, placement: Placement) -> Result<()> {
        // A hard link would also refuse to replace, but would leave two links after a crash.
        let flags = match placement {
            Placement::New => RenameFlags::NOREPLACE,
            Placement::Replace => RenameFlags::empty(),
        };
        rustix::fs::renameat_with(&self.0.handle, staged, &self.0.handle, name, flags).map_err(
            |errno| match errno {
                Errno::EXIST => Code::RecordChanged.at(name),
                // This is how network and FUSE file systems say that they lack the flag.
                Errno::INVAL | Errno::NOSYS | Errno::OPNOTSUPP if placement == Placement::New => {
                    Code::StoreFileSystem.into()
                }
                other => failed(name)(other.into()),
            },
        )
    }

    fn discard(&self, staged: &str) {
        let _ = self.0.dir.remove_file(staged);
    }

    fn sync(&self) -> Result<()> {
        self.0.handle.sync_all().map_err(failed(STORE))
    }
}
