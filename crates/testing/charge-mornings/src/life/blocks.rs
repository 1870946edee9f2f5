//! The calendar, as the drive engine keeps it: late, doubled and re-created blocks included. Like
//! the real engine, it never says who drives, or in what.

use charge_sim::{Event, HALF_AN_EMOJI, Presence, World};
use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::json;

use super::Author;
use crate::chance::Chance;

pub(crate) enum CalendarChange {
    Add(Event),
    /// A block that is still there gets a copy, and then has this presence itself.
    Copy {
        of: String,
        copy: Event,
        original_becomes: Presence,
    },
    /// Every block of this journey is deleted.
    Cancel(String),
}

impl CalendarChange {
    pub(crate) fn apply(&self, world: &mut World) {
        match self {
            Self::Add(event) => world.events.push(event.clone()),
            Self::Copy { of, copy, original_becomes } => {
                let is_original = |it: &&mut Event| it.id == *of && it.presence == Presence::Live;
                if let Some(original) = world.events.iter_mut().find(is_original) {
                    original.presence = *original_becomes;
                    world.events.push(copy.clone());
                }
            }
            Self::Cancel(journey) => world.remove(journey, Presence::Deleted),
        }
    }
}

/// A block of a kind such as `meeting_outbound`. Its journey is its `dengine_leg`.
pub(super) fn block(kind: &str, journey: &str, ends: [&str; 2], span: [Timestamp; 2]) -> Event {
    let drive = Event::drive(journey, kind, ends[0], ends[1], span[0]);
    Event { kind: kind.to_owned(), end: span[1], driven_by: None, ..drive }
}

impl Author {
    /// When the blocks for a day appear: most days ahead, some the evening before, a few at night.
    pub(super) fn draw_booking_time(&mut self, day: usize) -> Timestamp {
        let before = match self.rng.u32(..100) {
            0..8 => self.rng.minutes(1..6 * 60),
            8..10 => -self.rng.minutes(1..5 * 60),
            _ => self.rng.minutes(12 * 60..3 * 24 * 60),
        };
        self.life.hour_of(day, 0) - before
    }

    /// Puts blocks in the calendar at a time, and now and then doubles or re-creates one later.
    pub(super) fn book(&mut self, at: Timestamp, blocks: Vec<Event>) {
        for block in blocks {
            let later = at + (block.start - at) / 100 * self.rng.i32(1..100);
            let (of, mut copy) = (block.id.clone(), block.clone());
            copy.id += "-again";
            self.life.calendar.push((at, CalendarChange::Add(block)));
            let original_becomes = match self.rng.u32(..100) {
                _ if later <= at => continue,
                0..4 => {
                    // A sweep that saw slightly different traffic wrote a twin.
                    copy.start -= TimeDelta::seconds(self.rng.i64(0..110));
                    Presence::Live
                }
                4..7 => Presence::Deleted,
                _ => continue,
            };
            self.life.calendar.push((later, CalendarChange::Copy { of, copy, original_becomes }));
        }
    }

    /// Books an ordinary event that another app has left cut off in the middle of an emoji.
    pub(super) fn book_odd_event(&mut self, day: usize) {
        let span = [12, 13].map(|hour| self.life.hour_of(day, hour));
        let mut event = block("lunch", &format!("lunch{day}"), ["", ""], span);
        event.patch =
            Some(|event| event["extendedProperties"]["private"] = json!({ "note": HALF_AN_EMOJI }));
        self.life.calendar.push((span[0] - TimeDelta::days(2), CalendarChange::Add(event)));
    }
}
