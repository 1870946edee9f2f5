//! The holds that may outlast a fault. Each needs a cause that really happened.

use charge_sim::Presence;
use chrono::TimeDelta;
use serde_json::Value;

use super::scene::{journal_name, retained, text};
use super::{Checker, Scene};
use crate::Topic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hold {
    /// An observed or manual change of the limit is sticky.
    Override,
    /// Uncertainty after the POST boundary keeps the intent held.
    Unanswered,
    /// So does a refusal.
    Refused,
    /// The machine failed before the acceptance was on disk.
    ReceiptLost,
    /// The machine failed before the POST, and only a running broker can witness that.
    WitnessLost,
    /// An acceptance stays unconfirmed until a later state shows the limit.
    Unconfirmed,
    /// An original block that cannot be read proves no cancellation.
    LegUnknown,
    /// An observation has a bounded age, and the car may not be woken.
    LongAsleep,
    /// The limit may be an earlier epoch's raise, which must not become the baseline.
    EarlierEpoch,
    /// The enrolled daily limit is expected, and never stands in for an observation.
    NotTheDailyLimit,
}

impl Hold {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Override => "held: owner override",
            Self::Unanswered => "held: command sent, no clear answer",
            Self::Refused => "held: command refused",
            Self::ReceiptLost => "held: command accepted, receipt lost",
            Self::WitnessLost => "held: command never sent, witness lost",
            Self::Unconfirmed => "held: command accepted, never shown",
            Self::LegUnknown => "held: retained block unreadable",
            Self::LongAsleep => "held: asleep for over 14 days",
            Self::EarlierEpoch => "held: raised in an earlier epoch",
            Self::NotTheDailyLimit => "held: not at the enrolled daily limit",
        }
    }
}

impl Checker {
    /// The hold that a car is rightly in after a calm poll. An error is one without a cause.
    pub(super) fn hold(&mut self, car: usize, scene: Scene<'_>) -> Result<Option<Hold>, String> {
        let (record, truth) = (scene.record(car), &scene.world.cars[car]);
        // The oldest that the state can have been when the poll read it.
        let state_at = truth.asleep_since(self.run.began_at).unwrap_or(self.run.began_at);
        let long_asleep = (scene.now - state_at > TimeDelta::days(14)).then_some(Hold::LongAsleep);
        let is_lost = |id: &String| scene.presence(id) == Presence::Missing;
        Ok(match text(&record["phase"]) {
            "owner_override" if self.cars[car].account(scene.host.epoch()).has_foreign_change => {
                Some(Hold::Override)
            }
            "owner_override" => return Err("an override that nobody made".to_owned()),
            "held" => {
                Some(self.pending_hold(record, truth.limit, state_at.timestamp_millis(), scene)?)
            }
            "active" if retained(record).values().any(is_lost) => {
                long_asleep.or(Some(Hold::LegUnknown))
            }
            "active" | "idle" => long_asleep,
            _ => {
                let daily = &scene.host.enrollment["daily_limit_percent"];
                let may_be_raised = scene.disk.volatile.records(&truth.vin).any(|earlier| {
                    earlier["managed_limit"] == truth.limit
                        || earlier["before"]["managed_limit"] == truth.limit
                });
                match (*daily == truth.limit, may_be_raised, daily.is_null()) {
                    (false, true, _) => Some(Hold::EarlierEpoch),
                    (false, false, false) => Some(Hold::NotTheDailyLimit),
                    _ => long_asleep,
                }
            }
        })
    }

    /// `limit` and `state_at` are what the car's state shows.
    fn pending_hold(
        &self,
        record: &Value,
        limit: u32,
        state_at: i64,
        scene: Scene<'_>,
    ) -> Result<Hold, String> {
        let pending = &record["pending"];
        let id = text(&pending["request_id"]);
        let attempt = self.attempts.get(id).copied().unwrap_or_default();
        let has_receipt = scene.disk.volatile.json(&journal_name(id))["outcome"] == "complete";
        let age = scene.now.timestamp_millis() - state_at;
        let is_shown = pending["from_limit"] != limit
            && pending["accepted_at"].as_f64().is_some_and(|at| state_at as f64 >= at)
            && age <= TimeDelta::days(14).num_milliseconds();
        match (text(&record["hold_reason"]), attempt.result) {
            ("uncertain", None) if attempt.was_sent => Ok(Hold::Unanswered),
            ("uncertain", None) if attempt.was_crippled => Ok(Hold::WitnessLost),
            ("uncertain" | "refused", Some(false)) => Ok(Hold::Refused),
            ("uncertain", Some(true))
                if (attempt.was_crippled || attempt.met_full_disk) && !has_receipt =>
            {
                Ok(Hold::ReceiptLost)
            }
            ("unconfirmed", Some(true)) if !is_shown => Ok(Hold::Unconfirmed),
            (reason, _) => Err(format!("held as {reason} after {attempt:?}")),
        }
    }

    /// Whether a car is in a hold that only the operator can end.
    pub(crate) fn has_lasting_hold(&self) -> bool {
        self.cars.iter().any(|car| car.hold.is_some_and(|hold| hold != Hold::LongAsleep))
    }

    /// Counts how a raised limit ended: by `otherwise`, unless a hold had stranded it.
    pub(super) fn end_raise(&mut self, car: usize, otherwise: &'static str) {
        let ledger = &mut self.cars[car];
        if ledger.raised_in.take().is_some() {
            self.tally.count(Topic::RaisedLimits, ledger.hold.map_or(otherwise, Hold::name));
        }
    }
}
