//! Lines about what stands between a car and the charge that its trip needs.

use charge_types::{Charging, Code, LegKind, Limit, Timestamp};
use chrono::TimeDelta;
use energy_estimate::{Kw, Percent, Plug, Snapshot, Timeline};

use super::limit_lines::raise_failed;
use super::line::{Leaving, Line, NoCharge, Obstacle, Promise, Remedy};
use super::situation::Situation;
use crate::decision::stays_away;
use crate::facts::DaysAhead;
use crate::forecast::Forecast;
use crate::itinerary::Itinerary;

/// A schedule that starts later than this before the departure is worth a line on any charger.
const SHORTEST_CHARGE: TimeDelta = TimeDelta::hours(2);
/// A car that is still waiting this long after its schedule is not going to start.
const TIME_TO_START: TimeDelta = TimeDelta::minutes(30);
/// No Tesla takes more from a home charger.
const FASTEST_HOME_RATE: Kw = Kw(11.5);
const FULL: Percent = Percent(100.0);

pub(super) fn plug_in(car: &Situation<'_>) -> Option<Line> {
    let forecast = car.short_with_room().filter(|it| it.snapshot.plug == Plug::Unplugged)?;
    let whole = forecast.timeline.whole_trip;
    let beyond_full = whole.required.saturating_sub(Limit::FULL.get());
    let promise = |target| {
        let observation = car.polled.car.facts.observation.as_ref();
        if observation.is_ok_and(|observation| observation.fell_silent_in_gear()) {
            Promise::NoSignal(target)
        } else if !car.can_retry() {
            Promise::TooLate(target)
        } else if stays_away(car.context, car.polled.car) {
            Promise::IfPluggedInTonight
        } else {
            Promise::WillRaise
        }
    };
    // What keeps a held car from being raised has a line of its own.
    let raise = car.missing_limit().filter(|_| obstacle(car).is_none()).map(promise);
    Some(Line::PlugIn { lacks: whole.shortfall.saturating_sub(beyond_full), raise })
}

pub(super) fn limit_too_low(car: &Situation<'_>) -> Option<Line> {
    // The line of a raise that failed tonight already asks for the limit.
    let is_told = car.tonights_raise().is_some() && raise_failed(car).is_some();
    let target = car.missing_limit().filter(|_| !is_told)?;
    Some(Line::LimitTooLow { target, obstacle: obstacle(car)? })
}

fn obstacle(car: &Situation<'_>) -> Option<Obstacle> {
    let (polled, can_retry) = (car.polled, car.can_retry());
    Some(match polled.hold()? {
        _ if car.is_automation_off() => Obstacle::AutomationOff,
        Code::BaselineMismatch | Code::EarlierEpochRaised => Obstacle::NotAtDailyLimit {
            daily: polled
                .car
                .facts
                .expected_baseline(car.context.enrollment, polled.shown_limit()?)?,
        },
        Code::Unconfirmed => Obstacle::AwaitingConfirmation,
        Code::ChargingUnknown => Obstacle::PlugUnknown { can_retry },
        // A retained leg that Calendar no longer finds does not block a raise.
        Code::LegUnknown if !polled.is_postponed() => return None,
        _ => Obstacle::Trouble { can_retry },
    })
}

pub(super) fn schedule_too_late(car: &Situation<'_>) -> Option<Line> {
    let (forecast, time) = (car.short_with_room()?, car.context.time);
    let Charging::Scheduled(schedule) = car.charging()? else { return None };
    if let Some(ready_by) = schedule.ready_by {
        // The car times such a schedule itself, so only the departure that it aims at can be wrong.
        let is_later = ready_by > forecast.timeline.departs;
        return is_later.then(|| Line::ScheduleAimsLater { ready_by: time.home.local(ready_by) });
    }
    let starts = schedule.starts.filter(|starts| *starts > time.now)?;
    is_too_late(starts, forecast).then(|| Line::ScheduleLate { starts: time.home.local(starts) })
}

