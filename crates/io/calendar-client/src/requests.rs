//! Listing a span of time, and reading one block again.

use charge_types::{Code, Entry, EventId, Reread, Timestamp, limits};
use chrono::SecondsFormat;
use gateway::{List, Loose, Read, Reply};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::event::{ENGINE_PREFIX, Event};

const EVENTS: &str = "https://www.googleapis.com/calendar/v3/calendars/primary/events";
const EVENT_FIELDS: &str = "id,status,etag,start,end,extendedProperties/private";

/// One page of a listing.
#[derive(Debug, Default)]
pub struct Page {
    /// The drive engine's events on it.
    pub entries: Vec<Entry>,
    /// How many bytes of JSON those took, which bounds the memory that they take.
    pub entry_bytes: usize,
    /// The next page's token. Only its absence ends a listing: a page may be empty.
    pub next: Option<String>,
    /// The time on Google's clock when it answered, if it gave one.
    pub date: Option<Timestamp>,
}

/// A page of the events that overlap a span of time.
pub fn list(from: Timestamp, to: Timestamp, page_token: Option<&str>) -> Read<Page> {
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
    Read::new(gateway::url(EVENTS, &query), read_page).tried_again_if(is_rate_limit)
}

fn read_page(reply: &Reply) -> Result<Page, Code> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listing<'a> {
        #[serde(borrow)]
        items: Option<List<'a>>,
        #[serde(default)]
        next_page_token: Loose<String>,
        error: Option<IgnoredAny>,
    }
    let listing: Listing<'_> = reply.ok().ok_or(Code::CalendarUnavailable)?;
    if listing.error.is_some() || listing.next_page_token.is_odd() {
        return Err(Code::CalendarUnavailable);
    }
    let mut page =
        Page { next: listing.next_page_token.get(), date: reply.date, ..Page::default() };
    let Some(items) = listing.items else { return Ok(page) };
    let is_array = items.for_each(|item| {
        let entry = match item.read::<Event>() {
            Loose::Value(event) => event.entry(),
            // Something that is no event at all matters only if the drive engine may have written it.
            _ if item.json().contains(ENGINE_PREFIX) => {
                Some(Entry::Broken { id: None, start: None, end: None })
            }
            _ => None,
        };
        if let Some(entry) = entry {
            page.entry_bytes += item.json().len();
            if page.entry_bytes <= limits::BLOCK_BYTES {
                page.entries.push(entry);
            }
        }
    });
    is_array.ok_or(Code::CalendarUnavailable)?;
    if page.entry_bytes > limits::BLOCK_BYTES { Err(Code::TooManyLegs) } else { Ok(page) }
}

/// One block, by its id. Unlike a listing, this can prove that it was cancelled.
pub fn reread(id: &EventId) -> Read<Reread> {
    let url = gateway::url(&format!("{EVENTS}/{id}"), &[("fields", EVENT_FIELDS)]);
    let id = id.clone();
    Read::new(url, move |reply| {
        Ok(match reply.ok::<Event>().filter(|event| event.id().as_ref() == Some(&id)) {
            Some(event) if event.is_cancelled() => Reread::Cancelled,
            Some(event) => match event.entry() {
                Some(Entry::Drive(block)) => Reread::Live(block.as_ref().into()),
                _ => Reread::Unknown,
            },
            None if is_deleted(reply) => Reread::Cancelled,
            None if matches!(reply.status, 404 | 410) => Reread::Unknown,
            None => return Err(Code::CalendarUnavailable),
        })
    })
    .named("event")
    .tried_again_if(is_rate_limit)
}

/// Exactly 410/global/deleted. Another 410 is about a sync token, and a 404 may be lost access.
fn is_deleted(reply: &Reply) -> bool {
    reply.status == 410
        && cause(reply).is_some_and(|it| it.domain == "global" && it.reason == "deleted")
}

/// Google may answer 403 for a short-lived limit. A 403 for the daily quota or for access stays.
fn is_rate_limit(reply: &Reply) -> bool {
    reply.status == 403
        && cause(reply)
            .is_some_and(|it| matches!(&*it.reason, "rateLimitExceeded" | "userRateLimitExceeded"))
}

struct Cause {
    domain: String,
    reason: String,
}

/// The cause of an error, if Google gives exactly one and its code is the reply's status.
fn cause(reply: &Reply) -> Option<Cause> {
    #[derive(Deserialize)]
    struct Body<'a> {
        #[serde(borrow)]
        error: Loose<Failure<'a>>,
    }
    #[derive(Deserialize)]
    struct Failure<'a> {
        code: Loose<u16>,
        #[serde(borrow)]
        errors: List<'a>,
    }
    #[derive(Deserialize)]
    struct Row {
        domain: Loose<String>,
        reason: Loose<String>,
    }
    let Failure { code, errors } = reply.object::<Body<'_>>()?.error.get()?;
    let row: Row = errors.only().filter(|_| code == Loose::Value(reply.status))?.read().get()?;
    Some(Cause { domain: row.domain.get()?, reason: row.reason.get()? })
}
