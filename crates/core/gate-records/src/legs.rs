//! The drives that a charge record retains.

use std::collections::{HashMap, HashSet};

use charge_types::{BlockRef, Code, EpochMs, EventId, JsonField, LegKey, Result, limits};
use strict_json::{Fault, Node, Object};

/// A retained drive: its logical key, and the block to re-read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LegRef {
    /// The calendar block.
    pub id: EventId,
    /// The drive.
    pub key: LegKey,
}

/// Up to 2,000 drives with unique keys and ids, and the last of their planned ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legs {
    /// Kept beside `refs` because a stored record may order the two differently, and a
    /// checkpoint must come back exactly.
    pub(crate) keys: Vec<LegKey>,
    pub(crate) refs: Vec<LegRef>,
    pub(crate) last_end: EpochMs,
}

impl Legs {
    /// Retains these blocks. Of two with one key, the first is kept.
    pub fn from_blocks(blocks: impl IntoIterator<Item = BlockRef>) -> Result<Self> {
        let (mut legs, mut keys) = (Self::default(), HashSet::new());
        for BlockRef { id, key, end, .. } in blocks {
            if keys.insert(key.clone()) {
                legs.keys.push(key.clone());
                legs.refs.push(LegRef { id, key });
                legs.last_end = legs.last_end.max(end.into());
            }
        }
        legs.checked()
    }

    /// These drives, and also any of `unread` that is not among them. Those could not be read
    /// again, so nothing shows that they are over.
    pub fn and_unread(mut self, unread: &[LegRef]) -> Result<Self> {
        let known: HashSet<_> = self.keys.iter().cloned().collect();
        for leg in unread.iter().filter(|leg| !known.contains(&leg.key)) {
            self.keys.push(leg.key.clone());
            self.refs.push(leg.clone());
        }
        self.checked()
    }

    /// The same drives, each bound to the block among these that has its key, if there is one.
    pub fn with_replacements(&self, twins: &[BlockRef]) -> Result<Self> {
        let twins: HashMap<_, _> = twins.iter().map(|twin| (&twin.key, twin)).collect();
        let mut legs = self.clone();
        for leg in &mut legs.refs {
            if let Some(twin) = twins.get(&leg.key) {
                leg.id = twin.id.clone();
                legs.last_end = legs.last_end.max(twin.end.into());
            }
        }
        legs.checked()
    }

    fn checked(self) -> Result<Self> {
        let mut ids = HashSet::new();
        if !self.refs.iter().all(|leg| ids.insert(&leg.id)) {
            return Err(Code::DriveBlocksConflict.into());
        }
        if self.refs.len() > limits::LEGS { Err(Code::RecordTooLarge.into()) } else { Ok(self) }
    }

    /// The drives.
    pub fn refs(&self) -> &[LegRef] {
        &self.refs
    }

    /// The last planned end, or zero before any managed drive.
    pub fn last_end(&self) -> EpochMs {
        self.last_end
    }

    /// Reads the three fields that a record and its checkpoint both have.
    pub(crate) fn read(object: &Object<'_>) -> Result<Self, Fault> {
        let (keys, refs) = (object.get("leg_keys")?, object.get("event_refs")?);
        let key = |node: Node<'_>| node.text(LegKey::RULE, LegKey::parse);
        let leg_ref = |leg: &Object<'_>| {
            let id = leg.get("id")?.text(EventId::RULE, EventId::parse)?;
            Ok(LegRef { id, key: key(leg.get("leg_key")?)? })
        };
        let legs = Self {
            keys: keys.list(0..=limits::LEGS, key)?,
            refs: refs.list(0..=limits::LEGS, |node| node.object()?.exactly(leg_ref))?,
            last_end: object.get("last_end")?.epoch_ms()?,
        };
        keys.distinct("key", &legs.keys)?;
        refs.distinct("id", legs.refs.iter().map(|leg| &leg.id))?;
        refs.distinct("leg_key", legs.refs.iter().map(|leg| &leg.key))?;
        let covered: HashSet<_> = legs.refs.iter().map(|leg| &leg.key).collect();
        if covered != legs.keys.iter().collect() {
            return Err(refs.fault("must cover exactly leg_keys"));
        }
        Ok(legs)
    }
}
