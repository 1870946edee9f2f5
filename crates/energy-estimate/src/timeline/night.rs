//! The battery from now until the trip begins.

use chrono::{DateTime, TimeDelta, Utc};

use super::course::{Activity, Point, Stretch};
use super::input::Snapshot;
use crate::charging::{Pace, TAPER_FROM};
use crate::demand::ROUNDING_SLACK;
use crate::parked::ParkedLoss;
use crate::units::Percent;

/// The errands, and then the wait for the departure. Each way of spending that wait gives the
/// points from now on, the last of which is the departure.
pub(super) struct Night<'a> {
    snapshot: &'a Snapshot,
    /// What the car loses while it is not charging. A cable makes up for all of that.
    loss: Option<ParkedLoss>,
    now: DateTime<Utc>,
    errands: &'a [Stretch],
    departs: DateTime<Utc>,
}

impl<'a> Night<'a> {
    pub(super) fn new(
        snapshot: &'a Snapshot,
        loss: Option<ParkedLoss>,
        now: DateTime<Utc>,
        errands: &'a [Stretch],
        departs: DateTime<Utc>,
    ) -> Self {
        Self { snapshot, loss, now, errands, departs }
    }

    /// The usable charge at a time, once `used` has been driven and nothing has been charged.
    fn level(&self, at: DateTime<Utc>, used: f64) -> f64 {
        // Errands that take more than the car holds are charged for on the way.
        let level = Percent((self.snapshot.level.0 - self.snapshot.hidden.0 - used).max(0.0));
        let left = self.loss.map_or(level, |loss| loss.level_after(level, at - self.snapshot.at));
        // A car reports whole points, so a smaller loss would only make an exact charge look short.
        (level.0 - (level.0 - left.0 + ROUNDING_SLACK).floor()).max(0.0)
    }

    /// The points through the errands, and then standing until `end`.
    fn until(&self, end: DateTime<Utc>) -> Vec<Point> {
        let mut points = vec![Point::new(self.now, self.level(self.now, 0.0), Activity::Parked)];
        let mut used = 0.0;
        for &Stretch { departs, arrives, used: on_this_leg, .. } in self.errands {
            points.push(Point::new(departs, self.level(departs, used), Activity::Parked));
            used += on_this_leg;
            points.push(Point::new(arrives, self.level(arrives, used), Activity::Driving));
        }
        points.push(Point::new(end, self.level(end, used), Activity::Parked));
        points.dedup();
        points
    }

    pub(super) fn without_charging(&self) -> Vec<Point> {
        self.until(self.departs)
    }

    /// Charging from `start`, or from the end of the errands if that is later. With no known pace,
    /// the car reaches its limit just as it leaves.
    ///
    /// A car that runs low on its errands charges on the way, as it does on a trip, and so ends them
    /// with the `reserve` at least, if it has that now.
    pub(super) fn charging(
        &self,
        start: Option<DateTime<Utc>>,
        pace: Option<Pace>,
        reserve: f64,
    ) -> Vec<Point> {
        let parks = self.errands.last().map_or(self.now, |errand| errand.arrives);
        let start = start.unwrap_or(parks).clamp(parks, self.departs);
        let mut points = self.until(start);
        let least = reserve.min(self.level(start, 0.0));
        if points.last().is_some_and(|point| point.level.0 < least) {
            points.push(Point::new(start, least, Activity::Stop));
        }
        let Snapshot { hidden: Percent(hidden), limit: Percent(limit), .. } = *self.snapshot;
        let usable = points.last().map_or(0.0, |point| point.level.0);
        let shown = usable + hidden;
        let point = |at, level: f64, after| Point::new(at, (level - hidden).max(usable), after);

        let hours = (self.departs - start).as_seconds_f64() / 3600.0;
        let reached = pace.map_or(limit, |pace| pace.level_after(shown, limit, hours));
        let time_of = |level: f64| match pace.map(|pace| pace.hours_between(shown, level)) {
            Some(taken) if taken < hours => start + TimeDelta::seconds((taken * 3600.0) as i64),
            _ => self.departs,
        };
        if pace.is_some() && shown < TAPER_FROM && TAPER_FROM < reached {
            points.push(point(time_of(TAPER_FROM), TAPER_FROM, Activity::Charging));
        }
        if shown < reached {
            points.push(point(time_of(limit), reached, Activity::Charging));
        }
        if points.last().is_none_or(|last| last.at < self.departs) {
            points.push(point(self.departs, reached, Activity::Parked));
        }
        points
    }
}
