//! A poll's result, with the wire's field names.

use charge_planner::{CarFacts, Context, Item, Outcome};
use notice_gate::Sent;
use serde::Serialize;

/// What a poll did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// Limits confirmed changed.
    pub changed: u32,
    /// Items that are held or unconfirmed.
    pub held: usize,
    /// What became of the notice.
    pub notice: Notice,
    /// The cars that the poll asked about.
    pub items: Vec<Item>,
}

/// What became of the evening's notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// There is nothing to tell.
    None,
    /// The day's slot was already used.
    Spent,
    /// More news may come.
    Waiting,
    /// The host's send resolved.
    Submitted,
    /// The slot is spent, and the owner may or may not have the message.
    Uncertain,
}

impl Report {
    pub(crate) fn new<'a>(
        context: &Context<'_>,
        cars: impl Iterator<Item = (&'a CarFacts, &'a Outcome)>,
        notice: Notice,
    ) -> Self {
        let mut report = Self { changed: 0, held: 0, notice, items: Vec::new() };
        for (car, outcome) in cars {
            let item = Item::new(context, car, outcome);
            report.changed += outcome.changed;
            report.held += usize::from(item.is_held());
            report.items.push(item);
        }
        report
    }
}

impl From<Sent> for Notice {
    fn from(sent: Sent) -> Self {
        match sent {
            Sent::Spent => Self::Spent,
            Sent::Outdated => Self::Waiting,
            Sent::Submitted => Self::Submitted,
            Sent::Uncertain => Self::Uncertain,
        }
    }
}
