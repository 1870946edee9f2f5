//! The home clock, read once for a whole poll.

use charge_types::{Day, EpochMs, HomeZone, Timestamp};
use chrono::{NaiveTime, Timelike};
use enrollment::Enrollment;

/// A drive that starts before this hour can be the way home from the evening before.
pub(super) const DAWN_HOUR: u32 = 6;

/// A day, counted from today at home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DaysAhead(pub u32);

impl DaysAhead {
    /// Today, which also takes in a drive that has been under way since an earlier day.
    pub const TODAY: Self = Self(0);
    /// Tomorrow.
    pub const TOMORROW: Self = Self(1);
    /// The last day that a round trip is followed to, which is as far as the drive engine plans.
    pub const FARTHEST: Self = Self(14);
}

/// Where in the home day a poll falls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HomeTime {
    /// The wall clock.
    pub now: Timestamp,
    /// The home zone.
    pub home: HomeZone,
    /// The home day.
    pub today: Day,
    /// Whether tomorrow is being planned.
    pub evening: bool,
    minute_of_day: u32,
}

impl HomeTime {
    /// The last poll of an evening may be this early, so nothing later can be promised.
    pub const LAST_POLL: NaiveTime = NaiveTime::from_hms_opt(23, 30, 0).unwrap();
    pub(crate) const LATE_HOUR: u32 = 22;

    /// The home time at an instant.
    pub fn new(now: Timestamp, enrollment: &Enrollment) -> Self {
        let home = enrollment.home_timezone;
        let local = home.local(now);
        Self {
            now,
            home,
            today: Day(local.date()),
            evening: local.hour() >= enrollment.evening_hour,
            minute_of_day: local.hour() * 60 + local.minute(),
        }
    }

    /// The same time, planned as if the evening had begun.
    #[must_use]
    pub fn as_evening(self) -> Self {
        Self { evening: true, ..self }
    }

    /// The span of the calendar that holds the drives from today through `last`.
    pub fn window(&self, last: DaysAhead) -> (Timestamp, Timestamp) {
        (self.home.start(self.today, 0), self.home.start(self.today.ahead(last.0 + 1), DAWN_HOUR))
    }

    /// The whole days at home since a stored time. One beyond the calendar counts as today.
    pub(crate) fn days_since(&self, at: EpochMs) -> i64 {
        at.instant().map_or(0, |at| self.today.since(self.home.day(at)))
    }

    /// Whether another time is in the evening of the same day.
    pub fn is_same_evening(&self, other: &Self) -> bool {
        other.evening && other.today == self.today
    }

    /// Whether it is 22:00 or later, when a poll that raises usually sends the notice too.
    pub fn is_late(&self) -> bool {
        self.minute_of_day >= Self::LATE_HOUR * 60
    }

    /// From 23:30 this poll may be the evening's last.
    pub(crate) fn is_ending(&self) -> bool {
        self.minute_of_day >= Self::LAST_POLL.hour() * 60 + Self::LAST_POLL.minute()
    }
}
