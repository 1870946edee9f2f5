//! What stays the same in one household all year.

use fastrand::Rng;

use crate::chance::Chance;

/// When the car charges at home.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    /// As soon as it is plugged in.
    None,
    /// From this hour, which the car reports.
    Reported(u32),
    /// From this hour, while the car says only that it is stopped.
    Hidden(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Habits {
    pub(crate) daily_limit: u32,
    /// How far a full battery goes on an average day.
    pub(crate) range_km: f64,
    /// The charging power at home, in points of charge an hour.
    pub(crate) points_an_hour: f64,
    pub(crate) schedule: Schedule,
    /// Whether the operator has enrolled the home charger's power.
    pub(crate) is_power_enrolled: bool,
    /// The points that it takes to climb to the house, and that the way down gives back.
    pub(crate) hill_points: f64,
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
            range_km: rng.between(300.0..520.0),
            points_an_hour: rng.pick(&[1.7, 3.0, 5.0, 10.0, 10.0, 15.0, 15.0, 15.0]),
            schedule: match rng.u32(..10) {
                0 | 1 => Schedule::Reported(hour),
                2 => Schedule::Hidden(hour),
                _ => Schedule::None,
            },
            is_power_enrolled: rng.bool(),
            hill_points: rng.pick(&[0.0, 0.0, 0.0, 2.0, 4.0]),
            plugs_in: rng.pick(&[0.6, 0.9, 0.98]),
            heeds_notices: rng.pick(&[0.7, 0.9, 1.0]),
            slider_moves: rng.pick(&[0.0, 2.0, 6.0]),
            lacks_since_charge: rng.happens(0.1),
            has_empty_gear: rng.happens(0.1),
        }
    }
}
