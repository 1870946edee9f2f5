//! How a poll left one car.

use charge_types::{CarState, Charging, Code, EpochMs, Hex32, Limit};
use gate_records::{Action, ChargeRecord, Hold, Phase};
use serde::{Deserialize, Serialize};

use crate::{CarFacts, Decision, Need, Verdict};

/// An item's `kind` in a poll's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// Why that could not be worked out, if it has a leg tomorrow.
    pub(crate) unplanned: Option<Code>,
    /// The latest state that was read after a command.
    pub(crate) later_state: Option<CarState>,
    /// Whether a command was due and was stopped short of sending, so the next poll may send it.
    pub(crate) is_postponed: bool,
}

impl Outcome {
    /// The car once its decision is recorded, before any command.
    pub fn of(car: &CarFacts, decision: &Decision) -> Self {
        let (limit, failed_read) = match &car.observation {
            Ok(observation) => (Limit::new(observation.state.limit), observation.sleep.err()),
            Err(code) => (None, Some(*code)),
        };
        let mut outcome = Self {
            kind: Kind::Unchanged,
            code: failed_read,
            limit,
            changed: 0,
            record: decision.record.clone(),
            need: decision.need,
            unplanned: decision.unplanned,
            later_state: None,
            is_postponed: false,
        };
        match decision.verdict {
            Verdict::Send(_) | Verdict::NoDrive | Verdict::Covered => {}
            Verdict::Unplugged => outcome.kind = Kind::Unplugged,
            Verdict::Waiting(_) => outcome.kind = Kind::Waiting,
            Verdict::Overridden => outcome.hold(Code::OwnerOverride),
            Verdict::Held(code) => outcome.hold(code),
        }
        // An earlier poll's command may have shown only now.
        let accepted = car.record.as_ref().and_then(|record| record.held(Hold::Unconfirmed));
        let is_settled = decision.record.as_ref().and_then(ChargeRecord::settled_limit).is_some();
        if let Some(attempt) = accepted
            && is_settled
        {
            outcome.confirm(attempt.action);
        }
        outcome
    }

    /// The car as it will be if its command, should it have one, is confirmed.
    pub fn expected(car: &CarFacts, decision: &Decision) -> Self {
        let mut outcome = Self::of(car, decision);
        let confirmed = || {
            let Verdict::Send(command) = &decision.verdict else { return None };
            // The id and the times do not outlast the confirmation, so any will do.
            let (id, at) = (Hex32::from([0; 16]), EpochMs::default());
            let accepted = command.intent(decision.record.as_ref()?, id, at)?.accepted(at)?;
            accepted.read_back(accepted.pending()?.to, at)
        };
        if let Some(record) = confirmed() {
            // A car that had finished at its old limit will start again, at a power not yet known.
            let state = car.observation.as_ref().ok().map(|observation| observation.state);
            let resumed = state
                .filter(|state| state.charging == Charging::Complete)
                .map(|state| CarState { charging: Charging::Flowing(None), ..state });
            outcome.commanded(&record, resumed);
            outcome.limit = record.settled_limit();
        }
        outcome
    }

    /// Takes in the record that a command left, and the last usable state that was read with it.
    pub fn commanded(&mut self, record: &ChargeRecord, state: Option<CarState>) {
        (self.kind, self.code) = (Kind::Unchanged, None);
        match record.phase() {
            Phase::Active(_) => self.confirm(Action::Raise),
            Phase::Idle => self.confirm(Action::Restore),
            Phase::Held(hold, _) => self.hold(hold.code()),
            Phase::OwnerOverride { .. } => self.hold(Code::OwnerOverride),
        }
        self.record = Some(record.clone());
        self.limit = state.and_then(|state| Limit::new(state.limit)).or(self.limit);
        self.later_state = state;
    }

    /// Whether it is this poll that recorded the car's override.
    pub fn is_new_override(&self, car: &CarFacts) -> bool {
        let was_overridden =
            |record: &ChargeRecord| matches!(record.phase(), Phase::OwnerOverride { .. });
        self.kind == Kind::OwnerOverride && !car.record.as_ref().is_some_and(was_overridden)
    }

    /// Whether it is this poll that turned the car's automation off.
    pub(crate) fn has_just_turned_off(&self, car: &CarFacts) -> bool {
        let is_automation_off = |record: &Option<ChargeRecord>| {
            record.as_ref().is_some_and(ChargeRecord::is_automation_off)
        };
        is_automation_off(&self.record) && !is_automation_off(&car.record) && !self.is_postponed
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
        if matches!(self.kind, Kind::Unchanged | Kind::Waiting | Kind::Unplugged) {
            self.kind = if action == Action::Raise { Kind::Raised } else { Kind::Restored };
        }
    }
}
