//! Telling a drive from an ordinary event, and from a block that cannot be trusted.

use charge_types::{Block, Entry, EventId, HomeZone, LegKey, Place, Timestamp};
use chrono::DateTime;
use serde::Deserialize;
use serde_json::Value;

/// Every field takes any value, because no ordinary event may make its page unreadable.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Event {
    id: Value,
    status: Value,
    etag: Value,
    start: Value,
    end: Value,
    extended_properties: Value,
}

impl Event {
    pub(crate) fn id(&self) -> Option<EventId> {
        EventId::parse(self.id.as_str()?)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.status == "cancelled"
    }

    /// `None` for what is no drive: a cancelled, all-day or ordinary event.
    pub(crate) fn entry(&self) -> Option<Entry> {
        let private = self.extended_properties["private"].as_object()?;
        let all_day = self.start["date"].is_string() && self.start["dateTime"].is_null();
        if self.is_cancelled() || all_day || !private.keys().any(|key| key.starts_with("dengine_"))
        {
            return None;
        }
        Some(
            self.block().map(Box::new).map_or_else(
                || Entry::Broken { id: self.id(), end: time(&self.end) },
                Entry::Drive,
            ),
        )
    }

    fn block(&self) -> Option<Block> {
        let private = &self.extended_properties["private"];
        let required = |key: &str| filled(&private[key]);
        let optional = |key: &str, is_sound: fn(&str) -> bool| {
            private[key].is_null() || private[key].as_str().is_some_and(is_sound)
        };
        let (start, end) = (time(&self.start)?, time(&self.end)?);
        let is_sound = required("dengine_schema_version")? == "1"
            && (self.status.is_null() || self.status == "confirmed" || self.status == "tentative")
            && start < end
            && optional("dengine_b", |seconds| seconds.parse::<u64>().is_ok())
            && optional("dengine_a", |anchor| DateTime::parse_from_rfc3339(anchor).is_ok())
            && optional("driver", |_| true);
        let journey = required("dengine_leg").filter(|_| is_sound)?;
        Some(Block {
            id: self.id()?,
            etag: filled(&self.etag)?.to_owned(),
            key: LegKey::parse(&format!("{}:{journey}", required("dengine_kind")?))?,
            journey: journey.to_owned(),
            driver: required("driver").map(str::to_owned),
            start,
            end,
            origin: Place::parse(required("dengine_o")?)?,
            destination: Place::parse(required("dengine_d")?)?,
        })
    }
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

/// The offset decides. `timeZone` is only for display, unless there is no offset.
fn time(value: &Value) -> Option<Timestamp> {
    let text = value["dateTime"].as_str()?;
    match DateTime::parse_from_rfc3339(text) {
        Ok(time) => Some(time.to_utc()),
        Err(_) => HomeZone::parse(value["timeZone"].as_str()?)?.instant(text.parse().ok()?),
    }
}
