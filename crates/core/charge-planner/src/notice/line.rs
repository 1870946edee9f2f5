//! The things that a notice can say about a car.

use charge_types::{Code, Limit};
use chrono::NaiveDateTime;

/// One thing to tell. A `shortfall` is the percentage that is missing from the required charge, or
/// from a full one if more than that is required. The summary of a long fleet
/// lists its paragraphs in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    /// Short, with no cable.
    Unplugged { shortfall: u32 },
    /// It is unplugged away from home, so it is raised to `target` only if plugged in this evening.
    PlugInTonight { target: Limit },
    /// Short, and it does not say whether it is plugged in.
    PlugUnknown { shortfall: u32 },
    /// Short, with a cable and no supply.
    NoPower { shortfall: u32 },
    /// Short, and not charging, with no schedule that the car reports.
    ChargingStopped { shortfall: u32 },
    /// Short, and its schedule starts too late. Both times are on the home clock.
    ScheduledLate { shortfall: u32, starts: NaiveDateTime, departs: NaiveDateTime },
    /// Short, and it has not started to charge again since tonight's raise.
    NotResumed { shortfall: u32 },
    /// Forecast to leave with only `departure` percent.
    TooLittle { departure: u32 },
    /// Tonight's raise was refused.
    RaiseRefused { to: Limit, baseline: Limit },
    /// Tonight's raise may or may not have worked.
    RaiseUncertain { to: Limit, baseline: Limit },
    /// Tonight's raise was accepted and does not show yet.
    RaiseUnconfirmed { to: Limit, baseline: Limit },
    /// Tonight's raise is confirmed.
    Raised { to: Limit, baseline: Limit },
    /// That raise covers a second driver's legs too, which another car may really make.
    SecondDriver,
    /// It needs `target`, and cannot be raised.
    LimitTooLow { limit: Limit, target: Limit, obstacle: Obstacle },
    /// It needs this many charging stops.
    ChargingStops(u32),
    /// Its drive could not be planned. The distance is given if it is known.
    Unplanned { cause: Code, km: Option<u32> },
    /// Its trip is past and its limit is still up.
    StillRaised { limit: Limit, baseline: Limit },
    /// Its trip is past, and a command to set `to` has never shown.
    NeverConfirmed { to: Limit, baseline: Limit },
    /// An earlier enrollment raised it, and will not restore it.
    EarlierEpochRaised { limit: Limit, baseline: Limit },
    /// Its automation is off until the operator turns it on again.
    AutomationOff { cause: OffCause, baseline: Limit },
}

/// What keeps a car from being raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// Its automation is off, which has a line of its own.
    AutomationOff,
    /// It has no baseline yet, because it does not show its daily limit.
    NotAtDailyLimit { daily: Limit },
    /// An earlier command has not shown yet.
    AwaitingConfirmation,
    /// It does not say whether it is plugged in.
    PlugUnknown,
    /// Something failed, and the next poll tries again.
    Trouble,
}

/// What turned a car's automation off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OffCause {
    /// Somebody else changed the limit.
    Override,
    /// A raise was refused, or its effect is unknown.
    FailedRaise,
    /// A restore was refused, or its effect is unknown.
    FailedRestore,
}
