//! What must be true when a file is put in place: guarantees 3 and 6.

use charge_sim::memory::{STATE, StoredFile};
use serde_json::Value;

use super::Guarantee::{BaselineKept, UnreadableIsNotAbsent};
use super::scene::{percent, retained, text};
use super::{Checker, Scene};

impl Checker {
    pub(crate) fn read(&mut self, name: &str, worked: bool) {
        if worked {
            self.run.unread.remove(name);
        } else {
            self.run.unread.insert(name.to_owned());
        }
    }

    /// One gate that cannot be read refuses everything, since it could be anybody's.
    pub(super) fn check_nothing_unreadable(&mut self, effect: &str) {
        let is_sound = !self.run.meets_damage && self.run.unread.is_empty();
        let detail = format_args!("{effect} despite a record that could not be read");
        self.require(is_sound, UnreadableIsNotAbsent, detail);
    }

    pub(crate) fn write(&mut self, name: &str, file: &StoredFile, scene: Scene<'_>) {
        self.check_stored(&file.bytes);
        let is_blind = self.run.meets_damage
            || self.run.unread.contains(name)
            || scene.disk.damaged.contains_key(name);
        let detail = format_args!("{name} written despite a record that could not be read");
        self.require(!is_blind, UnreadableIsNotAbsent, detail);
        if !name.starts_with(STATE) {
            return;
        }
        let (old, new) = (scene.disk.volatile.json(name), &file.json);
        let car = scene.car_in(text(&new["vin"])).expect("a record of a car of the household");
        if old.is_null() {
            self.check_first_sight(car, new, scene);
        } else {
            let (was, is) = (&old["baseline_limit"], &new["baseline_limit"]);
            self.require(was == is, BaselineKept, format_args!("baseline {was} became {is}"));
        }
        if new["hold_reason"] == "uncertain" {
            self.run.rechecked.remove(&car);
        }
        // A drive is owed until the record lets go of it while it is really done.
        let (kept, is_active) = (retained(new), new["phase"] == "active");
        let owed = &mut self.cars[car].account(text(&new["enrollment_id"])).drives;
        owed.retain(|key, id| kept.contains_key(key) || !scene.is_done(key, id, self.run.began_at));
        if is_active {
            owed.extend(kept);
        }
    }

    fn check_first_sight(&mut self, car: usize, record: &Value, scene: Scene<'_>) {
        let baseline = percent(&record["baseline_limit"]);
        let was_shown = self.run.shown.get(&car) == Some(&baseline);
        self.require(was_shown, BaselineKept, format_args!("baseline {baseline} was never shown"));
        let ledger = &mut self.cars[car];
        let is_true = ledger.limit == baseline;
        ledger.account(text(&record["enrollment_id"])).has_foreign_change = !is_true;
        // The operator may declare any limit to be the daily one.
        let is_declared = scene.host.enrollment["daily_limit_percent"] == baseline;
        let is_raised = is_true && ledger.raised_in.is_some() && !is_declared;
        self.require(!is_raised, BaselineKept, format_args!("raised {baseline} became a baseline"));
    }
}
