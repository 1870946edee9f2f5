//! The flat JSON of a charge record, and the invariants that turn it into a [`Phase`].

use charge_types::{Code, Digest, Hex32, JsonField, Limit, Result, Vin};
use serde_json::{Value, json};
use strict_json::{Fault, Node, Object};

use crate::charge::Checkpoint;
use crate::record::Format;
use crate::{Action, Attempt, ChargeRecord, Hold, Legs, Phase, Record};

const FORMAT: Format =
    Format { version: 2, unsupported: Code::StateVersion, invalid: Code::StateInvalid };
const KIND: &str = "calendar_charge";
const MANUAL: &str = "manual_limit_changed";

impl Record for ChargeRecord {
    const PREFIX: &str = "charge-state-";

    fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        FORMAT.parse(name, bytes, read)
    }

    fn name(&self) -> String {
        format!(
            "{}{}.json",
            Self::PREFIX,
            Digest::of_array(&json!([self.owner_chat, self.vin, self.epoch]))
        )
    }

    fn to_bytes(&self) -> Vec<u8> {
        let pending = self.pending();
        strict_json::to_bytes(&json!({
            "schema_version": FORMAT.version,
            "kind": KIND,
            "owner_chat": self.owner_chat,
            "vin": self.vin,
            "enrollment_id": self.epoch,
            "day": self.day,
            "home_timezone": self.home,
            "phase": self.phase.name(),
            "hold_reason": self.phase.hold_reason(),
            "baseline_limit": self.baseline,
            "managed_limit": self.managed(),
            "leg_keys": self.legs.keys,
            "event_refs": event_refs(&self.legs),
            "last_end": self.legs.last_end,
            "pending": pending.map(|attempt| json!({
                "request_id": attempt.request_id,
                "action": attempt.action.name(),
                "from_limit": attempt.from,
                "to_limit": attempt.to,
                "attempted_at": attempt.attempted_at,
                "accepted_at": attempt.accepted_at,
            })),
            "before": pending.map(|Attempt { before, .. }| json!({
                "day": before.day,
                "phase": before.managed.map_or(Phase::Idle, Phase::Active).name(),
                "managed_limit": before.managed,
                "leg_keys": before.legs.keys,
                "event_refs": event_refs(&before.legs),
                "last_end": before.legs.last_end,
            })),
        }))
    }
}

fn event_refs(legs: &Legs) -> Vec<Value> {
    legs.refs.iter().map(|leg| json!({ "id": leg.id, "leg_key": leg.key })).collect()
}

impl Phase {
    /// The stored `phase`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Active(_) => "active",
            Self::Held(..) => "held",
            Self::OwnerOverride { .. } => "owner_override",
        }
    }

    /// The stored `hold_reason`.
    pub fn hold_reason(&self) -> Option<&'static str> {
        match self {
            Self::Idle | Self::Active(_) => None,
            Self::Held(hold, _) => Some(hold.name()),
            Self::OwnerOverride { .. } => Some(MANUAL),
        }
    }
}

impl Hold {
    fn name(self) -> &'static str {
        match self {
            Self::Uncertain => "uncertain",
            Self::Unconfirmed => "unconfirmed",
            Self::Refused => "refused",
            Self::NotDispatched => "not_dispatched",
        }
    }
}

impl Action {
    /// The stored `action`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Raise => "raise",
            Self::Restore => "restore",
        }
    }
}