/// A car that waits reports no power, so this goes by the enrolled rate or, without one, by the
/// most that any home charger gives.
fn is_too_late(starts: Timestamp, forecast: &Forecast) -> bool {
    let snapshot = forecast.with_enough_limit();
    let best = |usual_rate, until| {
        forecast.supposing(Snapshot { usual_rate, plug: Plug::Waiting { until }, ..snapshot }).best
    };
    let on_schedule = best(snapshot.usual_rate.or(Some(FASTEST_HOME_RATE)), Some(starts));
    let wanted = best(None, None).rounded().min(forecast.timeline.whole_trip.required);
    forecast.timeline.departs - starts < SHORTEST_CHARGE || on_schedule.rounded() < wanted
}

pub(super) fn not_charging(car: &Situation<'_>) -> Option<Line> {
    car.short_with_room()?;
    let is_overdue = |starts: Timestamp| car.context.time.now - starts > TIME_TO_START;
    // A raise that has not shown has its own line, and is the likelier cause of a car that stays full.
    let has_its_limit = car.polled.shown_limit() == car.polled.likely_limit();
    Some(Line::NotCharging(match car.charging()? {
        Charging::NoPower => NoCharge::NoPower,
        Charging::Stopped => NoCharge::Stopped,
        Charging::Scheduled(schedule) if schedule.starts.is_some_and(is_overdue) => {
            NoCharge::Stopped
        }
        Charging::Complete if has_its_limit && car.has_not_resumed() => NoCharge::NotResumed,
        _ => return None,
    }))
}

/// Only for a car whose limit is enough. For any other, the line about its limit says this.
pub(super) fn plug_unknown(car: &Situation<'_>) -> Option<Line> {
    let is_unknown = car.charging()? == Charging::Unknown && car.missing_limit().is_none();
    car.short_with_room().filter(|_| is_unknown).map(|_| Line::NotCharging(NoCharge::PlugUnknown))
}

pub(super) fn unplanned(car: &Situation<'_>) -> Option<Line> {
    let (decision, routed) = (&car.polled.decision, car.polled.car);
    let (cause, itinerary) = match (&decision.forecast, &decision.likely_forecast) {
        (Some(Err(cause)), _) => (*cause, &routed.itinerary),
        (_, Some(Err(cause))) => (*cause, routed.fullest_itinerary()),
        _ => return None,
    };
    let km = itinerary.distance(DaysAhead::TOMORROW).map(|km| km.0.ceil() as u32);
    Some(Line::Unplanned { cause, km, can_retry: car.can_retry() && !car.is_automation_off() })
}

pub(super) fn not_ours(car: &Situation<'_>) -> Option<Line> {
    short_of_anothers_legs(car).map(|_| Line::NotOurs)
}

/// How a car fares on legs that are not assigned to it. Nobody will raise its limit for those.
fn short_of_anothers_legs(car: &Situation<'_>) -> Option<Line> {
    let forecast = car.polled.likely_forecast()?;
    let timeline = &forecast.timeline;
    let (with, course) = match timeline.expected {
        Some(expected) => (Leaving::Expected(expected.rounded_down()), &timeline.as_it_stands),
        None => (Leaving::AtMost(timeline.best.rounded()), &timeline.at_best),
    };
    let (stops, is_tight) = (course.stops, course.is_tight);
    let is_attended = !is_left_alone(car.polled.car.fullest_itinerary());
    let remedy = charge_here(&forecast, FULL, stops, false).filter(|_| is_attended);
    (stops > 0).then_some(Line::LeavesShort { with, stops, is_tight, remedy })
}

pub(super) fn leaves_short(car: &Situation<'_>) -> Option<Line> {
    short_of_anothers_legs(car).or_else(|| short_of_its_own_legs(car))
}

