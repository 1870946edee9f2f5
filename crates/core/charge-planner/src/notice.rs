//! What the owner is told this evening, and whether it is time to tell it.

use charge_types::{Charging, Day, Limit};
use chrono::TimeDelta;
use energy_estimate::{Km, Supply};
use gate_records::{Action, Attempt, ChargeRecord, Hold, Phase};

use crate::{CarFacts, Context, Due, Kind, Need, Observation, Outcome, charge_state};

/// How long an accepted command may take to show before a limit that is still up becomes news.
const UNDER_WAY: TimeDelta = TimeDelta::hours(1);

/// The evening's news.
#[derive(Clone, Debug, PartialEq)]
pub struct NoticeContent {
    /// The home day of the evening.
    pub day: Day,
    /// Whether the whole plan is held and it is late enough to say so.
    pub plan_held: bool,
    /// The cars that have a line.
    pub cars: Vec<CarNews>,
    /// Whether more news may come, so that the one notice should not be spent yet.
    pub waiting: bool,
}

/// The lines about one car.
#[derive(Clone, Debug, PartialEq)]
pub struct CarNews {
    /// Its alias, which is outside text.
    pub name: String,
    /// Tomorrow's driving, where it is known.
    pub trip: Option<TripNews>,
    /// At least one line.
    pub lines: Vec<Line>,
}

/// Tomorrow's driving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TripNews {
    /// How far.
    pub distance: Km,
    /// The charge that it takes, which may pass 100.
    pub required: u32,
}

/// One thing to tell. Every number is a percentage, except the count of stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    /// Short of the required charge, or of a full one, by `shortfall`; and with no cable.
    Unplugged { shortfall: u32 },
    /// Short, with a cable and no supply.
    NoPower { shortfall: u32 },
    /// Short, and stopped with no schedule.
    Stopped { shortfall: u32 },
    /// Forecast to leave with only `departure`.
    TooLittle { departure: u32 },
    /// Tonight's raise was refused.
    RaiseRefused { to: Limit, baseline: Limit },
    /// Tonight's raise may or may not have worked.
    RaiseUncertain { to: Limit, baseline: Limit },
    /// Tonight's raise was accepted and does not show yet.
    RaiseUnconfirmed { to: Limit },
    /// Tonight's raise is confirmed.
    Raised { to: Limit, baseline: Limit },
    /// It needs `target`, and the owner has taken over.
    Overridden { limit: Limit, target: Limit },
    /// It needs `target`, and is held.
    Held { limit: Limit, target: Limit },
    /// It needs this many charging stops.
    Stops(u32),
    /// Its drive could not be planned.
    Unplanned,
    /// Its trip is past and its limit is still up.
    StillRaised { limit: Limit, baseline: Limit },
}

impl NoticeContent {
    /// `None` outside the evening, and when there is no line.
    pub fn new<'a>(
        context: &Context<'_>,
        cars: impl IntoIterator<Item = (&'a CarFacts, &'a Outcome)>,
    ) -> Option<Self> {
        let (is_late, is_held) = (context.time.is_late(), context.plan_hold.is_some());
        let mut content = Self {
            day: context.time.today,
            plan_held: is_held && is_late,
            cars: Vec::new(),
            waiting: is_held,
        };
        for (car, outcome) in cars {
            content.waiting |= has_news_to_come(car, outcome);
            let lines = lines(context, car, outcome);
            let trip = outcome.need.map(|need| TripNews {
                distance: need.tomorrow.distance,
                required: need.tomorrow.required,
            });
            content.cars.extend((!lines.is_empty()).then(|| CarNews {
                name: car.vehicle.alias.clone(),
                trip,
                lines,
            }));
        }
        content.waiting &= !is_late;
        (context.time.evening && (content.plan_held || !content.cars.is_empty())).then_some(content)
    }
}

fn has_news_to_come(car: &CarFacts, outcome: &Outcome) -> bool {
    let unsettled = |observation: &Observation| {
        // The place only decides anything for an unplugged car.
        let lacks_place = observation.state.charging == Charging::Disconnected
            && observation.location_failure().is_some();
        observation.state.whereabouts.moving || lacks_place
    };
    car.itinerary.drives(Due::Tomorrow)
        && (outcome.need.is_none()
            || outcome.is_postponed
            || car.retained.unknown.is_some()
            || car.itinerary.drives(Due::Today)
            || car.observation.as_ref().is_ok_and(unsettled))
}

