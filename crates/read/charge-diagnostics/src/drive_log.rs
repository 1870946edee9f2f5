//! Reading a long stretch of a car's drives.

use std::collections::BTreeMap;
use std::ops::Range;

use charge_types::{Code, Day, HomeZone, Timestamp, Vin};
use chrono::TimeDelta;
use energy_estimate::{Drive, DriveLevels};
use gateway::{Answers, Batch, Ticket};
use tessie_client::History;

/// A day is forecast from this many before it.
const LEARNING_DAYS: u32 = 30;
/// Tessie documents no paging and no row limit, so a long span is read in parts, side by side.
const PART: TimeDelta = TimeDelta::days(60);
/// Nor does it say which end of a drive it compares.
const OVERLAP: TimeDelta = TimeDelta::days(1);

/// The reads of one car's log, newest part first.
pub(crate) struct DriveLogReads(Vec<(Range<Timestamp>, Ticket<History>)>);

/// A car's drives.
pub(crate) struct DriveLog {
    /// All of them, unless a part could not be read.
    pub(crate) drives: Result<Vec<Drive>, Code>,
    /// The battery at each end of them.
    pub(crate) levels: Vec<DriveLevels>,
    /// How many of the latest ones ended at each saved place.
    pub(crate) saved_places: BTreeMap<String, usize>,
}

impl DriveLogReads {
    /// Asks for what it takes to replay the days from `first` until `now`.
    pub(crate) fn ask(
        batch: &mut Batch,
        vin: &Vin,
        home: HomeZone,
        first: Day,
        now: Timestamp,
    ) -> Self {
        let from = home.start(first.back(LEARNING_DAYS), 0);
        let ends = (0..).map(|part| now - PART * part).take_while(|end| *end > from);
        let ask = |end: Timestamp| {
            let start = from.max(end - PART);
            (start..end, batch.ask(tessie_client::drives(vin, start, now.min(end + OVERLAP))))
        };
        Self(ends.map(ask).collect())
    }

    pub(crate) fn take(self, answers: &Answers) -> DriveLog {
        let (mut drives, mut levels, mut saved_places) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (index, (span, ticket)) in self.0.into_iter().enumerate() {
            let part = match answers.take(ticket) {
                Ok(part) => part,
                Err(code) => return DriveLog { drives: Err(code), levels, saved_places },
            };
            if index == 0 {
                saved_places = part.saved_places;
            }
            levels.extend(part.levels.into_iter().filter(|drive| span.contains(&drive.started_at)));
            drives.extend(part.drives.into_iter().filter(|drive| span.contains(&drive.started_at)));
        }
        DriveLog { drives: Ok(drives), levels, saved_places }
    }
}
