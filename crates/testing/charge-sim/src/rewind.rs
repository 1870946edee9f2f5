//! Letting a day pass for binaries that run on the real clock.
//!
//! Shipped binaries have no clock override. So the world lives through the next 24 hours, and then
//! every date in it, in the store and in the history is moved back by a day.

use std::fs;

use charge_types::Timestamp;
use chrono::{NaiveDate, TimeDelta};
use serde_json::{Value, json};

use crate::{OWNER, Sim, StoreView, digest};

const DAY: TimeDelta = TimeDelta::days(1);

impl Sim {
    /// Makes it the same time tomorrow. No poll runs in between.
    pub fn skip_a_day(&self) {
        // A running poll holds this lock.
        let store = fs::File::open(self.host.store()).unwrap();
        store.lock().unwrap();
        let mut world = self.world();
        world.advance(DAY.to_std().unwrap());
        world.move_dates_back(DAY);
        self.move_gates_back();
        self.move_history_back();
    }

    fn move_gates_back(&self) {
        for name in self.host.names("charge-state-") {
            self.host.edit(&name, move_back);
        }
        let notices = self.host.names("charge-notice-");
        let slots: Vec<_> = notices.iter().map(|name| self.host.json(name)).collect();
        notices.iter().for_each(|name| fs::remove_file(self.host.store().join(name)).unwrap());
        for mut slot in slots {
            move_back(&mut slot);
            let name = format!("charge-notice-{}.json", digest(&json!([OWNER, slot["day"]])));
            self.host.put(&name, slot.to_string());
        }
    }

    fn move_history_back(&self) {
        let folder = self.host.0.join("state/history");
        let mut files: Vec<_> =
            fs::read_dir(&folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
        files.sort();
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            fs::remove_file(&file).unwrap();
            let Ok(day) = file.file_stem().unwrap().to_string_lossy().parse::<NaiveDate>() else {
                continue;
            };
            let moved =
                text.lines().filter_map(|line| serde_json::from_str(line).ok()).map(|mut entry| {
                    move_back(&mut entry);
                    format!("{entry}\n")
                });
            fs::write(folder.join(format!("{}.jsonl", day - DAY)), moved.collect::<String>())
                .unwrap();
        }
    }
}

/// Moves every date in a record or a history entry.
fn move_back(json: &mut Value) {
    for (field, value) in json.as_object_mut().into_iter().flatten() {
        match (field.as_str(), &*value) {
            ("day", Value::String(day)) => *value = json!(day.parse::<NaiveDate>().unwrap() - DAY),
            ("first_at" | "last_at", Value::String(at)) => {
                *value = json!(at.parse::<Timestamp>().unwrap() - DAY);
            }
            ("last_end" | "attempted_at" | "accepted_at", Value::Number(millis)) => {
                *value = json!((millis.as_i64().unwrap() - DAY.num_milliseconds()).max(0));
            }
            _ => move_back(value),
        }
    }
}
