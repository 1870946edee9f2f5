//! The small events that nobody plans.

use charge_sim::Plug;

use super::Author;
use crate::chance::Chance;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Whim {
    /// The owner sets this limit.
    Slider(u32),
    /// The owner sets the usual one again.
    SliderBack,
    /// A wallbox trips, or somebody taps Stop or moves the schedule to when the sun is up. The car
    /// then shows this, which is `In` when it claims to be charging at no current.
    SupplyCut(Plug),
}

impl Author {
    /// A day's whims, at any time from noon until 04:00.
    pub(super) fn plan_whims(&mut self, day: usize) {
        let (noon, rng) = (self.life.hour_of(day, 12), &mut self.rng);
        let whims = &mut self.life.cars[0].whims;
        if rng.happens(self.life.habits.slider_moves / 365.0) {
            let at = noon + rng.minutes(0..16 * 60);
            whims.push((at, Whim::Slider(rng.pick(&[50, 95, 100, 100]))));
            whims.push((at + rng.minutes(60..4000), Whim::SliderBack));
        }
        if rng.happens(0.02) {
            let shown = rng.pick(&[Plug::NoPower, Plug::In, Plug::Stopped, Plug::Scheduled]);
            whims.push((noon + rng.minutes(0..16 * 60), Whim::SupplyCut(shown)));
        }
    }
}
