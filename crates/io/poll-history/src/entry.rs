//! One line of the history.

use std::collections::BTreeMap;

use charge_planner::{Item, NoticeState};
use charge_types::{Code, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

const SCHEMA_VERSION: u32 = 1;
/// Polls further apart than this get an entry each, so that a gap in the polling shows.
const LONGEST_GAP: TimeDelta = TimeDelta::hours(1);

/// What a poll came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PollResult {
    /// The refusal that it ended in, if any.
    pub code: Option<Code>,
    /// What became of the notice.
    pub notice: NoticeState,
    /// The notice, if this poll sent it.
    pub notice_text: Option<String>,
    /// The lines of that notice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notice_lines: Vec<NoticeLine>,
    /// The cars that it asked about.
    pub items: Vec<Item>,
    /// The names of the cars that Tessie answered about, by VIN.
    pub names: BTreeMap<String, String>,
    /// The charge of each of those cars in whole percent, by VIN. In an entry, it is the latest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub charges: BTreeMap<String, u32>,
}

/// One line of a notice that was sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoticeLine {
    /// The car that it is about. A held plan's line has none.
    pub vin: Option<String>,
    /// The kind of line, such as `plug_in`.
    pub kind: String,
    /// What it says in a few English words, with the car's name.
    pub english: String,
}

impl PollResult {
    /// Whether only the charges differ, as they do at every poll of a car that is charging.
    fn is_like(&self, other: &Self) -> bool {
        *self == Self { charges: self.charges.clone(), ..other.clone() }
    }

    /// Whether nothing was refused or held.
    pub fn is_ok(&self) -> bool {
        self.code.is_none() && !self.items.iter().any(Item::is_held)
    }
}

/// A run of polls with one result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    schema_version: u32,
    /// When the first of them ran.
    pub first_at: Timestamp,
    /// When the last did.
    pub last_at: Timestamp,
    /// How many there were.
    pub count: u32,
    /// Their result.
    #[serde(flatten)]
    pub result: PollResult,
}

impl Entry {
    pub(crate) fn new(at: Timestamp, result: PollResult) -> Self {
        Self { schema_version: SCHEMA_VERSION, first_at: at, last_at: at, count: 1, result }
    }

    /// `None` for a line that is damaged or of another version.
    pub(crate) fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_slice::<Self>(line).ok().filter(|it| it.schema_version == SCHEMA_VERSION)
    }

    /// Takes in `next` if it carries on this run, and says whether it did.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        let is_soon_after =
            (TimeDelta::zero()..=LONGEST_GAP).contains(&(next.first_at - self.last_at));
        let carries_on = is_soon_after && next.result.is_like(&self.result);
        if carries_on {
            (self.last_at, self.count) = (next.last_at, self.count.saturating_add(next.count));
            self.result.charges.clone_from(&next.result.charges);
        }
        carries_on
    }
}
