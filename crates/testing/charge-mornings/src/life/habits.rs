//! What stays the same in one household all year.

use charge_sim::Plug;
use fastrand::Rng;

use crate::chance::Chance;
use crate::physics::Charger;

/// From a wall socket at 1.4 kW to 11 kW. The faster ones are listed more often.
const CHARGERS: [Charger; 8] = [
    Charger::new(120.0, 12.0, 1),
    Charger::new(230.0, 10.0, 1),
    Charger::new(230.0, 16.0, 1),
    Charger::new(240.0, 32.0, 1),
    Charger::new(240.0, 32.0, 1),
    Charger::new(230.0, 16.0, 3),
    Charger::new(230.0, 16.0, 3),
    Charger::new(230.0, 16.0, 3),
];

/// When a car charges at home.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    /// As soon as it is plugged in.
    None,
    /// From this hour, which the car reports.
    Reported(u32),
    /// From this hour, which only the wallbox knows. Until then the car shows this.
    Hidden(u32, Plug),
    /// At the least current until 21:30, while the house needs the rest.
    Shared,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Habits {
    pub(crate) daily_limit: u32,
    pub(crate) charger: Charger,
    pub(crate) schedule: Schedule,
    /// Whether there is a second car, which the enrollment does not name.
    pub(crate) has_second_car: bool,
    /// The points that it takes to climb to the house, and that the way down gives back.
    pub(crate) hill_points: f64,
    /// What each drive costs beside its distance.
    pub(crate) start_up_kwh: f64,
    /// How often the owner plugs in on coming home.
    pub(crate) plugs_in: f64,
    /// How often the owner does what a notice asks.
    pub(crate) heeds_notices: f64,
    /// How often a year the owner moves the slider unasked.
    pub(crate) slider_moves: f64,
    /// Whether the car reports an empty gear whenever it is parked.
    pub(crate) has_empty_gear: bool,
    /// Whether Tessie answers 400 about the driving since the last charge.
    pub(crate) lacks_since_charge: bool,
}

impl Habits {
    pub(crate) fn draw(rng: &mut Rng) -> Self {
        let hour = rng.pick(&[23, 0, 1, 2]);
        Self {
            daily_limit: rng.pick(&[60, 70, 80, 80, 80, 90]),
            charger: rng.pick(&CHARGERS),
            schedule: match rng.u32(..20) {
                0..4 => Schedule::Reported(hour),
                4 | 5 => Schedule::Hidden(hour, rng.pick(&[Plug::Stopped, Plug::NoPower])),
                6 => Schedule::Shared,
                _ => Schedule::None,
            },
            has_second_car: rng.happens(0.25),
            hill_points: rng.pick(&[0.0, 0.0, 0.0, 2.0, 4.0]),
            start_up_kwh: rng.between(0.05..0.6),
            plugs_in: rng.pick(&[0.6, 0.9, 0.98]),
            heeds_notices: rng.pick(&[0.7, 0.9, 1.0]),
            slider_moves: rng.pick(&[0.0, 2.0, 6.0]),
            lacks_since_charge: rng.happens(0.1),
            has_empty_gear: rng.happens(0.1),
        }
    }
}
