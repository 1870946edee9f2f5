//! The charge timeline: the battery from a car's last report until the end of a trip.

mod course;
mod input;
mod night;

use chrono::{DateTime, TimeDelta, Utc};

use self::course::{Stretch, least_start};
use self::night::Night;
use crate::charging::Pace;
use crate::demand::{Demand, ROUNDING_SLACK, round_up};
use crate::error::{Error, within};
use crate::margin::Allowances;
use crate::measurements::Measurements;
use crate::trip::Trip;
use crate::units::{CHARGE_PERCENT, Celsius, Km, Percent};

pub use self::course::{Activity, Course, LegCharge, Point};
pub use self::input::{Plug, Snapshot, TimedLeg, Tour};

/// The charge that a car will leave with if nothing changes. Only a timeline can make one.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Expected(Percent);

/// The most that a car can leave with. It is a bound and no forecast, so it is only ever worth
/// telling as bad news, and it cannot stand in for an [`Expected`] charge:
///
/// ```compile_fail,E0308
/// fn promise(timeline: &energy_estimate::Timeline) -> Option<energy_estimate::Expected> {
///     Some(timeline.best)
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct AtMost(Percent);

impl Expected {
    /// The usable charge.
    pub fn percent(self) -> Percent {
        self.0
    }

    /// The same in whole points, rounded down so that it is never overstated.
    pub fn rounded_down(self) -> u32 {
        (self.0.0 + ROUNDING_SLACK) as u32
    }
}

impl AtMost {
    /// The usable charge that cannot be passed.
    pub fn bound(self) -> Percent {
        self.0
    }

    /// The same in whole points, as a car's display would show it.
    pub fn rounded(self) -> u32 {
        self.0.0.round() as u32
    }
}

/// A car's usable charge from now until the end of a trip. It promises neither a charge nor a
/// charger. [`Measurements::timeline`] makes one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Timeline {
    /// When the trip begins.
    pub departs: DateTime<Utc>,
    /// What the errands use.
    pub errands: Percent,
    /// The charge at departure if nothing is added: what the errands leave, less the whole points
    /// that an unplugged car loses meanwhile.
    pub on_hand: Percent,
    /// The charge at departure if nothing changes, when the [`Plug`] allows a forecast.
    pub expected: Option<Expected>,
    /// The charge at departure if the car charges as early as it can.
    pub best: AtMost,
    /// What the first day asks of the battery.
    pub first_day: Demand,
    /// The whole points by which the charge on hand falls short of the first day.
    pub shortfall: u32,
    /// The limit that covers the first day and what a cold battery hides. It is at most 100.
    pub target: u32,
    /// What all the days together ask of the battery.
    pub whole_trip: WholeTrip,
    /// The trip from the expected charge or, without one, from the charge on hand.
    pub as_it_stands: Course,
    /// The trip from the best charge.
    pub at_best: Course,
}

/// What all the days of a trip ask of the battery.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct WholeTrip {
    /// The sum of its legs.
    pub distance: Km,
    /// What they use, with each day's margin.
    pub driving: Percent,
    /// What its nights cost a car that leaves with the required charge.
    pub parked_loss: Percent,
    /// Those two and the reserve in whole percent, rounded up. It may pass 100.
    pub required: u32,
    /// The whole points by which the charge on hand falls short of that.
    pub shortfall: u32,
    /// When it ends.
    pub ends: DateTime<Utc>,
}

