//! Guarantee 8, at its strictest: the first calm poll that meets a duty must do it.

use charge_sim::{Plug, Said, said_about};
use charge_types::Timestamp;
use chrono::TimeDelta;

use super::Guarantee::DoesItsJob;
use super::holds::Hold;
use super::scene::{percent, retained, slot_name};
use super::{Checker, Scene};
use crate::Topic;

/// The product measures consumption and rounds, so it may differ from the truth by this much.
const TOLERANCE: f64 = 0.1;
/// Maps is given the car's position only to about a kilometre, which is worth this many points.
const ROUNDED_POSITION: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Duty {
    /// Plugged in and short: its limit must reach this.
    Raise(u32),
    /// Unplugged and short: its owner must be told.
    Warn,
    /// The same, where it cannot charge: its owner must be told what that means for the trip.
    WarnAway,
    /// Its trip is over: its limit must come down.
    Restore,
}

impl Checker {
    pub(super) fn note_duties(&mut self, scene: Scene<'_>) {
        let duties = (0..self.cars.len()).filter_map(|car| Some((car, self.duty(car, scene)?)));
        self.run.duties = duties.collect();
        for (car, truth) in scene.world.cars.iter().enumerate() {
            let required = scene.usage(car, scene.tomorrow()) + scene.setting("reserve_percent");
            self.run.most_needed.insert(car, (required + TOLERANCE).ceil() as u32 + truth.hidden);
        }
        self.run.moving =
            (0..self.cars.len()).filter(|car| scene.world.cars[*car].moving).collect();
        self.run.slot_was_spent = !scene.disk.volatile.json(&slot_name(scene.today())).is_null();
    }

    /// Whether the next poll should send a command, which is when a fault does most harm.
    pub(crate) fn expects_command(&self, scene: Scene<'_>) -> bool {
        let free = (0..self.cars.len()).filter(|car| self.cars[*car].hold.is_none());
        free.filter_map(|car| self.duty(car, scene))
            .any(|duty| !matches!(duty, Duty::Warn | Duty::WarnAway))
    }

    fn duty(&self, car: usize, scene: Scene<'_>) -> Option<Duty> {
        if !scene.is_named(car) {
            return None;
        }
        let (truth, reserve) = (&scene.world.cars[car], scene.setting("reserve_percent"));
        let today = scene.usage(car, scene.today());
        let tomorrow = if scene.is_evening() { scene.usage(car, scene.tomorrow()) } else { 0.0 };
        let (required, hidden) = ((tomorrow + reserve - TOLERANCE).ceil(), f64::from(truth.hidden));
        if tomorrow > 0.0
            && truth.level.round() - hidden - today + 1.0 + ROUNDED_POSITION <= required
        {
            let target = ((required + hidden) as u32).min(100);
            if truth.plug == Plug::Out {
                let can_charge = truth.at.is_home() || today > 0.0;
                return Some(if can_charge { Duty::Warn } else { Duty::WarnAway });
            } else if target > truth.limit {
                return Some(Duty::Raise(target));
            }
        }
        let record = scene.disk.volatile.record(&truth.vin, self.cars[car].raised_in.as_ref()?);
        let legs = retained(record);
        let ends: Vec<_> = legs.keys().flat_map(|key| scene.blocks(key)).map(|it| it.end).collect();
        let is_over = ends.iter().all(|end| *end <= scene.now);
        // The limit stays up for a next trip that needs more than the baseline too.
        let next = today.max(tomorrow) + reserve + hidden + TOLERANCE + ROUNDED_POSITION;
        let is_needed = today + tomorrow > 0.0 && next > percent(&record["baseline_limit"]).into();
        (is_over && !is_needed && (ends.is_empty() || scene.is_parked_at_home(car)))
            .then_some(Duty::Restore)
    }

