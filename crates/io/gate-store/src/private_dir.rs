//! The real directory, for reading. Owner, mode and type are always read from an open handle.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};
use charge_types::{Code, Refusal, Result, limits};
use rustix::io::Errno;

use crate::ReadDisk;

pub(crate) const STORE: &str = "tessie-authority";
/// The host mounts this over the store in agent containers.
const MASK: &str = ".agent-empty";

/// `DATA_DIR/tessie-authority`, held open for reading.
pub struct PrivateDir {
    path: PathBuf,
    pub(crate) dir: Dir,
    /// A `Dir` is an `O_PATH` descriptor, which cannot be synced or locked.
    pub(crate) handle: File,
    uid: u32,
}

fn unsafe_at(name: &str, rule: &str) -> Refusal {
    Code::StoreUnsafe.at(format_args!("{name}: {rule}"))
}

/// Tells a wrong kind of file, which needs repair, from a failing disk, which may pass.
pub(crate) fn failed(name: &str) -> impl Fn(io::Error) -> Refusal {
    move |error| {
        if let Some(code) = Code::of_process_limit(&error) {
            return code.at(name);
        }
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

    /// `None` when the file has lost its name since it was opened.
    fn check_file(&self, name: &str, file: &File) -> Result<Option<Metadata>> {
        let metadata = file.metadata().map_err(failed(name))?;
        if !metadata.is_file() || metadata.nlink() > 1 {
            return Err(unsafe_at(name, "must be a regular file with one link"));
        }
        self.check_private(name, &metadata, 0o600)?;
        if metadata.len() > limits::FILE_BYTES as u64 {
            return Err(unsafe_at(name, "must be at most 1 MiB"));
        }
        Ok((metadata.nlink() == 1).then_some(metadata))
    }

    /// `None` when the file changed under the read.
    fn read_open(&self, name: &str, mut file: File) -> Result<Option<Vec<u8>>> {
        let Some(before) = self.check_file(name, &file)? else { return Ok(None) };
        let mut bytes = vec![0; before.len() as usize];
        file.read_exact(&mut bytes).map_err(failed(name))?;
        let version =
            |metadata: &Metadata| (metadata.len(), metadata.ctime(), metadata.ctime_nsec());
        let after = self.check_file(name, &file)?;
        Ok(after.filter(|after| version(after) == version(&before)).map(|_| bytes))
    }
}

impl ReadDisk for PrivateDir {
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
        // `charge-status` takes no lock, so a poll may replace the file under it.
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
}

/// Tests may run as root, to whom no file is closed.
#[test]
fn a_closed_file_needs_repair_and_a_full_disk_may_pass() {
    let codes = [Errno::ACCESS, Errno::NOSPC].map(|errno| failed("file")(errno.into()).code);
    assert_eq!(codes, [Code::StoreUnsafe, Code::StoreUnavailable]);
}