fn lines(context: &Context<'_>, car: &CarFacts, outcome: &Outcome) -> Vec<Line> {
    let record = outcome.record.as_ref();
    let raise = record.filter(|record| record.day() == context.time.today).and_then(raise_line);
    let mut lines = Vec::from_iter(raise);
    if let (Some(need), Ok(observation), Some(limit)) =
        (&outcome.need, &car.observation, outcome.limit)
    {
        let pending = raise.and(record).and_then(ChargeRecord::managed);
        let limit_after = pending.unwrap_or(limit);
        let barred = need.raise_above(limit_after).and_then(|target| match outcome.kind {
            Kind::OwnerOverride => Some(Line::Overridden { limit, target }),
            Kind::Held | Kind::Unconfirmed | Kind::Deferred => Some(Line::Held { limit, target }),
            _ => None,
        });
        lines.extend(barred);
        // A low forecast would only repeat that the limit is in the way.
        let short = shortfall_line(context, need, observation, limit_after, raise.is_some());
        lines.extend(
            short.filter(|line| barred.is_none() || !matches!(line, Line::TooLittle { .. })),
        );
        lines.extend((need.stops > 0).then_some(Line::Stops(need.stops)));
    } else if context.time.is_late() && car.itinerary.drives(Due::Tomorrow) {
        lines.push(Line::Unplanned);
    }
    lines.extend(record.and_then(|record| reminder(context, car, record, outcome)));
    lines
}

fn raise_line(record: &ChargeRecord) -> Option<Line> {
    let (to, baseline) = (record.managed()?, record.baseline());
    match record.phase() {
        Phase::Active(_) => Some(Line::Raised { to, baseline }),
        Phase::Held(hold, attempt) if attempt.action == Action::Raise => match hold {
            Hold::Unconfirmed => Some(Line::RaiseUnconfirmed { to }),
            Hold::Refused => Some(Line::RaiseRefused { to, baseline }),
            Hold::Uncertain => Some(Line::RaiseUncertain { to, baseline }),
            Hold::NotDispatched => None,
        },
        _ => None,
    }
}

fn shortfall_line(
    context: &Context<'_>,
    need: &Need,
    observation: &Observation,
    limit: Limit,
    raised: bool,
) -> Option<Line> {
    // No plug gives more than a full battery; the rest is the line about stops.
    let reachable = need.tomorrow.required.min(Limit::FULL.get());
    let shortfall = need
        .shortfall
        .checked_sub(need.tomorrow.required - reachable)
        .filter(|shortfall| *shortfall > 0)?;
    match observation.state.charging {
        Charging::Disconnected => return Some(Line::Unplugged { shortfall }),
        Charging::NoPower => return Some(Line::NoPower { shortfall }),
        Charging::Stopped => return Some(Line::Stopped { shortfall }),
        _ => {}
    }
    let mut state = charge_state(&observation.state, limit, context.enrollment);
    state.level = need.on_hand;
    // It was complete at the old limit; whether it starts again is not known.
    if raised && state.supply == Supply::Complete {
        return None;
    }
    let wait = (need.departs - context.time.now).to_std().unwrap_or_default();
    let departure = state.after(wait, need.capacity).ok()??.0 as u32;
    (departure < reachable).then_some(Line::TooLittle { departure })
}

fn reminder(
    context: &Context<'_>,
    car: &CarFacts,
    record: &ChargeRecord,
    outcome: &Outcome,
) -> Option<Line> {
    let is_recent =
        |attempt: &Attempt| attempt.attempted_at >= (context.time.now - UNDER_WAY).into();
    let limit = match record.phase() {
        // A command that is under way is no news, and a restore is silent.
        _ if outcome.is_postponed => return None,
        Phase::Held(Hold::Unconfirmed, attempt) if is_recent(attempt) => return None,
        Phase::Active(managed) => outcome.limit.unwrap_or(*managed),
        Phase::Held(..) => outcome.limit?,
        Phase::Idle | Phase::OwnerOverride { .. } => return None,
    };
    let baseline = record.baseline();
    let days = context.time.today.since(record.home().day(record.legs().last_end().instant()?));
    let is_back =
        car.observation.as_ref().is_ok_and(|observation| observation.is_home(context.enrollment));
    let is_due =
        (days == 1 && is_back && car.retained.ahead.is_empty()) || (days > 0 && days % 7 == 0);
    (is_due && limit > baseline).then_some(Line::StillRaised { limit, baseline })
}
