//! What has become of the *retained* legs: those that a limit was raised for.

use charge_types::{BlockRef, Code, Reread, Timestamp};
use gate_records::LegRef;

use super::agenda::Agenda;

/// A record's retained legs, as read again by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Retained {
    /// Those that have not ended.
    pub(crate) ahead: Vec<BlockRef>,
    /// Those that have.
    ended: Vec<BlockRef>,
    /// The blocks, among both, that replace a cancelled one.
    pub(crate) replacements: Vec<BlockRef>,
    /// Those that could not be read.
    pub(crate) unread: Vec<LegRef>,
    /// Why not. A read that failed comes before a block that Calendar no longer knows.
    pub failure: Option<Code>,
}

impl Retained {
    /// Sorts the answers. The drive engine deletes and re-creates blocks, so a cancelled leg is
    /// off only when the agenda has no twin of it.
    pub fn new<'a>(
        rereads: impl IntoIterator<Item = (&'a LegRef, Result<Reread, Code>)>,
        agenda: Option<&Agenda>,
        now: Timestamp,
    ) -> Self {
        let mut retained = Self::default();
        for (leg, reread) in rereads {
            let block = match reread {
                Ok(Reread::Live(block)) if block.key == leg.key => block,
                Ok(Reread::Cancelled) => {
                    let Some(twin) = agenda.and_then(|agenda| agenda.twin(&leg.key)) else {
                        continue;
                    };
                    retained.replacements.push(twin.clone());
                    twin.clone()
                }
                unknown => {
                    if retained.failed_read().is_none() {
                        retained.failure = Some(unknown.err().unwrap_or(Code::LegUnknown));
                    }
                    retained.unread.push(leg.clone());
                    continue;
                }
            };
            if block.end <= now { retained.ended.push(block) } else { retained.ahead.push(block) }
        }
        retained
    }

    /// Why Calendar gave no answer about a leg. An answer that it does not know the leg is no such
    /// failure.
    pub(crate) fn failed_read(&self) -> Option<Code> {
        self.failure.filter(|code| *code != Code::LegUnknown)
    }

    /// The leg that ended last, if any has.
    pub(crate) fn last_ended(&self) -> Option<&BlockRef> {
        self.ended.iter().max_by_key(|block| block.end)
    }

    /// Whether every leg has ended or is proven cancelled.
    pub(crate) fn is_over(&self) -> bool {
        self.unread.is_empty() && self.ahead.is_empty()
    }

    /// Whether any leg was driven, so that the car has to be back home.
    pub(crate) fn was_driven(&self) -> bool {
        !self.ended.is_empty()
    }
}
