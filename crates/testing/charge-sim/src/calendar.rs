//! Google Calendar, holding the drive engine's blocks.

use charge_types::Timestamp;
use chrono::{DateTime, FixedOffset, TimeDelta};
use serde_json::{Value, json};

use crate::call::Call;
use crate::maps::SPEED_KMH;
use crate::{Car, Drive, PROSE, Spot};

/// How Calendar answers for an event's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Listed and readable.
    Live,
    /// 200 with `status: cancelled` and nothing else.
    Cancelled,
    /// 410/global/deleted.
    Deleted,
    /// 404, as for lost access.
    Missing,
}

/// A calendar event: a drive block, unless `patch` makes something else of it.
#[derive(Clone, Debug)]
pub struct Event {
    /// Its id.
    pub id: String,
    /// `dengine_kind`.
    pub kind: String,
    /// `dengine_leg`.
    pub journey: String,
    /// The address that it starts from.
    pub from: String,
    /// The address that it goes to.
    pub to: String,
    /// Its start.
    pub start: Timestamp,
    /// Its end.
    pub end: Timestamp,
    /// The private `driver` property.
    pub driver: Option<String>,
    /// Part of its etag; add one when changing it.
    pub revision: u32,
    /// Whether it exists.
    pub presence: Presence,
    /// The car that really makes this drive, if one of ours does.
    pub driven_by: Option<usize>,
    /// A last change to its JSON.
    pub patch: Option<fn(&mut Value)>,
}

impl Event {
    /// A block with the id `<journey>-<kind>`, driven by the first car.
    pub fn drive(journey: &str, kind: &str, from: &str, to: &str, start: Timestamp) -> Self {
        let km = Spot::parse(from)
            .zip(Spot::parse(to))
            .map_or(SPEED_KMH, |(from, to)| (from.km - to.km).abs());
        Self {
            id: format!("{journey}-{kind}"),
            kind: format!("meeting_{kind}"),
            journey: journey.to_owned(),
            from: from.to_owned(),
            to: to.to_owned(),
            start,
            end: start + TimeDelta::seconds((km / SPEED_KMH * 3600.0).max(60.0) as i64),
            driver: None,
            revision: 1,
            presence: Presence::Live,
            driven_by: Some(0),
            patch: None,
        }
    }

    /// Moves it in place, as the drive engine does.
    pub fn shift(&mut self, by: TimeDelta) {
        (self.start, self.end, self.revision) = (self.start + by, self.end + by, self.revision + 1);
    }

    /// The drive that it stands for, unless one of its addresses is nowhere.
    pub(crate) fn as_drive(&self, car: &Car) -> Option<Drive> {
        let (from, to) = Spot::parse(&self.from).zip(Spot::parse(&self.to))?;
        let kwh = car.kwh_for((to.km - from.km).abs());
        Some(Drive { start: self.start, end: self.end, from, to, kwh })
    }

    fn json(&self) -> Value {
        // The display zone is not the home zone, and must not matter.
        let tokyo = FixedOffset::east_opt(9 * 3600).unwrap();
        let time = |at: Timestamp| json!({ "dateTime": at.with_timezone(&tokyo).to_rfc3339(), "timeZone": "Asia/Tokyo" });
        let mut event = json!({
            "kind": "calendar#event",
            "id": self.id,
            "etag": format!("\"{}\"", self.revision),
            "status": "confirmed",
            "summary": format!("Drive: {PROSE}"),
            "start": time(self.start),
            "end": time(self.end),
            "extendedProperties": { "private": {
                "dengine_schema_version": "1",
                "dengine_leg": self.journey,
                "dengine_kind": self.kind,
                "dengine_b": (self.end - self.start).num_seconds().to_string(),
                "dengine_a": self.end.to_rfc3339(),
                "dengine_o": self.from,
                "dengine_d": self.to,
                "dengine_al": "",
            }},
        });
        if let Some(driver) = &self.driver {
            event["extendedProperties"]["private"]["driver"] = json!(driver);
        }
        self.patch.inspect(|patch| patch(&mut event));
        event
    }
}

fn error(code: u16, domain: &str, reason: &str) -> (u16, Value) {
    let cause = json!({ "domain": domain, "reason": reason, "message": PROSE });
    (code, json!({ "error": { "errors": [cause], "code": code, "message": PROSE } }))
}

pub(crate) fn answer(events: &[Event], page_size: usize, call: &Call) -> (u16, Value) {
    match call.path.strip_prefix("/calendar/v3/calendars/primary/events") {
        Some("") => list(events, page_size, call)
            .unwrap_or_else(|| error(400, "calendar", "timeRangeEmpty")),
        Some(id) => match events
            .iter()
            .find(|event| event.id == id[1..])
            .map(|event| (event, event.presence))
        {
            Some((event, Presence::Live)) => (200, event.json()),
            Some((event, Presence::Cancelled)) => {
                (200, json!({ "id": event.id, "status": "cancelled" }))
            }
            Some((_, Presence::Deleted)) => error(410, "global", "deleted"),
            _ => error(404, "global", "notFound"),
        },
        None => error(404, "global", "notFound"),
    }
}

fn list(events: &[Event], page_size: usize, call: &Call) -> Option<(u16, Value)> {
    let time = |name| DateTime::parse_from_rfc3339(call.query(name)?).ok();
    let (min, max) = time("timeMin").zip(time("timeMax")).filter(|(min, max)| min < max)?;
    let size = page_size.min(call.query("maxResults").map_or(Some(250), |size| size.parse().ok())?);
    let skip = call
        .query("pageToken")
        .map_or(Some(0), |token| token.strip_prefix("page+/=")?.parse().ok())?;
    let listed =
        |event: &&Event| event.presence == Presence::Live && event.end > min && event.start < max;
    let mut rest = events.iter().filter(listed).skip(skip);
    let items: Vec<_> = rest.by_ref().take(size).map(Event::json).collect();
    let mut page = json!({ "kind": "calendar#events", "timeZone": "Asia/Tokyo" });
    if !items.is_empty() {
        page["items"] = items.into();
    }
    if rest.next().is_some()
        && call.query("fields").is_none_or(|fields| fields.contains("nextPageToken"))
    {
        page["nextPageToken"] = json!(format!("page+/={}", skip + size));
    }
    Some((200, page))
}
