//! The home clock, read once for a whole poll.

use charge_types::{Day, HomeZone, Timestamp};
use chrono::Timelike;
use enrollment::Enrollment;

/// A drive that starts before this hour can be the way home from the evening before.
pub(crate) const DAWN_HOUR: u32 = 6;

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
    /// The moment at an instant.
    pub fn new(now: Timestamp, enrollment: &Enrollment) -> Self {
        let (home, local) = (enrollment.home_timezone, enrollment.home_timezone.local(now));
        let evening = local.hour() >= enrollment.evening_hour;
        Self {
            now,
            home,
            today: Day(local.date()),
            evening,
            minute_of_day: local.hour() * 60 + local.minute(),
        }
    }

    /// The same moment, planned as if the evening had begun.
    #[must_use]
    pub fn as_evening(self) -> Self {
        Self { evening: true, ..self }
    }

    /// The span of the calendar that holds today's and tomorrow's drives.
    pub fn window(&self) -> (Timestamp, Timestamp) {
        (self.home.start(self.today, 0), self.home.start(self.today.next().next(), DAWN_HOUR))
    }

    /// Whether another moment is in the evening of the same day.
    pub fn is_same_evening(&self, other: &Self) -> bool {
        other.evening && other.today == self.today
    }

    /// From 22:00 the notice no longer waits for news.
    pub(crate) fn is_late(&self) -> bool {
        self.minute_of_day >= 22 * 60
    }

    /// From 23:30 an unplugged car is raised anyway, for an owner who plugs in after midnight.
    pub(crate) fn is_last_call(&self) -> bool {
        self.minute_of_day >= 23 * 60 + 30
    }
}
