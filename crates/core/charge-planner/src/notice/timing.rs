//! When the notice goes.

use charge_types::{Charging, Timestamp};
use chrono::TimeDelta;
use gate_records::{Action, Hold};

use super::situation::Situation;
use crate::facts::{Context, DaysAhead, HomeTime};
use crate::itinerary::{RoundTrip, RoutedCar};

/// An owner who leaves early goes to bed this long before.
const NIGHT: TimeDelta = TimeDelta::hours(8);
/// The evening's first polls may still be raising a limit.
const TIME_TO_SETTLE: TimeDelta = TimeDelta::minutes(30);

/// Why a notice that has lines is not sent yet.
#[derive(Clone, Debug, PartialEq)]
pub enum WaitsFor {
    /// No line is urgent, so it goes at bedtime, with the latest facts.
    Bedtime,
    /// The plan is held, and may be made by bedtime.
    ThePlan,
    /// More news may come about the car with this name.
    News(String, Pending),
    /// The host's clock is wrong, so this may not be the evening that it seems to be.
    TheClock,
}

/// Why a later poll may have something else to say about a car that drives tomorrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pending {
    /// A read or a preflight failed, or the poll ran out of time.
    Trouble,
    /// It is moving, has only just parked, or has driving left today.
    Driving,
    /// It is at a fast charger.
    FastCharger,
    /// It does not say whether it is plugged in.
    PlugUnknown,
    /// Its raise has not shown, or it has not started to charge since.
    Raise,
}

/// The time from which tonight's notice no longer waits: 22:00, or eight hours before the first car
/// leaves, but never within the evening's first half hour.
pub fn bedtime<'a>(
    context: &Context<'_>,
    cars: impl IntoIterator<Item = &'a RoutedCar>,
) -> Timestamp {
    let at = |hour| context.time.home.start(context.time.today, hour);
    let departures = cars.into_iter().filter_map(|car| car.fullest_itinerary().departure());
    let planned = departures.filter(|_| context.is_planning());
    let earliest =
        planned.map(|(departs, _)| departs - NIGHT).fold(at(HomeTime::LATE_HOUR), Ord::min);
    let begins = at(context.enrollment.evening_hour);
    earliest.max(begins.checked_add_signed(TIME_TO_SETTLE).unwrap_or(begins))
}

/// What the notice waits for, if anything.
pub(super) fn waits_for(
    context: &Context<'_>,
    cars: &[Situation<'_>],
    is_bedtime: bool,
    has_urgent_line: bool,
) -> Option<WaitsFor> {
    let news = |pending: fn(&Situation<'_>) -> Option<Pending>| {
        cars.iter().find_map(|car| {
            Some(WaitsFor::News(car.polled.car.facts.vehicle.alias.clone(), pending(car)?))
        })
    };
    if context.is_evening_in_doubt {
        Some(WaitsFor::TheClock)
    } else if is_bedtime {
        news(raise_just_sent).filter(|_| !context.time.is_ending())
    } else if !has_urgent_line {
        Some(WaitsFor::Bedtime)
    } else if context.plan_hold.is_some() {
        Some(WaitsFor::ThePlan)
    } else {
        news(pending)
    }
}

fn pending(car: &Situation<'_>) -> Option<Pending> {
    let (polled, itinerary) = (car.polled, car.polled.car.fullest_itinerary());
    // Only this poll knows that the automation has just turned off, so it must tell that now.
    if !itinerary.has_legs(DaysAhead::TOMORROW) || polled.has_just_turned_off() {
        return None;
    }
    let (facts, decision) = (&polled.car.facts, &polled.decision);
    let Ok(observation) = &facts.observation else { return Some(Pending::Trouble) };
    let has_trouble = decision.forecast.iter().chain(&decision.likely_forecast).any(Result::is_err)
        || matches!(itinerary.round_trip(), RoundTrip::Unread(_))
        || observation.location_failure().is_some()
        || facts.retained.failure.is_some()
        || polled.is_postponed();
    let is_driving = observation.is_moving()
        || observation.has_just_arrived()
        || itinerary.has_driving(DaysAhead::TODAY);
    match car.charging()? {
        _ if has_trouble => Some(Pending::Trouble),
        _ if is_driving => Some(Pending::Driving),
        Charging::FastCharger => Some(Pending::FastCharger),
        Charging::Unknown => Some(Pending::PlugUnknown),
        _ => raise_unsettled(car),
    }
}

fn raise_unsettled(car: &Situation<'_>) -> Option<Pending> {
    let accepted = car.record()?.held(Hold::Unconfirmed);
    let has_not_shown = accepted.is_some_and(|attempt| attempt.action == Action::Raise);
    let has_not_resumed = car.tonights_raise().is_some() && car.has_not_resumed();
    (has_not_shown || has_not_resumed).then_some(Pending::Raise)
}

/// A car takes a minute to resume, so even after bedtime it gets until the next poll.
fn raise_just_sent(car: &Situation<'_>) -> Option<Pending> {
    raise_unsettled(car).filter(|_| car.polled.sent() == Some(Action::Raise))
}
