//! The home clock: the only place that turns instants into days and hours.
//!
//! chrono-tz checks names, exactly and with case. Its offsets are out of date in several zones,
//! and a system's database can be as old, so offsets come from the data bundled with jiff.

use std::fmt;
use std::sync::OnceLock;

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use chrono_tz::{TZ_VARIANTS, Tz};
use jiff::tz::{TimeZone, TimeZoneDatabase};
use serde::{Serialize, Serializer};

use crate::Timestamp;

/// A calendar day in the home zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Day(pub NaiveDate);

impl Day {
    /// A real date written exactly as `YYYY-MM-DD`.
    pub fn parse(text: &str) -> Option<Self> {
        let padded = text.len() == 10 && text.bytes().all(|b| b.is_ascii_digit() || b == b'-');
        let (year, month, day) = (text.get(..4)?, text.get(4..7)?, text.get(7..)?);
        let part = |text: &str| text.strip_prefix('-')?.parse().ok();
        let year = year.parse::<u16>().ok().filter(|_| padded)?;
        NaiveDate::from_ymd_opt(year.into(), part(month)?, part(day)?).map(Self)
    }

    /// The day after.
    #[must_use]
    pub fn next(self) -> Self {
        self.ahead(1)
    }

    /// The day that many days later.
    #[must_use]
    pub fn ahead(self, days: u32) -> Self {
        Self(self.0.checked_add_days(Days::new(days.into())).unwrap_or(NaiveDate::MAX))
    }

    /// The day that many days earlier.
    #[must_use]
    pub fn back(self, days: u32) -> Self {
        Self(self.0.checked_sub_days(Days::new(days.into())).unwrap_or(NaiveDate::MIN))
    }

    /// Whole days from `earlier` to this day.
    pub fn since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).num_days()
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A valid IANA zone name, with that zone's rules. Aliases of one zone are different names.
#[derive(Clone, Copy)]
pub struct HomeZone {
    name: &'static str,
    rules: &'static TimeZone,
}

impl HomeZone {
    /// `None` unless the text is exactly an IANA name whose rules are at hand.
    pub fn parse(name: &str) -> Option<Self> {
        // Each zone's rules are loaded once and kept, which lets this type be `Copy`.
        static RULES: [OnceLock<Option<TimeZone>>; TZ_VARIANTS.len()] =
            [const { OnceLock::new() }; TZ_VARIANTS.len()];
        let zone: Tz = name.parse().ok()?;
        let rules =
            RULES.get(zone as usize)?.get_or_init(|| TimeZoneDatabase::bundled().get(name).ok());
        Some(Self { name: zone.name(), rules: rules.as_ref()? })
    }

    /// The IANA name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The wall time at an instant.
    pub fn local(self, instant: Timestamp) -> NaiveDateTime {
        let seconds = instant.timestamp();
        // Beyond the years that the zone data covers, its first or last offset goes on.
        let nearest = match jiff::Timestamp::from_second(seconds) {
            Ok(stamp) => stamp,
            Err(_) if seconds < 0 => jiff::Timestamp::MIN,
            Err(_) => jiff::Timestamp::MAX,
        };
        let offset = TimeDelta::seconds(self.rules.to_offset(nearest).seconds().into());
        let end_of_time = if seconds < 0 { NaiveDateTime::MIN } else { NaiveDateTime::MAX };
        instant.naive_utc().checked_add_signed(offset).unwrap_or(end_of_time)
    }

    /// The day that an instant falls on.
    pub fn day(self, instant: Timestamp) -> Day {
        Day(self.local(instant).date())
    }

    /// The instant of a wall time: the earlier of a doubled one, the end of a skipped one's gap.
    /// `None` outside the years that the zone data covers.
    pub fn instant(self, local: NaiveDateTime) -> Option<Timestamp> {
        let date = jiff::civil::Date::new(
            local.year().try_into().ok()?,
            local.month().try_into().ok()?,
            local.day().try_into().ok()?,
        );
        let since_midnight = (local.time() - NaiveTime::MIN).to_std().ok()?;
        let civil = jiff::civil::DateTime::from(date.ok()?).checked_add(since_midnight).ok()?;
        let stamp = self.rules.to_ambiguous_timestamp(civil).compatible().ok()?;
        DateTime::from_timestamp_millis(stamp.as_millisecond())
    }

    /// The instant at which an hour of a day starts. A day after the year 9999 never starts.
    pub fn start(self, day: Day, hour: u32) -> Timestamp {
        let instant = day.0.and_hms_opt(hour, 0, 0).and_then(|local| self.instant(local));
        instant.unwrap_or(Timestamp::MAX_UTC)
    }
}

impl PartialEq for HomeZone {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for HomeZone {}

impl fmt::Debug for HomeZone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Serialize for HomeZone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zone(name: &str) -> HomeZone {
        HomeZone::parse(name).unwrap()
    }

    #[test]
    fn vancouver_is_seven_hours_behind_in_january_2027() {
        let local = zone("America/Vancouver").local("2027-01-10T12:00:00Z".parse().unwrap());
        assert_eq!(local.to_string(), "2027-01-10 05:00:00");
    }

    #[test]
    fn every_accepted_name_has_current_rules() {
        for name in TZ_VARIANTS.map(|zone| zone.name()) {
            assert!(TimeZoneDatabase::bundled().get(name).is_ok(), "{name}");
        }
    }

    #[test]
    fn names_are_exact() {
        for name in ["america/chicago", " UTC", "+03:00", "local", ""] {
            assert_eq!(HomeZone::parse(name), None, "{name}");
        }
        assert_ne!(zone("US/Central"), zone("America/Chicago"));
    }

    #[test]
    fn a_day_without_a_midnight_starts_when_the_gap_ends() {
        let (santiago, day) = (zone("America/Santiago"), Day::parse("2027-09-05").unwrap());
        let start = santiago.start(day, 0);
        assert_eq!(santiago.local(start).to_string(), "2027-09-05 01:00:00");
        assert_eq!(santiago.day(start - TimeDelta::seconds(1)), day.back(1));
    }

    #[test]
    fn days_are_real_and_padded() {
        assert_eq!(Day::parse("2028-02-29").unwrap().next().to_string(), "2028-03-01");
        for text in
            ["2027-02-29", "2027-1-5", "+027-01-05", "2027-+1-05", "2027/01/05", "2027é-1-5"]
        {
            assert_eq!(Day::parse(text), None, "{text}");
        }
    }
}