fn read(object: &Object<'_>) -> Result<ChargeRecord, Fault> {
    object.get("kind")?.word(&[(KIND, ())])?;
    let baseline = object.get("baseline_limit")?.limit()?;
    let managed = object.get("managed_limit")?.nullable(Node::limit)?;
    let legs = Legs::read(object)?;
    let (phase, reason) = (object.get("phase")?, object.get("hold_reason")?);
    let (pending, before) = (object.get("pending")?, object.get("before")?);
    let attempt = match (pending.nullable(Ok)?, before.nullable(Ok)?) {
        (None, None) => None,
        (Some(_), Some(_)) => {
            let checkpoint = before.object()?.exactly(|it| read_checkpoint(it, baseline))?;
            Some(pending.object()?.exactly(|it| read_attempt(it, checkpoint, baseline, managed))?)
        }
        _ => return Err(before.fault("must be null exactly when pending is")),
    };
    let phase = match (phase.text("must be a phase", Some)?, reason.nullable(Ok)?, attempt) {
        ("held", _, Some(attempt)) => held(reason, attempt)?,
        ("owner_override", _, pending) => {
            reason.word(&[(MANUAL, ())]).map(|()| Phase::OwnerOverride { managed, pending })?
        }
        (_, None, None) => settled(phase, baseline, managed, &legs)?,
        _ => return Err(phase.fault("does not agree with hold_reason and pending")),
    };
    Ok(ChargeRecord {
        owner_chat: object.get("owner_chat")?.bounded(200)?,
        vin: object.get("vin")?.text(Vin::RULE, Vin::parse)?,
        epoch: object.get("enrollment_id")?.text(Hex32::RULE, Hex32::parse)?,
        home: object.get("home_timezone")?.zone()?,
        day: object.get("day")?.day()?,
        baseline,
        legs,
        phase,
    })
}

/// The invariants of idle and active, which a record and a checkpoint share.
fn settled(
    phase: Node<'_>,
    baseline: Limit,
    managed: Option<Limit>,
    legs: &Legs,
) -> Result<Phase, Fault> {
    match (phase.text("must be a phase", Some)?, managed) {
        ("idle", None) => Ok(Phase::Idle),
        ("active", Some(managed)) if managed > baseline && !legs.refs.is_empty() => {
            Ok(Phase::Active(managed))
        }
        _ => Err(phase.fault("is unknown, or does not agree with the limits, legs and pending")),
    }
}

fn held(reason: Node<'_>, attempt: Attempt) -> Result<Phase, Fault> {
    let holds = [Hold::Uncertain, Hold::Unconfirmed, Hold::Refused, Hold::NotDispatched];
    let hold = reason.word(&holds.map(|hold| (hold.name(), hold)))?;
    if attempt.accepted_at.is_some() != (hold == Hold::Unconfirmed) {
        return Err(reason.fault("must be unconfirmed exactly when the attempt was accepted"));
    }
    Ok(Phase::Held(hold, attempt))
}

fn read_checkpoint(object: &Object<'_>, baseline: Limit) -> Result<Checkpoint, Fault> {
    let managed = object.get("managed_limit")?.nullable(Node::limit)?;
    let legs = Legs::read(object)?;
    settled(object.get("phase")?, baseline, managed, &legs)?;
    Ok(Checkpoint { day: object.get("day")?.day()?, managed, legs })
}

fn read_attempt(
    object: &Object<'_>,
    before: Checkpoint,
    baseline: Limit,
    managed: Option<Limit>,
) -> Result<Attempt, Fault> {
    let (action, from) = (object.get("action")?, object.get("from_limit")?);
    let accepted = object.get("accepted_at")?;
    let attempt = Attempt {
        request_id: object.get("request_id")?.text(Hex32::RULE, Hex32::parse)?,
        action: action
            .word(&[Action::Raise, Action::Restore].map(|action| (action.name(), action)))?,
        from: from.limit()?,
        to: object.get("to_limit")?.limit()?,
        attempted_at: object.get("attempted_at")?.epoch_ms()?,
        accepted_at: accepted.nullable(Node::epoch_ms)?,
        before,
    };
    if attempt.accepted_at.is_some_and(|at| at < attempt.attempted_at) {
        return Err(accepted.fault("must not be before attempted_at"));
    }
    if attempt.from != attempt.before.managed.unwrap_or(baseline) {
        return Err(from.fault("must be the checkpoint's limit"));
    }
    let goes_the_right_way = match attempt.action {
        Action::Raise => attempt.to > attempt.from,
        Action::Restore => attempt.to == baseline && attempt.from != baseline,
    };
    if !goes_the_right_way || managed != Some(attempt.managed()) {
        return Err(action.fault("does not agree with the limits"));
    }
    Ok(attempt)
}