    pub(super) fn check_duties(&mut self, scene: Scene<'_>) {
        for car in (0..self.cars.len()).filter(|car| scene.is_named(*car)) {
            let hold = self.hold(car, scene);
            let cause = hold.as_ref().err();
            self.require(cause.is_none(), DoesItsJob, format_args!("car {car}: {cause:?}"));
            self.cars[car].hold = hold.unwrap_or_default();
            if let Some(hold) = self.cars[car].hold {
                let occasion = format_args!("{car} {} {hold:?}", scene.host.epoch());
                self.count_once(Topic::Holds, hold.name(), occasion);
            }
        }
        for (car, duty) in std::mem::take(&mut self.run.duties) {
            let (hold, limit) = (self.cars[car].hold, scene.world.cars[car].limit);
            // A lost block keeps the limit from coming down, never from going up.
            let hold = hold.filter(|hold| *hold != Hold::LegUnknown || duty == Duty::Restore);
            if scene.world.cars[car].moving && !self.run.moving.contains(&car) {
                // It set out while the poll ran, so it was no longer parked or plugged in.
                continue;
            }
            let is_done = match duty {
                Duty::Raise(target) => limit >= target,
                Duty::Restore => self.cars[car].raised_in.is_none(),
                Duty::Warn | Duty::WarnAway => true,
            };
            let detail = format_args!("car {car} is at {limit}% and not held, with {duty:?} due");
            self.require(is_done || hold.is_some(), DoesItsJob, detail);
            if let Duty::Raise(_) = duty {
                let result = hold.filter(|_| !is_done).map_or("raised", Hold::name);
                self.count_once(Topic::Shortfalls, result, format_args!("{car} {}", scene.today()));
            }
            let has_line = duty != Duty::Restore
                || (!is_done && is_reminder_due(car, self.run.began_at, scene));
            if has_line && scene.is_bedtime(self.run.began_at) {
                self.check_told(car, duty, scene);
            }
        }
    }

    fn check_told(&mut self, car: usize, duty: Duty, scene: Scene<'_>) {
        let (name, day) = (&scene.world.cars[car].name, scene.today());
        let said = self.notices.get(&day).map(|text| said_about(name, text)).unwrap_or_default();
        let fitting: &[Said] = match duty {
            Duty::Warn => &[Said::PlugIn, Said::Unplanned],
            Duty::WarnAway => &[Said::Stops, Said::TooLittle, Said::Unplanned],
            Duty::Raise(_) => &[Said::Raised, Said::SetLimit, Said::CheckLimit, Said::Unplanned],
            Duty::Restore => &[Said::StillRaised, Said::AutomationOff],
        };
        let is_told = fitting.iter().any(|line| said.contains(line));
        // There is one slot a day: news that comes after it is spent cannot be told.
        let detail = format_args!("the owner was not told of car {car}, with {duty:?} due");
        self.require(is_told || self.run.slot_was_spent, DoesItsJob, detail);
        let result = if is_told { "told" } else { "the day's slot was already spent" };
        self.count_once(Topic::Lines, result, format_args!("{car} {day}"));
    }

    /// Closes the books once all drives are over and the faults have stopped.
    pub(crate) fn finish(&mut self) {
        for car in 0..self.cars.len() {
            let ledger = &self.cars[car];
            let is_settled = ledger.raised_in.is_none() || ledger.hold.is_some();
            self.require(is_settled, DoesItsJob, format_args!("car {car} was left raised"));
            self.end_raise(car, "left raised");
        }
    }
}

/// A limit that stays up is recalled on the day after its trip, if the car is home, and weekly. An
/// overridden one is the owner's own, and is recalled only on the day after.
fn is_reminder_due(car: usize, began_at: Timestamp, scene: Scene<'_>) -> bool {
    let record = scene.record(car);
    let last_end = record["last_end"].as_i64().and_then(Timestamp::from_timestamp_millis);
    let days = last_end.map_or(0, |end| (scene.today() - scene.day(end)).num_days());
    let is_back = scene.is_parked_at_home(car)
        && scene.world.cars[car].asleep_since(scene.now - TimeDelta::days(14)).is_none();
    // A restore is silent, and one that was accepted within the hour may still show.
    let an_hour_ago = (began_at - TimeDelta::hours(1)).timestamp_millis();
    let is_under_way = record["hold_reason"] == "unconfirmed"
        && record["pending"]["attempted_at"].as_i64() >= Some(an_hour_ago);
    match record["phase"].as_str() {
        Some("active" | "held") => {
            !is_under_way && ((days == 1 && is_back) || (days > 0 && days % 7 == 0))
        }
        Some("owner_override") => days == 1 && record["pending"].is_null(),
        _ => false,
    }
}
