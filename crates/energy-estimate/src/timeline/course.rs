//! The battery from leg to leg.

use chrono::{DateTime, TimeDelta, Utc};

use crate::demand::{ROUNDING_SLACK, stops_to_cover};
use crate::parked::ParkedLoss;
use crate::units::Percent;

/// A leg, priced.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) departs: DateTime<Utc>,
    pub(super) arrives: DateTime<Utc>,
    /// The time unplugged since the day before, which is zero within a day.
    pub(super) rest_before: TimeDelta,
    pub(super) used: f64,
}

/// The usable charge on one leg.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LegCharge {
    /// When the leg starts.
    pub departs: DateTime<Utc>,
    /// The charge then.
    pub at_departure: Percent,
    /// When it ends.
    pub arrives: DateTime<Utc>,
    /// The charge then, after any stops.
    pub at_arrival: Percent,
    /// The charging stops on this leg.
    pub stops: u32,
}

/// A corner of the line that the usable charge draws over time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Point {
    /// When.
    pub at: DateTime<Utc>,
    /// The charge then.
    pub level: Percent,
    /// What the car has done since the point before.
    pub after: Activity,
}

/// What a car does between two points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Activity {
    /// It stands.
    Parked,
    /// It charges before the trip.
    Charging,
    /// It drives.
    Driving,
    /// It makes a charging stop, which is drawn as taking no time.
    Stop,
}

impl Point {
    pub(super) fn new(at: DateTime<Utc>, level: f64, after: Activity) -> Self {
        Self { at, level: Percent(level), after }
    }
}

/// How a trip goes from one departure charge, with the fewest stops. The car stops whenever it
/// reaches the reserve, and each stop adds what lies between the reserve and 100%.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Course {
    /// The legs of every day, in order.
    pub legs: Vec<LegCharge>,
    /// The fewest charging stops that keep the reserve.
    pub stops: u32,
    /// Whether only the reserve calls for a stop, so that the car would just make it with none.
    pub is_tight: bool,
    before_departure: Vec<Point>,
    reserve: f64,
}

impl Course {
    /// Drives `stretches` from the last of the points `before_departure`.
    pub(super) fn follow(
        before_departure: Vec<Point>,
        stretches: &[Stretch],
        reserve: f64,
        loss: ParkedLoss,
    ) -> Self {
        let start = before_departure.last().map_or(Percent(0.0), |point| point.level);
        let (mut level, mut stops) = (start, 0_u32);
        let drive = |stretch: &Stretch| {
            let at_departure = loss.level_after(level, stretch.rest_before);
            let left = at_departure.0 - stretch.used;
            let on_this_leg = stops_to_cover(reserve - left, reserve);
            level = Percent(left + f64::from(on_this_leg) * (100.0 - reserve));
            stops = stops.saturating_add(on_this_leg);
            let Stretch { departs, arrives, .. } = *stretch;
            LegCharge { departs, at_departure, arrives, at_arrival: level, stops: on_this_leg }
        };
        let legs = stretches.iter().map(drive).collect();
        let is_tight = stops > 0 && start.0 + ROUNDING_SLACK >= least_start(stretches, 0.0, loss);
        Self { legs, stops, is_tight, before_departure, reserve }
    }

    /// The charge from now until the trip ends, for drawing. Join the points with straight lines.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let legs = self.legs.iter().enumerate().flat_map(|(index, leg)| {
            let departure = Point::new(leg.departs, leg.at_departure.0, Activity::Parked);
            let arrival = Point::new(leg.arrives, leg.at_arrival.0, Activity::Driving);
            // The first departure is the last of the points before it.
            let departure = (index > 0).then_some(departure);
            departure.into_iter().chain(leg.stop_points(self.reserve)).chain([arrival])
        });
        self.before_departure.iter().copied().chain(legs)
    }
}

impl LegCharge {
    /// The bottom and the top of each stop, placed as if the leg were driven at an even pace.
    fn stop_points(&self, reserve: f64) -> impl Iterator<Item = Point> {
        let (refill, start) = (100.0 - reserve, self.at_departure.0);
        let used = start + f64::from(self.stops) * refill - self.at_arrival.0;
        (0..self.stops).flat_map(move |earlier_stops| {
            let refilled = start + f64::from(earlier_stops) * refill;
            let driven = (refilled - reserve).max(0.0);
            let share = if used > 0.0 { (driven / used).min(1.0) } else { 0.0 };
            let seconds = (self.arrives - self.departs).as_seconds_f64() * share;
            let at = self.departs + TimeDelta::seconds(seconds as i64);
            let level = refilled - driven;
            [
                Point::new(at, level, Activity::Driving),
                Point::new(at, level + refill, Activity::Stop),
            ]
        })
    }
}

/// The least departure charge that ends the trip with `left` and needs no stop. It is worked out
/// backwards, because what a night costs depends on the charge that the car has by then.
pub(super) fn least_start(stretches: &[Stretch], left: f64, loss: ParkedLoss) -> f64 {
    let before = |level, leg: &Stretch| loss.level_before(level + leg.used, leg.rest_before);
    stretches.iter().rev().fold(left, before)
}
