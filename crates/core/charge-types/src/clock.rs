//! Timestamps, and the interface through which time enters.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Serialize, Serializer};

/// A moment on the wall clock.
pub type Timestamp = DateTime<Utc>;

/// Reads an ISO 8601 time with an offset or `Z`, with or without its seconds or separators.
pub fn parse_instant(text: &str) -> Option<Timestamp> {
    DateTime::from_timestamp_millis(text.parse::<jiff::Timestamp>().ok()?.as_millisecond())
}

/// The source of time. Deadlines use [`Clock::monotonic`], because the wall clock can step.
pub trait Clock {
    /// The wall clock.
    fn now(&self) -> Timestamp;
    /// Time since an arbitrary fixed point; it never goes back.
    fn monotonic(&self) -> Duration;
    /// Waits.
    fn sleep(&self, duration: Duration);

    /// What is left until a deadline on the monotonic clock.
    fn until(&self, deadline: Duration) -> Duration {
        deadline.saturating_sub(self.monotonic())
    }
}

/// Finite, nonnegative epoch milliseconds as JavaScript stores them, so possibly fractional.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct EpochMs(f64);

impl EpochMs {
    /// `None` unless finite and nonnegative.
    pub fn new(millis: f64) -> Option<Self> {
        (millis.is_finite() && millis >= 0.0).then_some(Self(millis))
    }

    /// The number of milliseconds.
    pub fn get(self) -> f64 {
        self.0
    }

    /// The later of two.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// `None` for a value beyond the calendar's range.
    pub fn instant(self) -> Option<Timestamp> {
        DateTime::from_timestamp_millis(self.0 as i64)
    }
}

impl From<Timestamp> for EpochMs {
    fn from(instant: Timestamp) -> Self {
        Self(instant.timestamp_millis().max(0) as f64)
    }
}

impl Serialize for EpochMs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        strict_json::number(self.0).serialize(serializer)
    }
}
