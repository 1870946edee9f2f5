//! Adding to the history. Nothing is synced: a power cut may cost the latest entry, and no more
//! than that depends on it.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt};
use std::path::Path;
use std::time::Duration;

use charge_types::{Day, Result, Timestamp};
use chrono::SubsecRound;
use rustix::fs::OFlags;

use crate::history::{open, read, utc_day};
use crate::{Entry, History, PollResult, Printed};

const KEPT_DAYS: u32 = 400;
const PRINTED_FILE: &str = "printed.json";

/// The power to write the history.
pub struct Recorder(History);

impl Recorder {
    /// Takes that power, and creates the folder if need be. Clippy forbids this call in the read
    /// layer.
    pub fn new(history: History) -> Result<Self> {
        let created = DirBuilder::new().recursive(true).mode(0o700).create(&history.folder);
        match created.and_then(|()| history.check_private()) {
            Ok(()) => Ok(Self(history)),
            Err(error) => Err(history.refuse(&error)),
        }
    }

    /// Notes a poll. The first of each day also deletes the days that are too old to keep.
    pub fn record(&self, at: Timestamp, result: PollResult) -> Result<()> {
        let (today, entry) = (utc_day(at), Entry::new(at.trunc_subsecs(0), result));
        let was_first = append(&self.0.file_of(today), entry).map_err(|e| self.0.refuse(&e))?;
        if was_first {
            self.prune(today)?;
        }
        Ok(())
    }

    fn prune(&self, today: Day) -> Result<()> {
        for day in self.0.days()?.iter().filter(|day| **day < today.back(KEPT_DAYS)) {
            fs::remove_file(self.0.file_of(*day)).map_err(|error| self.0.refuse(&error))?;
        }
        Ok(())
    }

    /// What has been printed on this day at home.
    pub fn printed(&self, day: Day) -> Printed {
        let stored =
            open(&self.0.folder.join(PRINTED_FILE), OFlags::RDONLY).and_then(|it| read(&it));
        Printed::of_day(day, &stored.unwrap_or_default())
    }

    /// Stores that list.
    pub fn save_printed(&self, printed: &Printed) -> Result<()> {
        let save = || {
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC;
            open(&self.0.folder.join(PRINTED_FILE), flags)?
                .write_all_at(&serde_json::to_vec(printed)?, 0)
        };
        save().map_err(|error| self.0.refuse(&error))
    }
}

/// Extends the file's last entry or adds one, and says whether the file was empty. Every other
/// byte stays as it is, whether we understand it or not.
fn append(path: &Path, mut entry: Entry) -> io::Result<bool> {
    let file = open(path, OFlags::RDWR | OFlags::CREATE)?;
    lock(&file)?;
    let bytes = read(&file)?;
    let (mut offset, mut line) = (bytes.len(), Vec::new());
    match bytes.strip_suffix(b"\n") {
        Some(lines) => {
            let start = lines.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
            if let Some(mut last) = Entry::parse(&lines[start..])
                && last.absorb(&entry)
            {
                (offset, entry) = (start, last);
            }
        }
        // A write was cut short, so its line needs an end.
        None if !bytes.is_empty() => line.push(b'\n'),
        None => {}
    }
    serde_json::to_writer(&mut line, &entry)?;
    line.push(b'\n');
    file.write_all_at(&line, offset as u64)?;
    file.set_len((offset + line.len()) as u64)?;
    Ok(bytes.is_empty())
}

/// Waits only briefly for another poll's write, since a poll must never hang on its history.
fn lock(file: &File) -> io::Result<()> {
    for _ in 0..20 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            other => return Ok(other?),
        }
    }
    Err(io::ErrorKind::WouldBlock.into())
}
