//! What a run reached.

use std::collections::BTreeMap;
use std::fmt;

/// A group of counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// Polls, by whether they made a request.
    Polls,
    /// Commands that were sent, by kind.
    Commands,
    /// Notices that were offered to the host, by result.
    Notices,
    /// Evenings on which a calm poll met a plugged-in car that was short, by what came of it.
    Shortfalls,
    /// Limits that went up from their baseline, by how that ended.
    RaisedLimits,
    /// Holds that a calm poll met, each counted once, by cause.
    Holds,
    /// Evenings on which the owner was owed a line about a car, by whether it came.
    Lines,
    /// The codes of refusals and of items.
    Codes,
    /// Injected faults, by kind.
    Faults,
}

/// Counts, by topic and name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<(Topic, &'static str), u64>);

impl Tally {
    pub(crate) fn count(&mut self, topic: Topic, name: &'static str) {
        *self.0.entry((topic, name)).or_default() += 1;
    }

    /// Adds another run's counts.
    pub fn add(&mut self, other: &Self) {
        for (key, count) in &other.0 {
            *self.0.entry(*key).or_default() += count;
        }
    }

    /// One count.
    pub fn get(&self, topic: Topic, name: &'static str) -> u64 {
        self.0.get(&(topic, name)).copied().unwrap_or(0)
    }

    /// The sum of a topic's counts.
    pub fn total(&self, topic: Topic) -> u64 {
        self.0.iter().filter(|((of, _), _)| *of == topic).map(|(_, count)| count).sum()
    }

    /// The polls that made a request.
    pub fn busy_polls(&self) -> u64 {
        self.get(Topic::Polls, "made a request")
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut heading = None;
        for (&(topic, name), &count) in &self.0 {
            let total = self.total(topic);
            if heading.replace(topic) != Some(topic) {
                writeln!(f, "{topic:?}: {total}")?;
            }
            writeln!(f, "{count:>10} {:>5.1}%  {name}", count as f64 * 100.0 / total as f64)?;
        }
        Ok(())
    }
}
