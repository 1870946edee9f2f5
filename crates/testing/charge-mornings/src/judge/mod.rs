//! The judge of the product. It knows the truth about the cars, and reads notices only as text.

mod line;
mod morning;
mod stops;
mod yardstick;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use charge_types::Timestamp;

use crate::life::Life;
use crate::notice::Line;
use crate::score::Score;
use stops::Automation;
pub(crate) use yardstick::Yardstick;

/// How far a figure in a notice may be from the truth, in points of charge.
const TOLERANCE: f64 = 10.0;

/// What happened in one evening.
#[derive(Default)]
pub(crate) struct Evening {
    /// The latest poll that ran and could reach the outbox.
    pub(crate) last_poll: Option<Timestamp>,
    /// What the latest poll thought that the default car's round trip needs. Only the cause of a
    /// surprise is told by this, never whether it is one.
    pub(crate) planned_percent: Option<u32>,
    pub(crate) was_raised: bool,
    pub(crate) was_notice_lost: bool,
    /// When the notice was read.
    read_at: Option<Timestamp>,
    /// By car, the lines that it had, each with whether it was sound.
    lines: BTreeMap<usize, Vec<(Line, bool)>>,
}

pub(crate) struct Judge<'a> {
    life: &'a Life,
    pub(crate) yardstick: Yardstick,
    pub(crate) score: Score,
    /// The latest outage of a provider.
    pub(crate) outage: Range<Timestamp>,
    evenings: BTreeMap<usize, Evening>,
    automation: Automation,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(life: &'a Life) -> Self {
        Self {
            life,
            yardstick: Yardstick::default(),
            score: Score::default(),
            outage: Range::default(),
            evenings: BTreeMap::new(),
            automation: Automation::default(),
        }
    }

    pub(crate) fn evening(&mut self, day: usize) -> &mut Evening {
        self.evenings.entry(day).or_default()
    }

    fn record_finding(&mut self, at: Timestamp, what: fmt::Arguments<'_>) {
        let (seed, time) = (self.life.seed, self.life.home.local(at).format("%F %R"));
        self.score.findings.push(format!("seed {seed}, {time}: {what}"));
    }
}
