//! Drawing things at random.

use std::ops::Range;

use chrono::TimeDelta;
use fastrand::Rng;

pub(crate) trait Chance {
    fn happens(&mut self, probability: f64) -> bool;
    fn between(&mut self, range: Range<f64>) -> f64;
    fn minutes(&mut self, range: Range<i64>) -> TimeDelta;
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T;
}

impl Chance for Rng {
    fn happens(&mut self, probability: f64) -> bool {
        self.f64() < probability
    }

    fn between(&mut self, range: Range<f64>) -> f64 {
        range.start + self.f64() * (range.end - range.start)
    }

    fn minutes(&mut self, range: Range<i64>) -> TimeDelta {
        TimeDelta::seconds(self.i64(range.start * 60..range.end * 60))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.usize(..choices.len())]
    }
}
