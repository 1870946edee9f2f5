//! Telling a drive from an ordinary event, and from a block that cannot be trusted.

use std::fmt;
use std::time::Duration;

use charge_types::{Block, Entry, EventId, HomeZone, LegKey, Place, Timestamp};
use chrono::DateTime;
use gateway::Loose;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_bytes::ByteBuf;

/// What the name of each of the drive engine's properties starts with.
pub(crate) const ENGINE_PREFIX: &str = "dengine_";
/// Google's are about 20 bytes.
const LONGEST_ETAG: usize = 256;

/// Every field is loose, because no ordinary event may make its page unreadable.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Event {
    id: Loose<String>,
    status: Loose<String>,
    etag: Loose<String>,
    start: Loose<Time>,
    end: Loose<Time>,
    extended_properties: Loose<Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Time {
    date: Loose<String>,
    date_time: Loose<String>,
    time_zone: Loose<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    private: Loose<Private>,
}

/// The private properties that a decision rests on.
#[derive(Default)]
struct Private {
    is_from_engine: bool,
    version: Loose<String>,
    journey: Loose<String>,
    kind: Loose<String>,
    drive_seconds: Loose<String>,
    origin: Loose<String>,
    destination: Loose<String>,
    driver: Loose<String>,
}

impl Event {
    pub(crate) fn id(&self) -> Option<EventId> {
        EventId::parse(self.id.text()?)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.status.text() == Some("cancelled")
    }

    /// `None` for what is no drive: a cancelled, all-day or ordinary event.
    pub(crate) fn entry(&self) -> Option<Entry> {
        let private = self.extended_properties.as_ref()?.private.as_ref()?;
        let is_all_day = self
            .start
            .as_ref()
            .is_some_and(|start| start.date.text().is_some() && start.date_time == Loose::Missing);
        if self.is_cancelled() || is_all_day || !private.is_from_engine {
            return None;
        }
        Some(match self.block(private) {
            Some(block) => Entry::Drive(Box::new(block)),
            None => Entry::Broken { id: self.id(), start: time(&self.start), end: time(&self.end) },
        })
    }

    fn block(&self, private: &Private) -> Option<Block> {
        let (start, end) = (time(&self.start)?, time(&self.end)?);
        let is_live = self.status == Loose::Missing
            || matches!(self.status.text(), Some("confirmed" | "tentative"));
        if private.version.text() != Some("1")
            || !is_live
            || start >= end
            || private.driver.is_odd()
        {
            return None;
        }
        let drive_time = match &private.drive_seconds {
            Loose::Missing => None,
            seconds => Some(Duration::from_secs(seconds.text()?.parse().ok()?)),
        };
        let journey = filled(&private.journey)?;
        Some(Block {
            id: self.id()?,
            etag: filled(&self.etag).filter(|etag| etag.len() <= LONGEST_ETAG)?.to_owned(),
            key: LegKey::parse(&format!("{}:{journey}", filled(&private.kind)?))?,
            journey: journey.to_owned(),
            driver: filled(&private.driver).map(str::to_owned),
            start,
            end,
            origin: Place::parse(private.origin.text()?)?,
            destination: Place::parse(private.destination.text()?)?,
            drive_time,
        })
    }
}

fn filled(field: &Loose<String>) -> Option<&str> {
    field.text().filter(|text| !text.trim().is_empty())
}

/// The offset decides. `timeZone` is only for display, unless there is no offset.
fn time(field: &Loose<Time>) -> Option<Timestamp> {
    let time = field.as_ref()?;
    let text = time.date_time.text()?;
    match DateTime::parse_from_rfc3339(text) {
        Ok(time) => Some(time.to_utc()),
        Err(_) => HomeZone::parse(time.time_zone.text()?)?.instant(text.parse().ok()?),
    }
}

/// Any application may name a property, and Google cuts long text even in the middle of a
/// character. So names are read as bytes, which a derived reader would refuse.
impl<'de> Deserialize<'de> for Private {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Private {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<ByteBuf>()? {
            self.is_from_engine |= name.starts_with(ENGINE_PREFIX.as_bytes());
            let field = match name.as_slice() {
                b"dengine_schema_version" => &mut self.version,
                b"dengine_leg" => &mut self.journey,
                b"dengine_kind" => &mut self.kind,
                b"dengine_b" => &mut self.drive_seconds,
                b"dengine_o" => &mut self.origin,
                b"dengine_d" => &mut self.destination,
                b"driver" => &mut self.driver,
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            *field = map.next_value()?;
        }
        Ok(self)
    }
}
