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
use crate::{Entry, History, PollResult, Printed, Topic};

const KEPT_DAYS: usize = 400;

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

    /// Notes a poll. The first of each day also deletes all but the newest 400 days.
    pub fn record(&self, at: Timestamp, result: PollResult) -> Result<()> {
        let (today, entry) = (utc_day(at), Entry::new(at.trunc_subsecs(0), result));
        let was_first = append(&self.0.file_of(today), entry).map_err(|e| self.0.refuse(&e))?;
        if was_first {
            self.prune(today)?;
        }
        Ok(())
    }

    /// Days are counted, not compared with the clock, so that a wrong clock cannot erase them.
    fn prune(&self, today: Day) -> Result<()> {
        let others = self.0.days()?.into_iter().rev().filter(|day| *day != today);
        for day in others.skip(KEPT_DAYS - 1) {
            // This poll has been noted all the same, and a reader reports a day that is no file.
            let _ = fs::remove_file(self.0.file_of(day));
        }
        Ok(())
    }

    /// What has been printed on this day.
    pub fn printed(&self, topic: Topic, day: Day) -> Printed {
        let file = open(&self.0.folder.join(topic.file_name()), OFlags::RDONLY);
        Printed::of_day(day, &file.and_then(|it| read(&it)).unwrap_or_default())
    }

    /// Stores that list.
    pub fn save_printed(&self, topic: Topic, printed: &Printed) -> Result<()> {
        let save = || {
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC;
            open(&self.0.folder.join(topic.file_name()), flags)?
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
