//! How a battery fills and drains. Each car has its own figures, none of which the product knows.

use std::f64::consts::TAU;

use charge_types::Timestamp;
use fastrand::Rng;

use crate::chance::Chance;

/// Below this temperature a pack is heated while it charges, and hides some of its charge.
const FROST_CELSIUS: f64 = 4.0;
const MOST_HIDDEN_POINTS: f64 = 6.0;
/// The pace at which charging ends, in points an hour.
const LAST_PACE: f64 = 2.0;
/// How much colder than its mean a day is before dawn.
const DAILY_SWING_CELSIUS: f64 = 4.0;

/// A source of alternating current.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Charger {
    pub(crate) volts: f64,
    pub(crate) amps: f64,
    pub(crate) phases: u8,
}

impl Charger {
    pub(crate) const fn new(volts: f64, amps: f64, phases: u8) -> Self {
        Self { volts, amps, phases }
    }

    pub(crate) fn kw(self) -> f64 {
        self.volts * self.amps * f64::from(self.phases) / 1000.0
    }
}

/// Where the owner leaves Sentry Mode on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sentry {
    Nowhere,
    AwayFromHome,
    Everywhere,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Battery {
    pub(crate) capacity_kwh: f64,
    /// The share of the input that the on-board charger passes on.
    conversion: f64,
    /// What the car itself draws while it charges, which matters most on a wall socket.
    electronics_kw: f64,
    heater_kw_per_degree: f64,
    hidden_points_per_degree: f64,
    /// How much faster the pack can charge for each point that it is below full.
    taper: f64,
    idle_points_a_day: f64,
    pub(crate) sentry: Sentry,
    sentry_points_a_day: f64,
    /// The charge at which Sentry Mode gives up.
    sentry_floor: f64,
}

impl Battery {
    pub(crate) fn draw(capacity_kwh: f64, rng: &mut Rng) -> Self {
        Self {
            capacity_kwh,
            conversion: rng.between(0.93..0.97),
            electronics_kw: rng.between(0.12..0.3),
            heater_kw_per_degree: rng.between(0.03..0.08),
            hidden_points_per_degree: rng.between(0.1..0.4),
            taper: rng.between(1.2..3.0),
            idle_points_a_day: rng.between(0.3..1.7),
            sentry: match rng.u32(..10) {
                0 => Sentry::Everywhere,
                1 | 2 => Sentry::AwayFromHome,
                _ => Sentry::Nowhere,
            },
            sentry_points_a_day: rng.between(5.0..12.0),
            sentry_floor: rng.between(18.0..22.0),
        }
    }

    pub(crate) fn points(&self, kwh: f64) -> f64 {
        kwh / self.capacity_kwh * 100.0
    }

    pub(crate) fn kwh(&self, points: f64) -> f64 {
        points * self.capacity_kwh / 100.0
    }

    /// The power that it draws from a supply, and the points an hour that this adds.
    pub(crate) fn charging(&self, supply_kw: f64, level: f64, celsius: f64) -> (f64, f64) {
        let overhead = self.electronics_kw + self.heater_kw_per_degree * frost(celsius);
        let most_kw = self.kwh(LAST_PACE + self.taper * (100.0 - level));
        let drawn = supply_kw.min((most_kw + overhead) / self.conversion);
        (drawn, self.points(drawn * self.conversion - overhead).max(0.0))
    }

    /// The whole points that the cold keeps from being used.
    pub(crate) fn hidden(&self, celsius: f64) -> f64 {
        (self.hidden_points_per_degree * frost(celsius)).min(MOST_HIDDEN_POINTS).round()
    }

    pub(crate) fn is_sentry_on(&self, level: f64, is_home: bool) -> bool {
        level > self.sentry_floor
            && (self.sentry == Sentry::Everywhere || (self.sentry != Sentry::Nowhere && !is_home))
    }

    /// What is left of a charge after standing with no power for that many days.
    pub(crate) fn after_rest(&self, level: f64, days: f64, is_home: bool) -> f64 {
        let watching = if self.is_sentry_on(level, is_home) {
            days.min((level - self.sentry_floor) / self.sentry_points_a_day)
        } else {
            0.0
        };
        level - self.sentry_points_a_day * watching - self.idle_points_a_day * (days - watching)
    }
}

fn frost(celsius: f64) -> f64 {
    (FROST_CELSIUS - celsius).max(0.0)
}

/// Each day's mean temperature, from the first midnight on.
pub(crate) struct Weather {
    pub(crate) from: Timestamp,
    pub(crate) means: Vec<f64>,
}

impl Weather {
    pub(crate) fn celsius(&self, at: Timestamp) -> f64 {
        let days = (at.timestamp() - self.from.timestamp()) as f64 / 86_400.0;
        let coldest_at = 5.0 / 24.0;
        self.means[days as usize] - DAILY_SWING_CELSIUS * (TAU * (days - coldest_at)).cos()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn battery(sentry: Sentry) -> Battery {
        Battery { sentry, ..Battery::draw(75.0, &mut Rng::with_seed(1)) }
    }

    #[test]
    fn frost_and_a_nearly_full_pack_slow_the_charging() {
        let pace = |kw, level, celsius| battery(Sentry::Nowhere).charging(kw, level, celsius).1;
        assert!((12.0..14.5).contains(&pace(11.0, 50.0, 20.0)));
        assert!(pace(11.0, 99.0, 20.0) <= 5.0);
        assert!(pace(1.44, 50.0, -10.0) < 0.7 * pace(1.44, 50.0, 20.0));
    }

    #[test]
    fn sentry_mode_drains_a_car_that_is_away_until_it_gives_up() {
        let battery = battery(Sentry::AwayFromHome);
        assert!(battery.after_rest(80.0, 1.0, true) > 78.0);
        assert!(battery.after_rest(80.0, 1.0, false) < 75.0);
        assert!(battery.after_rest(25.0, 2.0, false) > 14.0);
    }
}
