//! How a poll left one car.

use charge_types::{Code, EpochMs, Hex32, Limit};
use gate_records::{Action, ChargeRecord, Hold, Phase};
use serde::Serialize;

use crate::{CarFacts, Decision, Need, Verdict};

/// An item's `kind` in a poll's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Nothing needed doing.
    Unchanged,
    /// A raise was confirmed.
    Raised,
    /// A command was accepted and does not show yet.
    Unconfirmed,
    /// Short and unplugged.
    Unplugged,
    /// Raised earlier, not yet due for restoring.
    Waiting,
    /// A restore was confirmed.
    Restored,
    /// The poll ran out of time.
    Deferred,
    /// Something is unsure.
    Held,
    /// The owner has taken over.
    OwnerOverride,
}

/// One car after its decision was carried out.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// What happened.
    pub kind: Kind,
    /// Why, for a hold; for a car that needed nothing, a read that failed.
    pub code: Option<Code>,
    /// The latest limit that it showed.
    pub limit: Option<Limit>,
    /// How many changes of its limit this poll confirmed.
    pub changed: u32,
    /// Its record.
    pub record: Option<ChargeRecord>,
    /// What tomorrow asks of it.
    pub need: Option<Need>,
    /// Whether a command was due and was stopped short of sending, so the next poll may send it.
    pub(crate) is_postponed: bool,
}

impl Outcome {
    /// The car once its decision is recorded, before any command.
    pub fn of(car: &CarFacts, decision: &Decision) -> Self {
        let limit = car
            .observation
            .as_ref()
            .ok()
            .and_then(|observation| Limit::new(observation.state.limit));
        let (record, need) = (decision.record.clone(), decision.need);
        let code = car
            .observation
            .as_ref()
            .map_or_else(|code| Some(*code), |observation| observation.sleep.err());
        let mut outcome = Self {
            kind: Kind::Unchanged,
            code,
            limit,
            changed: 0,
            record,
            need,
            is_postponed: false,
        };
        match decision.verdict {
            Verdict::Send(_) | Verdict::NoDrive | Verdict::Covered => {}
            Verdict::Unplugged => outcome.kind = Kind::Unplugged,
            Verdict::Waiting(_) => outcome.kind = Kind::Waiting,
            Verdict::Overridden => outcome.hold(Code::OwnerOverride),
            Verdict::Held(code) => outcome.hold(code),
        }
        let accepted = car.record.as_ref().and_then(|record| record.held(Hold::Unconfirmed));
        if let Some(attempt) = accepted
            .filter(|_| decision.record.as_ref().and_then(ChargeRecord::settled_limit).is_some())
        {
            outcome.confirm(attempt.action);
        }
        outcome
    }

    /// The car as it will be if its command, should it have one, is confirmed.
    pub fn expected(car: &CarFacts, decision: &Decision) -> Self {
        let mut outcome = Self::of(car, decision);
        let confirmed = || {
            let (Verdict::Send(command), at) = (&decision.verdict, EpochMs::default()) else {
                return None;
            };
            let accepted = command
                .intent(decision.record.as_ref()?, Hex32::from([0; 16]), at)?
                .accepted(at)?;
            accepted.read_back(accepted.pending()?.to, at)
        };
        if let Some(record) = confirmed() {
            outcome.commanded(&record, record.settled_limit());
        }
        outcome
    }

    /// Takes in the record that a command left, and the limit last seen after it.
    pub fn commanded(&mut self, record: &ChargeRecord, shown: Option<Limit>) {
        (self.kind, self.code) = (Kind::Unchanged, None);
        match record.phase() {
            Phase::Active(_) => self.confirm(Action::Raise),
            Phase::Idle => self.confirm(Action::Restore),
            Phase::Held(hold, _) => self.hold(hold.code()),
            Phase::OwnerOverride { .. } => self.hold(Code::OwnerOverride),
        }
        (self.record, self.limit) = (Some(record.clone()), shown.or(self.limit));
    }

    /// Takes in that a due write or command did not happen.
    pub fn postpone(&mut self, code: Code) {
        self.hold(code);
        self.is_postponed = true;
    }

    fn hold(&mut self, code: Code) {
        self.code = Some(code);
        self.kind = match code {
            Code::Deferred => Kind::Deferred,
            Code::Unconfirmed => Kind::Unconfirmed,
            Code::OwnerOverride => Kind::OwnerOverride,
            _ => Kind::Held,
        };
    }

    fn confirm(&mut self, action: Action) {
        self.changed += 1;
        // A hold on the car's next step matters more.
        if self.code.is_none() {
            self.kind = if action == Action::Raise { Kind::Raised } else { Kind::Restored };
        }
    }
}
