//! What has become of the drives that a limit was raised for.

use charge_types::{Block, Code, Reread, Timestamp};
use gate_records::LegRef;

use crate::Agenda;

/// A record's retained legs, as re-read by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Retained {
    /// Those that have not ended.
    pub(crate) ahead: Vec<Block>,
    /// Those that have.
    ended: Vec<Block>,
    /// The blocks, among both, that replace a cancelled one.
    pub(crate) twins: Vec<Block>,
    /// Why one of them could not be re-read.
    pub unknown: Option<Code>,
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
                Ok(Reread::Live(block)) if block.key == leg.key => *block,
                Ok(Reread::Cancelled) => {
                    let Some(twin) = agenda.and_then(|agenda| agenda.twin(&leg.key)) else {
                        continue;
                    };
                    retained.twins.push(twin.clone());
                    twin.clone()
                }
                unknown => {
                    retained.unknown.get_or_insert(unknown.err().unwrap_or(Code::LegUnknown));
                    continue;
                }
            };
            if block.end <= now { retained.ended.push(block) } else { retained.ahead.push(block) }
        }
        retained
    }

    /// Whether every leg has ended or is proven cancelled.
    pub(crate) fn is_over(&self) -> bool {
        self.unknown.is_none() && self.ahead.is_empty()
    }

    /// Whether any leg was driven, so that the car has to be back home.
    pub(crate) fn was_driven(&self) -> bool {
        !self.ended.is_empty()
    }
}
