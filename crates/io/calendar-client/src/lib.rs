//! The two fixed GETs on the primary Google calendar, and the drive blocks in their replies.
//! It never knows the store, another provider or any command, and asks for no title or attendee.

mod event;

use charge_types::{Code, Entry, EventId, Reread, Timestamp};
use chrono::SecondsFormat;
use gateway::{Read, Reply};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::event::Event;

const EVENTS: &str = "https://www.googleapis.com/calendar/v3/calendars/primary/events";
const EVENT_FIELDS: &str = "id,status,etag,start,end,extendedProperties/private";

/// One page of a listing.
#[derive(Debug)]
pub struct Page {
    /// The drive engine's events on it.
    pub entries: Vec<Entry>,
    /// The next page's token. Only its absence ends a listing: a page may be empty.
    pub next: Option<String>,
}

/// A page of the events that overlap a span of time.
pub fn list(from: Timestamp, to: Timestamp, page_token: Option<&str>) -> Read<Page> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listing {
        #[serde(default)]
        items: Vec<Event>,
        next_page_token: Option<String>,
        error: Option<IgnoredAny>,
    }
    let [from, to] = [from, to].map(|instant| instant.to_rfc3339_opts(SecondsFormat::Secs, true));
    let fields = format!("nextPageToken,items({EVENT_FIELDS})");
    // No filter on the schema version: it would hide the blocks that must hold the plan.
    let mut query = vec![
        ("timeMin", &*from),
        ("timeMax", &to),
        ("singleEvents", "true"),
        ("maxResults", "2500"),
        ("fields", &fields),
    ];
    query.extend(page_token.map(|token| ("pageToken", token)));
    Read::new(gateway::url(EVENTS, &query), |reply| {
        let listing = reply
            .ok::<Listing>()
            .filter(|listing| listing.error.is_none())
            .ok_or(Code::CalendarUnavailable)?;
        Ok(Page {
            entries: listing.items.iter().filter_map(Event::entry).collect(),
            next: listing.next_page_token,
        })
    })
}

/// One retained block.
pub fn reread(id: &EventId) -> Read<Reread> {
    let url = gateway::url(&format!("{EVENTS}/{id}"), &[("fields", EVENT_FIELDS)]);
    let id = id.clone();
    Read::new(url, move |reply| {
        Ok(match reply.ok::<Event>().filter(|event| event.id().as_ref() == Some(&id)) {
            Some(event) if event.is_cancelled() => Reread::Cancelled,
            Some(event) => match event.entry() {
                Some(Entry::Drive(block)) => Reread::Live(block),
                _ => Reread::Unknown,
            },
            None if is_deleted(reply) => Reread::Cancelled,
            None if matches!(reply.status, 404 | 410) => Reread::Unknown,
            None => return Err(Code::CalendarUnavailable),
        })
    })
}

/// Exactly 410/global/deleted. Another 410 is about a sync token, and a 404 may be lost access.
fn is_deleted(reply: &Reply) -> bool {
    #[derive(Deserialize)]
    struct Body {
        error: Failure,
    }
    #[derive(Deserialize)]
    struct Failure {
        code: u16,
        errors: Vec<Cause>,
    }
    #[derive(Deserialize)]
    struct Cause {
        domain: String,
        reason: String,
    }
    let says_deleted = |Body { error }| {
        error.code == 410
            && matches!(&error.errors[..], [cause] if cause.domain == "global" && cause.reason == "deleted")
    };
    reply.status == 410 && reply.object().is_some_and(says_deleted)
}
