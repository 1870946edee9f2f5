//! What a timeline is made from.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

use crate::trip::Leg;
use crate::units::{Celsius, Km, Kw, Percent};

/// A car as it last reported itself.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// let on_a_socket = Snapshot {
///     limit: Percent(80.0),
///     plug: Plug::Charging { power: Some(Kw(2.3)) },
///     ..Snapshot::unplugged(now, Percent(45.0))
/// };
/// assert_eq!(on_a_socket.hidden, Percent(0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Snapshot {
    /// When it was taken. An unplugged car has been losing charge since then.
    pub at: DateTime<Utc>,
    /// The displayed charge, to which the limit applies.
    pub level: Percent,
    /// The part of that which a cold battery cannot give. It is taken to stay hidden.
    pub hidden: Percent,
    /// Where charging stops.
    pub limit: Percent,
    /// The cable and the supply.
    pub plug: Plug,
    /// What the car's usual charger puts into the battery, for when no power is measured.
    pub usual_rate: Option<Kw>,
    /// The car's thermometer. Cold costs energy on the road, and frost slows charging.
    pub outside: Option<Celsius>,
}

impl Snapshot {
    /// An unplugged car with a limit of 100%, of which nothing else is known.
    pub fn unplugged(at: DateTime<Utc>, level: Percent) -> Self {
        Self {
            at,
            level,
            hidden: Percent(0.0),
            limit: Percent(100.0),
            plug: Plug::Unplugged,
            usual_rate: None,
            outside: None,
        }
    }
}

/// The cable and the supply, which decide what can be said of the charge at departure.
///
/// | Plug | Expected | At best |
/// |---|---|---|
/// | `OutOfReach` | what is on hand | the same |
/// | `Charging`, at a known power | follows the charging | the same |
/// | `Unplugged`, `Complete` | what is on hand | the limit, or what the usual rate allows |
/// | any other | unknown | the limit, or what the usual rate allows |
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Plug {
    /// No cable, and no charger before it leaves.
    OutOfReach,
    /// No cable, but somebody could plug it in.
    Unplugged,
    /// It has finished charging, and the cable keeps it where it is.
    Complete,
    /// Charging, or starting to.
    Charging {
        /// Measured at the port, so 10% is taken off for losses. With `None` or zero, the
        /// [usual rate](Snapshot::usual_rate) is used.
        power: Option<Kw>,
    },
    /// At a fast charger, which it will leave long before it departs.
    FastCharger,
    /// Not charging, for a reason that may pass: stopped, without power, or on a schedule.
    Waiting {
        /// When its schedule starts, if that is known.
        until: Option<DateTime<Utc>>,
    },
}

/// A leg with its place in time.
///
/// ```
/// # use energy_estimate::*;
/// let noon: DateTime<Utc> = "2027-01-15T12:00:00Z".parse()?;
/// let leg = TimedLeg::new(noon, Km(200.0), std::time::Duration::from_secs(2 * 3600));
/// assert_eq!(leg.arrives, noon + TimeDelta::hours(2));
/// # Ok::<(), chrono::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TimedLeg {
    /// When it starts. A time before the last leg's arrival, or in the past, is put off until then.
    pub departs: DateTime<Utc>,
    /// When it ends, breaks included.
    pub arrives: DateTime<Utc>,
    /// Its length and its driving time, which set its energy.
    pub leg: Leg,
}

impl TimedLeg {
    /// A leg with no breaks.
    pub fn new(departs: DateTime<Utc>, distance: Km, duration: Duration) -> Self {
        let arrives =
            TimeDelta::from_std(duration).ok().and_then(|d| departs.checked_add_signed(d));
        Self {
            departs,
            arrives: arrives.unwrap_or(DateTime::<Utc>::MAX_UTC),
            leg: Leg { distance, duration: Some(duration) },
        }
    }
}

/// The driving ahead, in time order. The car charges once, between the errands and the first day.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tour {
    /// What it still drives before it can charge. If that would take it below the reserve, its best
    /// charge supposes a stop on the way, and so begins from the reserve.
    pub errands: Vec<TimedLeg>,
    /// The trip, a day at a time. Each day gets a margin of its own, and between two days the car
    /// stands unplugged. The first day needs a leg.
    pub days: Vec<Vec<TimedLeg>>,
}
