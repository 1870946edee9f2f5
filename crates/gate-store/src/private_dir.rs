//! The real directory. Owner, mode and type are always read from an open handle.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use charge_types::{Code, Refusal, Result, limits};
use rustix::fs::{Mode, RenameFlags};
use rustix::io::Errno;

use crate::{Disk, Lock, Placement};

const STORE: &str = "tessie-authority";
/// The host mounts this over the store in agent containers.
const MASK: &str = ".agent-empty";

/// `DATA_DIR/tessie-authority`, held open.
pub struct PrivateDir {
    path: PathBuf,
    dir: Dir,
    /// A `Dir` is an `O_PATH` descriptor, which cannot be synced or locked.
    handle: File,
    uid: u32,
}

fn unsafe_at(name: &str, rule: &str) -> Refusal {
    Code::StoreUnsafe.at(format_args!("{name}: {rule}"))
}

/// Tells a wrong kind of file, which needs repair, from a failing disk, which may pass.
fn failed(name: &str) -> impl Fn(io::Error) -> Refusal {
    move |error| {
        let wrong_kind =
            matches!(Errno::from_io_error(&error), Some(Errno::LOOP | Errno::NOTDIR | Errno::NXIO));
        match error.kind() {
            _ if wrong_kind => unsafe_at(name, "must not be a link or another kind of file"),
            ErrorKind::NotFound => unsafe_at(name, "does not exist"),
            ErrorKind::PermissionDenied => unsafe_at(name, "is closed to this user"),
            kind => Code::StoreUnavailable.at(format_args!("{name}: {kind}")),
        }
    }
}

impl PrivateDir {
    /// Opens the store under the host's `DATA_DIR`.
    pub fn open(data_dir: &Path) -> Result<Self> {
        let path = data_dir.join(STORE);
        let open = || {
            let dir = Dir::open_ambient_dir(data_dir, cap_std::ambient_authority())?
                .open_dir_nofollow(STORE)?;
            Ok((dir.open(".")?.into_std(), dir))
        };
        let (handle, dir) = open().map_err(failed(&path.to_string_lossy()))?;
        Ok(Self { path, dir, handle, uid: rustix::process::geteuid().as_raw() })
    }

    fn check_private(&self, name: &str, metadata: &Metadata, mode: u32) -> Result<()> {
        if metadata.uid() != self.uid {
            return Err(unsafe_at(name, "must belong to the user that runs this"));
        }
        if metadata.mode() & 0o777 != mode {
            return Err(unsafe_at(name, &format!("must have mode {mode:04o}")));
        }
        Ok(())
    }

    /// `None` when the leaf has lost its name since it was opened.
    fn check_leaf(&self, name: &str, file: &File) -> Result<Option<Metadata>> {
        let metadata = file.metadata().map_err(failed(name))?;
        if !metadata.is_file() || metadata.nlink() > 1 {
            return Err(unsafe_at(name, "must be a regular file with one link"));
        }
        self.check_private(name, &metadata, 0o600)?;
        if metadata.len() > limits::LEAF_BYTES as u64 {
            return Err(unsafe_at(name, "must be at most 1 MiB"));
        }
        Ok((metadata.nlink() == 1).then_some(metadata))
    }

    /// `None` when the leaf changed under the read.
    fn read_open(&self, name: &str, mut file: File) -> Result<Option<Vec<u8>>> {
        let Some(before) = self.check_leaf(name, &file)? else { return Ok(None) };
        let mut bytes = vec![0; before.len() as usize];
        file.read_exact(&mut bytes).map_err(failed(name))?;
        let version =
            |metadata: &Metadata| (metadata.len(), metadata.ctime(), metadata.ctime_nsec());
        let after = self.check_leaf(name, &file)?;
        Ok(after.filter(|after| version(after) == version(&before)).map(|_| bytes))
    }
}

impl Disk for PrivateDir {
    fn verify(&self) -> Result<()> {
        let held = self.handle.metadata().map_err(failed(STORE))?;
        self.check_private(STORE, &held, 0o700)?;
        let at_path = self.path.symlink_metadata().map_err(failed(STORE))?;
        if (at_path.dev(), at_path.ino()) != (held.dev(), held.ino()) {
            return Err(unsafe_at(STORE, "was replaced while in use"));
        }
        let mask = self.dir.open_dir_nofollow(MASK).map_err(failed(MASK))?;
        let is_empty = mask.entries().map_err(failed(MASK))?.next().is_none();
        self.check_private(MASK, &mask.into_std_file().metadata().map_err(failed(MASK))?, 0o555)?;
        if is_empty { Ok(()) } else { Err(unsafe_at(MASK, "must be empty")) }
    }

    fn lock(&self, lock: Lock) -> Result<()> {
        match lock {
            Lock::OrWait => self.handle.lock().map_err(failed(STORE)),
            Lock::OrRefuse => self.handle.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => Code::Busy.into(),
                TryLockError::Error(error) => failed(STORE)(error),
            }),
        }
    }

    fn unlock(&self) {
        // Closing the handle releases it in any case.
        let _ = self.handle.unlock();
    }

    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        for entry in self.dir.entries().map_err(failed(STORE))? {
            visit(&entry.map_err(failed(STORE))?.file_name().to_string_lossy())?;
        }
        Ok(())
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let mut options = OpenOptions::new();
        // Without `nonblock`, opening a FIFO would hang.
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        // `charge-status` takes no lock, so a poll may replace the leaf under it.
        for _ in 0..3 {
            let file = match self.dir.open_with(name, &options) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                opened => opened.map_err(failed(name))?,
            };
            if let Some(bytes) = self.read_open(name, file.into_std())? {
                return Ok(Some(bytes));
            }
        }
        Err(Code::RecordChanged.at(name))
    }

    fn stage(&self, bytes: &[u8]) -> Result<String> {
        let random = getrandom::u64().map_err(|_| Code::RandomUnavailable)?;
        let name = format!(".charge-{random:016x}.tmp");
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(0o600);
        let mut file = self.dir.open_with(&name, &options).map_err(failed(&name))?;
        let mut write = || {
            // A strict umask would otherwise leave a leaf that we refuse to read.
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
        rustix::fs::renameat_with(&self.handle, staged, &self.handle, name, flags).map_err(
            |errno| match errno {
                Errno::EXIST => Code::RecordChanged.at(name),
                other => failed(name)(other.into()),
            },
        )
    }

    fn discard(&self, staged: &str) {
        let _ = self.dir.remove_file(staged);
    }

    fn sync(&self) -> Result<()> {
        self.handle.sync_all().map_err(failed(STORE))
    }
}

/// Tests may run as root, to whom no file is closed.
#[test]
fn a_closed_file_needs_repair_and_a_full_disk_may_pass() {
    let codes = [Errno::ACCESS, Errno::NOSPC].map(|errno| failed("leaf")(errno.into()).code);
    assert_eq!(codes, [Code::StoreUnsafe, Code::StoreUnavailable]);
}