fn short_of_its_own_legs(car: &Situation<'_>) -> Option<Line> {
    let forecast = car.forecast.as_ref()?;
    // The other lines ask for a cable and for enough of a limit, so this supposes both.
    let snapshot = forecast.with_enough_limit();
    let timeline = forecast.supposing(snapshot);
    let (stops, is_tight) = (timeline.at_best.stops, timeline.at_best.is_tight);
    (stops > 0).then(|| Line::LeavesShort {
        with: leaving(car, forecast, snapshot, &timeline),
        stops,
        is_tight,
        remedy: remedy(car, forecast, stops),
    })
}

fn leaving(
    car: &Situation<'_>,
    forecast: &Forecast,
    snapshot: Snapshot,
    at_best: &Timeline,
) -> Leaving {
    let expected = forecast.timeline.expected;
    if let Some(expected) = expected.filter(|it| it.percent() == at_best.best.bound()) {
        return Leaving::Expected(expected.rounded_down());
    }
    let percent = at_best.best.rounded();
    let at_any_rate = forecast.supposing(Snapshot { usual_rate: None, ..snapshot }).best.rounded();
    let Some(rate) = snapshot.usual_rate.filter(|_| percent < at_any_rate) else {
        return Leaving::AtMost(percent);
    };
    let time = car.context.time;
    let from = match snapshot.plug {
        Plug::Waiting { until } => until.filter(|at| *at > time.now).map(|at| time.home.local(at)),
        _ => None,
    };
    // The line about a late schedule asks for an earlier start, so this must hold after that too.
    let started = forecast.supposing(Snapshot { plug: Plug::Waiting { until: None }, ..snapshot });
    let is_news = from.is_some() && started.best.rounded() > percent && started.at_best.stops > 0;
    Leaving::AtMostAtRate { percent, rate, from, from_now: is_news.then(|| started.best.rounded()) }
}

fn remedy(car: &Situation<'_>, forecast: &Forecast, stops: u32) -> Option<Remedy> {
    if forecast.can_charge() {
        let saves_all = saves_all(forecast, Snapshot { limit: FULL, ..forecast.snapshot }, stops)?;
        let turns_off = car.record().is_some() && !car.is_automation_off();
        return Some(Remedy::HigherLimit { saves_all, turns_off });
    }
    if is_left_alone(&car.polled.car.itinerary) {
        return None;
    }
    let would_raise = car.can_retry() && obstacle(car).is_none();
    // A car that is plugged in gets its raise, even if its present limit would save the stop.
    let needs_raise = would_raise && forecast.raise_above(car.polled.likely_limit()?).is_some();
    let limit = if needs_raise { forecast.with_enough_limit() } else { forecast.snapshot }.limit;
    charge_here(forecast, limit, stops, needs_raise)
}

/// Nobody is there to plug in a car that stands at an airport or a station.
fn is_left_alone(itinerary: &Itinerary) -> bool {
    itinerary.blocks(DaysAhead::TOMORROW).next().is_some_and(|it| it.kind() == LegKind::Arrival)
        || itinerary.stay_begun_today() == Some(LegKind::Departure)
}

fn charge_here(
    forecast: &Forecast,
    limit: Percent,
    stops: u32,
    needs_raise: bool,
) -> Option<Remedy> {
    // The enrolled rate is the home charger's, and says nothing of this place.
    let plugged_in =
        Snapshot { plug: Plug::Unplugged, usual_rate: None, limit, ..forecast.snapshot };
    let saves_all = saves_all(forecast, plugged_in, stops)?;
    Some(Remedy::ChargeHere { limit: Limit::new(limit.0)?, saves_all, needs_raise })
}

/// Whether leaving from another snapshot would save all of the `stops`. `None` when it saves none.
fn saves_all(forecast: &Forecast, snapshot: Snapshot, stops: u32) -> Option<bool> {
    let left = forecast.supposing(snapshot).at_best.stops;
    (left < stops).then_some(left == 0)
}
