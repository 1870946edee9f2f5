//! The things that a notice can say about a car. Times are on the home clock.

use charge_types::{Code, Day, Limit};
use chrono::NaiveDateTime;
use energy_estimate::Kw;

/// One thing to tell. A car is *short* when it has less on hand than its round trip needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    /// It is short and unplugged. It `lacks` that many points of what it needs, or of a full
    /// battery if it needs more than that.
    PlugIn { lacks: u32, raise: Option<Promise> },
    /// Tonight's raise `to` that limit was refused, or its effect is unknown. If the car still lacks
    /// the limit that it needs, the owner has to `set` that.
    RaiseFailed { to: Limit, is_refused: bool, set: Option<Limit> },
    /// It needs `target`, and cannot be raised.
    LimitTooLow { target: Limit, obstacle: Obstacle },
    /// It is short, and its schedule starts too late.
    ScheduleLate { starts: NaiveDateTime },
    /// It is short, and its schedule aims at a later departure.
    ScheduleAimsLater { ready_by: NaiveDateTime },
    /// It is short, has room for more, and is not charging.
    NotCharging(NoCharge),
    /// Tonight's raise was accepted and does not show yet.
    RaiseUnconfirmed { to: Limit, baseline: Limit },
    /// Its drive could not be planned. The distance is given if it is known.
    Unplanned { cause: Code, km: Option<u32>, can_retry: bool },
    /// It has too little for a leg that starts where it stands, and is not ours to raise for it.
    NotOurs,
    /// Even at best it leaves with less than its round trip needs. With `is_tight`, only the reserve
    /// calls for those `stops`.
    LeavesShort { with: Leaving, stops: u32, is_tight: bool, remedy: Option<Remedy> },
    /// Tonight's raise is confirmed.
    Raised { to: Limit, baseline: Limit },
    /// A second driver has legs at the same time, which another car may really make. With
    /// `is_counted`, the raise covers them too.
    SecondDriver { is_counted: bool },
    /// The trip that it was raised for now ends on that day, and the limit stays up until then.
    TripMoved { to: Day, limit: Limit },
    /// Its trip is past and its limit is still up.
    StillRaised { limit: Limit, baseline: Limit, why: StillRaised },
    /// Its trip is past, and our last command has never shown.
    NeverConfirmed { baseline: Limit },
    /// An earlier enrollment raised it, and will not restore it.
    EarlierEpochRaised { limit: Limit, baseline: Limit },
    /// Its automation is off until the operator turns it on again.
    AutomationOff { cause: OffCause, baseline: Limit, reset: Reset },
}

/// What becomes of an unplugged car's limit, when tomorrow needs a higher one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Promise {
    /// We raise it tonight, with or without the cable.
    WillRaise,
    /// We raise it only if it is plugged in before the evening's last polls.
    IfPluggedInTonight,
    /// No poll is left that would raise it to this.
    TooLate(Limit),
    /// The car has no signal, so no command could raise it to this.
    NoSignal(Limit),
}

/// What keeps a car from being raised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// Its automation is off, which has a line of its own.
    AutomationOff,
    /// It has no baseline yet, because it does not show its daily limit.
    NotAtDailyLimit { daily: Limit },
    /// An earlier command has not shown yet.
    AwaitingConfirmation,
    /// It does not say whether it is plugged in.
    PlugUnknown { can_retry: bool },
    /// Something failed.
    Trouble { can_retry: bool },
}

/// How a car is not charging.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoCharge {
    /// It has a cable and no supply.
    NoPower,
    /// It has stopped, with no schedule still to come that the car reports.
    Stopped,
    /// It says that it has finished, though it is below its limit.
    NotResumed,
    /// It does not say whether it is plugged in.
    PlugUnknown,
}

/// The charge that a car leaves with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaving {
    /// About this much, if nothing changes.
    Expected(u32),
    /// No more than this, whatever the owner does at its limit.
    AtMost(u32),
    /// No more than this at the enrolled rate, from now or from when its schedule starts. If starting
    /// now would give more and still too little, `from_now` is that bound.
    AtMostAtRate { percent: u32, rate: Kw, from: Option<NaiveDateTime>, from_now: Option<u32> },
}

/// What would save a stop, or the reserve. Neither is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    /// A higher limit than tomorrow needs. Setting it by hand `turns_off` the automation, if that is on.
    HigherLimit { saves_all: bool, turns_off: bool },
    /// Charging tonight where the car stands, up to `limit`. With `needs_raise`, that takes one of our
    /// raises too.
    ChargeHere { limit: Limit, saves_all: bool, needs_raise: bool },
}

/// Why a limit is still up after a trip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StillRaised {
    /// The car is not seen at home.
    Away,
    /// Something keeps the restore from being sent.
    Trouble,
    /// Its automation is off, which has a line of its own.
    AutomationOff,
}

/// What turned a car's automation off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OffCause {
    /// Somebody else changed the limit.
    Override,
    /// A raise was refused, or its effect is unknown.
    FailedRaise,
    /// A restore was refused, or its effect is unknown.
    FailedRestore,
}

/// How a car whose automation is off gets back to its daily limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reset {
    /// It is there already.
    Done,
    /// It is below that, so it can be set at once.
    Now,
    /// It is above that, or is about to be, so only once the charge is no longer needed.
    Later,
}
