//! Opening the host's SQLite database without changing or adding a file.
//!
//! The database is in WAL mode: while the host runs, its latest changes are in `messages.db-wal`
//! and `messages.db-shm`. Even a read-only connection creates those two when they are absent, and
//! if they then belong to another user the host can no longer write. So a database that has no
//! WAL is opened as immutable, which creates nothing.

use std::fmt::Display;
use std::fs::{File, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use charge_types::{Code, Refusal, Result};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};

/// A WAL reader hardly ever waits, and a poll reads the database before every effect.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// Runs `read` on one snapshot of the database that lies beside `data_dir`.
pub(crate) fn query<T>(
    data_dir: &Path,
    read: impl Fn(&Connection) -> rusqlite::Result<T>,
) -> Result<T> {
    let database = Database::beside(data_dir);
    // The host may start or stop between looking at the files and reading them. Then look again.
    for _ in 0..3 {
        let before = database.files()?;
        let result = database.open(&before).and_then(|db| read(&*db.unchecked_transaction()?));
        if (before.has_wal && result.is_ok()) || database.files()? == before {
            return result.map_err(|error| database.refuse(error));
        }
    }
    Err(database.refuse("it keeps changing"))
}

struct Database(PathBuf);

#[derive(PartialEq)]
struct Files {
    has_wal: bool,
    is_ours: bool,
    modified: (i64, i64),
}

impl Database {
    fn beside(data_dir: &Path) -> Self {
        // The host derives both folders from its checkout, so this holds when `data` is a link too.
        let checkout = match (data_dir.file_name(), data_dir.parent()) {
            (Some(_), Some(parent)) => parent.to_owned(),
            _ => data_dir.join(".."),
        };
        Self(checkout.join("store/messages.db"))
    }

    fn files(&self) -> Result<Files> {
        // SQLite keeps its side files beside the file that a link points to.
        let real = self.0.canonicalize().map_err(|error| self.refuse(error))?;
        let side_file = |suffix: &str| {
            let mut name = real.clone().into_os_string();
            name.push(suffix);
            Path::new(&name).metadata().ok()
        };
        let main = real.metadata().map_err(|error| self.refuse(error))?;
        let [wal, shm, journal] = ["-wal", "-shm", "-journal"].map(side_file);
        // SQLite would hang on a FIFO.
        if !main.is_file() || ![&wal, &shm, &journal].into_iter().flatten().all(Metadata::is_file) {
            return Err(self.refuse("it and its side files must be regular files"));
        }
        let user = rustix::process::geteuid();
        Ok(Files {
            has_wal: wal.is_some() || journal.is_some(),
            // SQLite gives the files that root creates to the database's owner.
            is_ours: user.is_root() || user.as_raw() == main.uid(),
            modified: (main.mtime(), main.mtime_nsec()),
        })
    }

    fn open(&self, files: &Files) -> rusqlite::Result<Connection> {
        let option = match files {
            Files { has_wal: false, .. } => "immutable=1",
            Files { is_ours: false, .. } => "readonly_shm=1",
            Files { .. } => "mode=ro",
        };
        let path = percent_encode(self.0.as_os_str().as_bytes(), NON_ALPHANUMERIC);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_NO_MUTEX
            | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(format!("file:{path}?{option}"), flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        Ok(connection)
    }

    fn refuse(&self, fault: impl Display) -> Refusal {
        // SQLite does not say why an open failed. Opening as many files as it needs shows a limit.
        let probe: std::io::Result<Vec<_>> = (0..3).map(|_| File::open("/")).collect();
        let limit = probe.err().and_then(|error| Code::of_process_limit(&error));
        limit.unwrap_or(Code::DatabaseUnreadable).at(format_args!("{}: {fault}", self.0.display()))
    }
}
