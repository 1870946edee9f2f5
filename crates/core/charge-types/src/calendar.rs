//! What Calendar and Maps say about drives.

use std::time::Duration;

use crate::{EventId, LegKey, Position, Timestamp, text};

/// An end of a route: an address, or rounded coordinates. As in the drive engine, two places
/// are the same when they differ only in case and spacing.
#[derive(Clone, Debug)]
pub struct Place {
    text: String,
    folded: String,
}

impl Place {
    /// `None` for blank text.
    pub fn parse(address: &str) -> Option<Self> {
        let folded = text::collapse(address).to_lowercase();
        (!folded.is_empty()).then(|| Self { text: address.to_owned(), folded })
    }

    /// The place for display. The drive engine may put live GPS here, and no output carries that.
    pub fn shown(&self) -> &str {
        let is_coordinates = self.text.split(',').all(|part| part.trim().parse::<f64>().is_ok())
            && self.text.contains(',');
        if is_coordinates { "(the car's position)" } else { &self.text }
    }

    /// The place as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl From<Position> for Place {
    fn from(position: Position) -> Self {
        Self { text: position.coarse(), folded: position.coarse() }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

impl Eq for Place {}

impl std::hash::Hash for Place {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.folded.hash(state);
    }
}

/// A *block*: the calendar event that the drive engine writes for one drive.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The block's own event id.
    pub id: EventId,
    /// Its revision.
    pub etag: String,
    /// `<dengine_kind>:<dengine_leg>`.
    pub key: LegKey,
    /// `dengine_leg`, which the way out and the way back share.
    pub journey: String,
    /// The private `driver` property.
    pub driver: Option<String>,
    /// When the drive starts.
    pub start: Timestamp,
    /// When it ends.
    pub end: Timestamp,
    /// Where from.
    pub origin: Place,
    /// Where to.
    pub destination: Place,
    /// `dengine_b`: how long the drive engine found the drive to take, without charging stops.
    pub drive_time: Option<Duration>,
}

impl Block {
    /// `dengine_kind`, of which the drive engine keeps adding new ones.
    pub fn kind_name(&self) -> &str {
        let kind = self.key.as_str().strip_suffix(&self.journey);
        kind.and_then(|kind| kind.strip_suffix(':')).unwrap_or_default()
    }

    /// What that kind says of where the drive starts and ends.
    pub fn kind(&self) -> LegKind {
        match self.kind_name().rsplit_once('_') {
            Some(("lodging", "outbound")) => LegKind::LodgingOutbound,
            Some(("lodging", "return")) => LegKind::LodgingReturn,
            Some((_, "outbound")) => LegKind::Outbound,
            Some((_, "return")) => LegKind::Return,
            Some((_, "departure")) => LegKind::Departure,
            Some((_, "arrival")) => LegKind::Arrival,
            _ => LegKind::Other,
        }
    }
}

/// Where a drive starts and ends. Its *base* is home, or the hotel on a trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LegKind {
    /// From the base to a meeting or the like.
    Outbound,
    /// From there back to the base.
    Return,
    /// From home to a hotel.
    LodgingOutbound,
    /// From the hotel home.
    LodgingReturn,
    /// From the base to an airport or a station.
    Departure,
    /// From there back to the base.
    Arrival,
    /// Any other, such as from one airport to another.
    Other,
}

impl LegKind {
    /// Whether it sets out from the base.
    pub fn starts_from_base(self) -> bool {
        matches!(self, Self::Outbound | Self::LodgingOutbound | Self::Departure)
    }

    /// Whether it ends at the base.
    pub fn leads_to_base(self) -> bool {
        matches!(self, Self::Return | Self::LodgingReturn | Self::Arrival)
    }

    /// Whether it leaves the car where it may stand for days.
    pub fn begins_a_stay(self) -> bool {
        matches!(self, Self::LodgingOutbound | Self::Departure)
    }

    /// Whether it fetches the car from such a place.
    pub fn ends_a_stay(self) -> bool {
        matches!(self, Self::LodgingReturn | Self::Arrival)
    }
}

/// As much of a block as it takes to remember a drive, and to tell when it is over.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockRef {
    /// The block's own event id.
    pub id: EventId,
    /// Its revision.
    pub etag: String,
    /// The drive that it stands for.
    pub key: LegKey,
    /// When that ends.
    pub end: Timestamp,
}

impl From<&Block> for BlockRef {
    fn from(block: &Block) -> Self {
        let Block { id, etag, key, end, .. } = block;
        Self { id: id.clone(), etag: etag.clone(), key: key.clone(), end: *end }
    }
}

/// A listed event that the drive engine wrote and that is not cancelled.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A drive.
    Drive(Box<Block>),
    /// A block that cannot be understood.
    Broken {
        /// Its id, if that is sound.
        id: Option<EventId>,
        /// Its start, if that is sound.
        start: Option<Timestamp>,
        /// Its end, if that is sound.
        end: Option<Timestamp>,
    },
}

/// A block that a limit was raised for, read again by its id.
#[derive(Clone, Debug, PartialEq)]
pub enum Reread {
    /// It is still a drive.
    Live(BlockRef),
    /// Calendar said exactly that it is cancelled or deleted.
    Cancelled,
    /// Anything else, which proves nothing.
    Unknown,
}

/// Maps' answer about one pair of places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Road {
    /// A driving route.
    Found {
        /// Its length.
        km: f64,
        /// The time it takes without traffic.
        duration: Option<Duration>,
    },
    /// No road joins them, or it is too long for Maps to route.
    Impassable,
    /// One of the places was not understood.
    PlaceUnknown,
}
