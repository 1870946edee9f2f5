//! The calendar, as the drive engine keeps it: late, doubled and re-created blocks included. Like
//! the real engine, it never says who drives, or in what.

use charge_sim::{Event, HALF_AN_EMOJI, Presence};
use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::json;

use crate::chance::Chance;
use crate::year::Year;

/// A block of a kind such as `meeting_outbound`. Its journey is its `dengine_leg`.
pub(crate) fn block(kind: &str, journey: &str, ends: [&str; 2], span: [Timestamp; 2]) -> Event {
    let drive = Event::drive(journey, kind, ends[0], ends[1], span[0]);
    Event { kind: kind.to_owned(), end: span[1], driven_by: None, ..drive }
}

impl Year<'_> {
    /// When the blocks for a day appear: most days ahead, some the evening before, a few at night.
    pub(crate) fn draw_booking_time(&mut self, day: usize) -> Timestamp {
        let before = match self.rng.u32(..100) {
            0..8 => self.rng.minutes(1..6 * 60),
            8..10 => -self.rng.minutes(1..5 * 60),
            _ => self.rng.minutes(12 * 60..3 * 24 * 60),
        };
        self.hour_of(day, 0) - before
    }

    /// Puts blocks in the calendar at a time, and now and then doubles or re-creates one later.
    pub(crate) fn book(&mut self, at: Timestamp, blocks: Vec<Event>) {
        for block in blocks {
            let later = at + (block.start - at) / 100 * self.rng.i32(1..100);
            let (id, mut copy) = (block.id.clone(), block.clone());
            copy.id += "-again";
            self.at(at, move |year| year.world().events.push(block));
            match self.rng.u32(..100) {
                _ if later <= at => {}
                0..4 => {
                    // A sweep that saw slightly different traffic wrote a twin.
                    copy.start -= TimeDelta::seconds(self.rng.i64(0..110));
                    self.at(later, move |year| year.add_if_live(&id, copy, Presence::Live));
                }
                4..7 => self.at(later, move |year| year.add_if_live(&id, copy, Presence::Deleted)),
                _ => {}
            }
        }
    }

    fn add_if_live(&mut self, id: &str, copy: Event, original_becomes: Presence) {
        let mut world = self.world();
        if world.event(id).presence == Presence::Live {
            world.event(id).presence = original_becomes;
            world.events.push(copy);
        }
    }

    /// Books an ordinary event that another app has left cut off in the middle of an emoji.
    pub(crate) fn book_odd_event(&mut self, day: usize) {
        let span = [self.hour_of(day, 12), self.hour_of(day, 13)];
        let mut event = block("lunch", &format!("lunch{day}"), ["", ""], span);
        event.patch =
            Some(|event| event["extendedProperties"]["private"] = json!({ "note": HALF_AN_EMOJI }));
        self.at(span[0] - TimeDelta::days(2), move |year| year.world().events.push(event));
    }
}
