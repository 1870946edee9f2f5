//! What a trip really takes, and the most that a careful owner would plan for.

use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::Value;

use crate::life::{CarLife, Leg};
use crate::physics::Battery;

/// A fair forecast may be this much above the car's plain mean consumption.
const FAIR_FORECAST: f64 = 1.1;
const RECENT: TimeDelta = TimeDelta::days(30);
/// A car shows whole points.
const ROUNDING: f64 = 0.5;

/// The owner's own choices, as enrolled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Yardstick {
    pub(crate) evening_hour: u32,
    reserve: f64,
    allowances: f64,
}

/// Some driving, priced.
pub(crate) struct Course {
    battery: Battery,
    reserve: f64,
    /// For each leg: the days that the car stands before it, whether at home, and its points.
    legs: Vec<(f64, bool, f64)>,
    pub(crate) km: f64,
}

impl Yardstick {
    pub(crate) fn of(enrollment: &Value) -> Self {
        let number = |name: &str| enrollment[name].as_f64().expect("an enrolled number");
        Self {
            evening_hour: number("evening_hour") as u32,
            reserve: number("reserve_percent"),
            allowances: number("cold_buffer_fraction") + number("highway_buffer_fraction"),
        }
    }

    /// The legs as they will really be.
    pub(crate) fn real<'a>(&self, car: &CarLife, legs: impl Iterator<Item = &'a Leg>) -> Course {
        self.priced(car, legs, |leg| leg.kwh)
    }

    pub(crate) fn with_allowances<'a>(
        &self,
        car: &CarLife,
        legs: impl Iterator<Item = &'a Leg>,
    ) -> Course {
        self.priced(car, legs, |leg| leg.kwh.max(0.0) * (1.0 + self.allowances))
    }

    /// The legs at the dearest that is still fair: with the allowances, and never cheaper than
    /// the car's past month. A warning that even this does not call for is needless.
    pub(crate) fn prudent<'a>(
        &self,
        car: &CarLife,
        legs: impl Iterator<Item = &'a Leg>,
        now: Timestamp,
    ) -> Course {
        let past = car.legs[..car.legs.partition_point(|leg| leg.start < now)].iter().rev();
        let recent = past.take_while(|leg| now - leg.start < RECENT);
        let (kwh, km) = recent.fold((0.0, 0.0), |(kwh, km), leg| (kwh + leg.kwh, km + leg.km()));
        let usual = if km > 0.0 { kwh / km } else { 0.0 };
        let margin = (1.0 + self.allowances) * FAIR_FORECAST;
        self.priced(car, legs, |leg| leg.kwh.max(leg.km() * usual) * margin)
    }

    fn priced<'a>(
        &self,
        car: &CarLife,
        legs: impl Iterator<Item = &'a Leg>,
        kwh: impl Fn(&Leg) -> f64,
    ) -> Course {
        let mut course =
            Course { battery: car.battery, reserve: self.reserve, legs: Vec::new(), km: 0.0 };
        let mut parked_at = None;
        for leg in legs {
            let rest = parked_at.replace(leg.end).map_or(TimeDelta::zero(), |at| leg.start - at);
            let days = rest.as_seconds_f64().max(0.0) / 86_400.0;
            course.legs.push((days, leg.from.is_home(), car.battery.points(kwh(leg))));
            course.km += leg.km();
        }
        course
    }
}

impl Course {
    /// The fewest stops that keep the reserve, for a car that leaves with this usable charge and
    /// charges nowhere else. Each stop fills it.
    pub(crate) fn stops(&self, usable: f64) -> u32 {
        self.stops_to_keep(self.reserve, usable)
    }

    /// Whether it gets through with no stop, if it uses up the reserve.
    pub(crate) fn scrapes_through(&self, usable: f64) -> bool {
        self.stops_to_keep(0.0, usable) == 0
    }

    fn stops_to_keep(&self, reserve: f64, mut level: f64) -> u32 {
        let mut stops = 0;
        for &(days, is_home, points) in &self.legs {
            level = self.battery.after_rest(level, days, is_home) - points;
            while level + ROUNDING < reserve {
                (level, stops) = (level + 100.0 - reserve, stops + 1);
            }
        }
        stops
    }

    /// How far a point of charge goes on it.
    pub(crate) fn km_a_point(&self) -> f64 {
        self.km / self.driving().abs()
    }

    fn driving(&self) -> f64 {
        self.legs.iter().map(|(_, _, points)| points).sum()
    }

    /// The least whole charge that needs no stop, which may pass 100.
    pub(crate) fn need(&self) -> f64 {
        let least = (self.driving() + self.reserve - ROUNDING).floor() as u32;
        (least..).map(f64::from).find(|level| self.stops(*level) == 0).expect("a finite need")
    }
}
