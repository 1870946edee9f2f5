//! Reading the history.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use charge_types::{Code, Day, Refusal, Result, Timestamp};
use rustix::fs::{Access, Mode, OFlags};

use crate::Entry;

/// A day of polls for a hundred cars takes about 2 MiB.
const LARGEST_FILE: u64 = 16 << 20;

/// The history's folder, for reading.
pub struct History {
    pub(crate) folder: PathBuf,
}

/// The history of a span of time.
#[derive(Debug)]
pub struct Span {
    /// Its entries, oldest first.
    pub entries: Vec<Entry>,
    /// The UTC days of which some or all cannot be read.
    pub damaged_days: Vec<Day>,
}

impl History {
    /// The history under the config's `state_dir`, which need not exist yet.
    pub fn in_state_dir(state_dir: Option<&Path>) -> Result<Self> {
        match state_dir {
            Some(state_dir) => Ok(Self { folder: state_dir.join("history") }),
            None => Err(Code::HistoryUnavailable.at("this user has no home folder")),
        }
    }

    /// The entries that end at or after `from`. A day that cannot be read hides no other.
    pub fn since(&self, from: Timestamp) -> Result<Span> {
        let (mut entries, mut damaged_days) = (Vec::<Entry>::new(), Vec::new());
        for day in self.days()?.into_iter().filter(|day| *day >= utc_day(from)) {
            let (sound, is_whole) = self.entries_of(day);
            if !is_whole {
                damaged_days.push(day);
            }
            for entry in sound.into_iter().filter(|entry| entry.last_at >= from) {
                // A run that crosses midnight lies in two files.
                if !entries.last_mut().is_some_and(|last| last.absorb(&entry)) {
                    entries.push(entry);
                }
            }
        }
        Ok(Span { entries, damaged_days })
    }

    /// The warning about a day that cannot be read, which names its file.
    pub fn damage(&self, day: Day) -> Refusal {
        Code::HistoryDamaged.at(self.file_of(day).display())
    }

    /// Goes back from `now` through the entries, and returns the first thing that `pick` finds.
    /// Entries from a clock that once ran ahead are passed over, or they would hide a dead timer.
    pub fn find_latest<T>(
        &self,
        now: Timestamp,
        mut pick: impl FnMut(Entry) -> Option<T>,
    ) -> Result<Option<T>> {
        for day in self.days()?.into_iter().rev() {
            let past = self.entries_of(day).0.into_iter().rev().filter(|it| it.first_at <= now);
            if let Some(found) = past.into_iter().find_map(&mut pick) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Checks, without writing, that a poll could add to it.
    pub fn check_writable(&self) -> Result<()> {
        let check = || {
            let exists = |path: &&Path| path.symlink_metadata().is_ok();
            let nearest = self.folder.ancestors().find(exists).unwrap_or(Path::new("."));
            if nearest == self.folder {
                self.check_private()?;
            }
            if !nearest.metadata()?.is_dir() {
                return Err(ErrorKind::NotADirectory.into());
            }
            Ok(rustix::fs::access(nearest, Access::WRITE_OK | Access::EXEC_OK)?)
        };
        check().map_err(|error| self.refuse(&error))
    }

    pub(crate) fn check_private(&self) -> io::Result<()> {
        let folder = self.folder.symlink_metadata()?;
        let is_ours = folder.uid() == rustix::process::geteuid().as_raw();
        if folder.is_dir() && is_ours && folder.mode() & 0o077 == 0 {
            Ok(())
        } else {
            Err(io::Error::other("must be a folder that belongs to this user, with mode 0700"))
        }
    }

    /// The days that have a file, in order.
    pub(crate) fn days(&self) -> Result<Vec<Day>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(|error| self.refuse(&error))?,
        };
        let mut days = Vec::new();
        for file in files {
            let name = file.map_err(|error| self.refuse(&error))?.file_name();
            days.extend(name.to_str().and_then(|name| Day::parse(name.strip_suffix(".jsonl")?)));
        }
        days.sort();
        Ok(days)
    }

    pub(crate) fn file_of(&self, day: Day) -> PathBuf {
        self.folder.join(format!("{day}.jsonl"))
    }

    /// What can be read of a day, and whether that is all of it.
    fn entries_of(&self, day: Day) -> (Vec<Entry>, bool) {
        let Ok(bytes) = open(&self.file_of(day), OFlags::RDONLY).and_then(|file| read(&file))
        else {
            return (Vec::new(), false);
        };
        let lines = || bytes.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
        let entries: Vec<_> = lines().filter_map(Entry::parse).collect();
        let is_whole = entries.len() == lines().count();
        (entries, is_whole)
    }

    pub(crate) fn refuse(&self, error: &io::Error) -> Refusal {
        Code::HistoryUnavailable.at(format_args!("{}: {error}", self.folder.display()))
    }
}

pub(crate) fn utc_day(at: Timestamp) -> Day {
    Day(at.date_naive())
}

/// Opens a file without following a link or hanging on a FIFO.
pub(crate) fn open(path: &Path, access: OFlags) -> io::Result<File> {
    let flags = access | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::from_raw_mode(0o600))?.into())
}

pub(crate) fn read(file: &File) -> io::Result<Vec<u8>> {
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return Err(io::Error::other("each file must be a regular one of at most 16 MiB"));
    }
    let mut bytes = Vec::new();
    file.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    Ok(bytes)
}
