//! What `--quiet` polls have already printed today.

use std::collections::BTreeSet;

use charge_types::Day;
use serde::{Deserialize, Serialize};

/// Which list of printed lines is meant. They are kept apart because their days differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// What polls said, by the day at home.
    Polls,
    /// Refusals of the config, without which the home zone is unknown, by the day in UTC.
    Config,
}

impl Topic {
    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Polls => "printed.json",
            Self::Config => "printed-config.json",
        }
    }
}

/// The lines that have been printed on one day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Printed {
    day: String,
    lines: BTreeSet<String>,
}

impl Printed {
    /// The stored list if it is sound and of this day, else an empty one, so that in doubt
    /// everything is printed.
    pub(crate) fn of_day(day: Day, stored: &[u8]) -> Self {
        let day = day.to_string();
        let stored = serde_json::from_slice::<Self>(stored).ok();
        stored.filter(|it| it.day == day).unwrap_or(Self { day, lines: BTreeSet::new() })
    }

    /// Notes a line, and says whether that is the first time today.
    pub fn is_new(&mut self, line: &str) -> bool {
        self.lines.insert(line.to_owned())
    }
}