impl Measurements {
    /// Follows the battery from `snapshot` through the errands, the night and the days of `tour`.
    /// The time that it takes grows in step with the number of legs.
    ///
    /// # Errors
    ///
    /// [`Error::NoLegs`] when the first day is empty. [`Error::InvalidCharge`],
    /// [`Error::InvalidPower`] and those of [`Measurements::demand`] when a number is out of range
    /// or not finite.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # use std::time::Duration;
    /// let evening: DateTime<Utc> = "2027-01-15T22:00:00Z".parse()?;
    /// let car = Measurements::from_known(evening, Kwh(100.0), KwhPerKm(0.2))?;
    /// let snapshot = Snapshot {
    ///     plug: Plug::Charging { power: Some(Kw(2.0)) },
    ///     ..Snapshot::unplugged(evening, Percent(40.0))
    /// };
    /// let leg = TimedLeg::new(evening + TimeDelta::hours(10), Km(300.0), Duration::from_secs(4 * 3600));
    /// let tour = Tour { errands: vec![], days: vec![vec![leg]] };
    ///
    /// let timeline = car.timeline(&snapshot, &tour, Allowances::default())?;
    /// assert_eq!(timeline.expected.map(Expected::rounded_down), Some(58));
    /// assert_eq!((timeline.whole_trip.required, timeline.at_best.stops), (60, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn timeline(
        &self,
        snapshot: &Snapshot,
        tour: &Tour,
        allowances: Allowances,
    ) -> Result<Timeline, Error> {
        let level = within(snapshot.level.0, CHARGE_PERCENT, Error::InvalidCharge)?;
        let hidden = within(snapshot.hidden.0, 0.0..=level, Error::InvalidCharge)?;
        within(snapshot.limit.0, CHARGE_PERCENT, Error::InvalidCharge)?;

        let mut pricer =
            Pricer { car: self, outside: snapshot.outside, allowances, clock: self.now };
        let (mut errands, mut trip) = (Vec::new(), Vec::new());
        let errands_demand = pricer.price_day(&tour.errands, &mut errands)?;
        let days = tour.days.iter().map(|day| pricer.price_day(day, &mut trip));
        let days = days.collect::<Result<Vec<_>, _>>()?;
        let has_first_leg = tour.days.first().is_some_and(|day| !day.is_empty());
        let (true, Some(&first_day), Some(first)) = (has_first_leg, days.first(), trip.first())
        else {
            return Err(Error::NoLegs);
        };

        let is_unplugged = matches!(snapshot.plug, Plug::Unplugged | Plug::OutOfReach);
        let loss = is_unplugged.then_some(self.parked_loss());
        let night = Night::new(snapshot, loss, self.now, &errands, first.departs);
        let idle = night.without_charging();
        let (expected, best) = self.nights(snapshot, &night, first_day.reserve.0)?;
        let at_departure = |points: &[Point]| points.last().map_or(Percent(0.0), |it| it.level);
        let (on_hand, reserve) = (at_departure(&idle), first_day.reserve.0);

        let driving: Percent = days.iter().map(|day| day.trip).sum();
        let least = least_start(&trip, reserve, self.parked_loss());
        let required = round_up(least);
        let course = |points| Course::follow(points, &trip, reserve, self.parked_loss());
        Ok(Timeline {
            departs: first.departs,
            errands: errands_demand.trip,
            on_hand,
            expected: expected.as_deref().map(at_departure).map(Expected),
            best: AtMost(at_departure(&best)),
            first_day,
            shortfall: first_day.shortfall(on_hand),
            target: first_day.required.saturating_add(round_up(hidden)).min(100),
            whole_trip: WholeTrip {
                distance: days.iter().map(|day| day.distance).sum(),
                driving,
                parked_loss: Percent((least - reserve - driving.0).max(0.0)),
                required,
                shortfall: round_up(f64::from(required) - on_hand.0),
                ends: pricer.clock,
            },
            as_it_stands: course(expected.unwrap_or(idle)),
            at_best: course(best),
        })
    }

    /// The expected night, if there is one, and the best. This is the table on [`Plug`].
    fn nights(
        &self,
        snapshot: &Snapshot,
        night: &Night<'_>,
        reserve: f64,
    ) -> Result<(Option<Vec<Point>>, Vec<Point>), Error> {
        let measured = if let Plug::Charging { power } = snapshot.plug { power } else { None };
        let pace = Pace::of(measured, snapshot.usual_rate, snapshot.outside, self.capacity())?;
        let (idle, charging) =
            (|| night.without_charging(), || night.charging(None, pace, reserve));
        Ok(match snapshot.plug {
            Plug::OutOfReach => (Some(idle()), idle()),
            Plug::Charging { .. } => {
                // A forecast counts on no charge that is picked up on the errands.
                let points = night.charging(None, pace, 0.0);
                (pace.is_some().then(|| points.clone()), points)
            }
            Plug::Unplugged | Plug::Complete => (Some(idle()), charging()),
            Plug::FastCharger => (None, charging()),
            Plug::Waiting { until } => (None, night.charging(until, pace, reserve)),
        })
    }
}

/// Prices one day after another, and keeps their legs from going back in time.
struct Pricer<'a> {
    car: &'a Measurements,
    outside: Option<Celsius>,
    allowances: Allowances,
    /// When the last leg so far arrives.
    clock: DateTime<Utc>,
}

impl Pricer<'_> {
    /// Adds the day's legs to `stretches`, with a night before them if that has legs already.
    fn price_day(
        &mut self,
        day: &[TimedLeg],
        stretches: &mut Vec<Stretch>,
    ) -> Result<Demand, Error> {
        let trip =
            Trip { legs: day.iter().map(|timed| timed.leg).collect(), outside: self.outside };
        let demand = self.car.demand(&trip, self.allowances)?;
        let points_per_km =
            self.car.consumption().0 * demand.multiplier / self.car.capacity().0 * 100.0;
        for (index, timed) in day.iter().enumerate() {
            let departs = timed.departs.max(self.clock);
            let follows_a_night = index == 0 && !stretches.is_empty();
            let rest_before =
                if follows_a_night { departs - self.clock } else { TimeDelta::zero() };
            self.clock = timed.arrives.max(departs);
            let used = timed.leg.priced_km() * points_per_km;
            stretches.push(Stretch { departs, arrives: self.clock, rest_before, used });
        }
        Ok(demand)
    }
}
