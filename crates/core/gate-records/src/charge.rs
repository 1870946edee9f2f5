//! A car's charge record and the changes that it may go through.

use charge_types::{Code, Day, EpochMs, Hex32, HomeZone, Limit, Vin};

use crate::Legs;

/// What is known of one car in one enrollment epoch. Its identity and baseline never change.
#[derive(Clone, Debug, PartialEq)]
pub struct ChargeRecord {
    pub(crate) owner_chat: String,
    pub(crate) vin: Vin,
    pub(crate) epoch: Hex32,
    pub(crate) home: HomeZone,
    pub(crate) baseline: Limit,
    pub(crate) day: Day,
    pub(crate) legs: Legs,
    pub(crate) phase: Phase,
}

/// Where a car is in its lifecycle. Each variant holds only the fields that are legal in it.
#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    /// At its baseline.
    Idle,
    /// Raised to this limit, confirmed.
    Active(Limit),
    /// A command was intended and its effect is not confirmed.
    Held(Hold, Attempt),
    /// The owner changed the limit. Nothing leaves this phase.
    OwnerOverride {
        /// The limit that was being managed.
        managed: Option<Limit>,
        /// The attempt that was pending; it is never replayed.
        pending: Option<Attempt>,
    },
}

/// What is known of a pending attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// It may or may not have been sent, or have worked.
    Uncertain,
    /// Tessie accepted it.
    Unconfirmed,
    /// Tessie said that it failed, which does not prove that it had no effect.
    Refused,
    /// The broker witnessed that it was never sent.
    NotDispatched,
}

impl Hold {
    /// The code that reports it.
    pub fn code(self) -> Code {
        match self {
            Self::Uncertain => Code::Uncertain,
            Self::Unconfirmed => Code::Unconfirmed,
            Self::Refused => Code::Refused,
            Self::NotDispatched => Code::FactsChanged,
        }
    }
}

/// The direction of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Up, for a trip.
    Raise,
    /// Back to the baseline.
    Restore,
}

/// One command, with the checkpoint to return to if it is never sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    /// Its identity, used once.
    pub request_id: Hex32,
    /// Its direction.
    pub action: Action,
    /// The limit before it.
    pub from: Limit,
    /// The limit that it sets.
    pub to: Limit,
    /// When it was intended.
    pub attempted_at: EpochMs,
    /// When it was dispatched, if Tessie accepted it.
    pub accepted_at: Option<EpochMs>,
    pub(crate) before: Checkpoint,
}

/// The record before an attempt: active when it has a managed limit, else idle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checkpoint {
    pub(crate) day: Day,
    pub(crate) managed: Option<Limit>,
    pub(crate) legs: Legs,
}

impl Attempt {
    /// The higher of its two limits is the managed one, whichever way it goes.
    pub(crate) fn managed(&self) -> Limit {
        self.from.max(self.to)
    }
}

impl ChargeRecord {
    /// The idle record of a car that is seen for the first time.
    pub fn first_sight(
        owner_chat: &str,
        vin: &Vin,
        epoch: &Hex32,
        home: HomeZone,
        day: Day,
        baseline: Limit,
    ) -> Self {
        let (owner_chat, vin, epoch) = (owner_chat.to_owned(), vin.clone(), epoch.clone());
        Self {
            owner_chat,
            vin,
            epoch,
            home,
            baseline,
            day,
            legs: Legs::default(),
            phase: Phase::Idle,
        }
    }

    /// The owner that it is bound to.
    pub fn owner_chat(&self) -> &str {
        &self.owner_chat
    }

    /// The car.
    pub fn vin(&self) -> &Vin {
        &self.vin
    }

    /// The enrollment that it belongs to.
    pub fn epoch(&self) -> &Hex32 {
        &self.epoch
    }

    /// The zone that it is bound to.
    pub fn home(&self) -> HomeZone {
        self.home
    }

    /// The daily limit, as first observed.
    pub fn baseline(&self) -> Limit {
        self.baseline
    }

    /// The evening of the latest raise, or the day of first sight.
    pub fn day(&self) -> Day {
        self.day
    }

    /// The retained drives; only history when the record is idle.
    pub fn legs(&self) -> &Legs {
        &self.legs
    }

    /// The phase.
    pub fn phase(&self) -> &Phase {
        &self.phase
    }

    /// The raised limit that the car has or may have.
    pub fn managed(&self) -> Option<Limit> {
        match &self.phase {
            Phase::Idle => None,
            Phase::Active(managed) => Some(*managed),
            Phase::Held(_, attempt) => Some(attempt.managed()),
            Phase::OwnerOverride { managed, .. } => *managed,
        }
    }

    /// The limits that this record raised the car to, or tried to, and has not restored.
    pub fn raised_limits(&self) -> impl Iterator<Item = Limit> {
        // A second raise that did not work leaves the car at the first one's limit.
        let before_attempt = self.pending().and_then(|attempt| attempt.before.managed);
        self.managed().into_iter().chain(before_attempt)
    }

    /// Whether the automation has stopped for this car until the operator starts a new epoch.
    pub fn is_automation_off(&self) -> bool {
        matches!(
            self.phase,
            Phase::OwnerOverride { .. } | Phase::Held(Hold::Refused | Hold::Uncertain, _)
        )
    }

    /// Whether polls have work left on it: a raised limit to restore, or a command to confirm.
    pub fn is_on_a_trip(&self) -> bool {
        matches!(self.phase, Phase::Active(_) | Phase::Held(Hold::Unconfirmed, _))
    }

    /// The attempt whose effect is not confirmed.
    pub fn pending(&self) -> Option<&Attempt> {
        match &self.phase {
            Phase::Held(_, attempt) => Some(attempt),
            Phase::OwnerOverride { pending, .. } => pending.as_ref(),
            Phase::Idle | Phase::Active(_) => None,
        }
    }

    /// The pending attempt, if the record is held for this reason.
    pub fn held(&self, reason: Hold) -> Option<&Attempt> {
        self.pending().filter(|_| matches!(self.phase, Phase::Held(hold, _) if hold == reason))
    }

    /// The limit that an idle or active car must show. Only such a car may get a command.
    pub fn settled_limit(&self) -> Option<Limit> {
        match self.phase {
            Phase::Idle => Some(self.baseline),
            Phase::Active(managed) => Some(managed),
            Phase::Held(..) | Phase::OwnerOverride { .. } => None,
        }
    }

    /// The intent to raise a settled car for these legs. `None` if that is not a raise.
    pub fn raising(
        &self,
        to: Limit,
        day: Day,
        legs: Legs,
        request_id: Hex32,
        at: EpochMs,
    ) -> Option<Self> {
        let from = self.settled_limit().filter(|from| to > *from && !legs.refs.is_empty())?;
        let legs = self.carrying_on_with(legs);
        Some(Self { day, legs, ..self.attempting(Action::Raise, from, to, request_id, at) })
    }

    /// Other legs for the same raise, whose last end is never earlier than the one that it had.
    fn carrying_on_with(&self, mut legs: Legs) -> Legs {
        if self.phase != Phase::Idle {
            legs.last_end = legs.last_end.max(self.legs.last_end);
        }
        legs
    }

    /// The intent to restore an active car. `None` in any other phase.
    pub fn restoring(&self, request_id: Hex32, at: EpochMs) -> Option<Self> {
        let Phase::Active(managed) = self.phase else { return None };
        Some(self.attempting(Action::Restore, managed, self.baseline, request_id, at))
    }

    fn attempting(
        &self,
        action: Action,
        from: Limit,
        to: Limit,
        request_id: Hex32,
        at: EpochMs,
    ) -> Self {
        let before = Checkpoint { day: self.day, managed: self.managed(), legs: self.legs.clone() };
        let attempt =
            Attempt { request_id, action, from, to, attempted_at: at, accepted_at: None, before };
        self.in_phase(Phase::Held(Hold::Uncertain, attempt))
    }

    /// An uncertain attempt that Tessie accepted. The clock can step back, so the acceptance is
    /// never dated before the attempt.
    pub fn accepted(&self, dispatched_at: EpochMs) -> Option<Self> {
        let mut attempt = self.held(Hold::Uncertain)?.clone();
        attempt.accepted_at = Some(dispatched_at.max(attempt.attempted_at));
        Some(self.in_phase(Phase::Held(Hold::Unconfirmed, attempt)))
    }

    /// An uncertain attempt that Tessie refused.
    pub fn refused(&self) -> Option<Self> {
        Some(self.in_phase(Phase::Held(Hold::Refused, self.held(Hold::Uncertain)?.clone())))
    }

    /// An uncertain attempt that was never sent. Only the broker can know that, and clippy
    /// forbids this call anywhere else.
    pub fn not_dispatched(&self) -> Option<Self> {
        Some(self.in_phase(Phase::Held(Hold::NotDispatched, self.held(Hold::Uncertain)?.clone())))
    }

    /// An attempt that is marked as never sent although it has been answered, so that the mark is wrong.
    pub fn answered_after_all(&self) -> Option<Self> {
        Some(self.in_phase(Phase::Held(Hold::Uncertain, self.held(Hold::NotDispatched)?.clone())))
    }

    /// The exact checkpoint of an attempt that was never sent.
    pub fn rolled_back(&self) -> Option<Self> {
        let Checkpoint { day, managed, legs } = self.held(Hold::NotDispatched)?.before.clone();
        Some(Self { day, legs, ..self.in_phase(managed.map_or(Phase::Idle, Phase::Active)) })
    }

    /// Whether a held record's car shows the owner's own limit: in a state from the attempt on, one
    /// that is neither the old nor the new.
    pub fn is_overridden_by(&self, shown: Limit, at: EpochMs) -> bool {
        let Phase::Held(_, attempt) = &self.phase else { return false };
        at >= attempt.attempted_at && shown != attempt.from && shown != attempt.to
    }

    /// What a held record becomes when the car shows a limit in a state dated `at`: overridden, or
    /// confirmed if that is the limit of an accepted attempt. `None` when the state changes nothing.
    pub fn read_back(&self, shown: Limit, at: EpochMs) -> Option<Self> {
        let Phase::Held(_, attempt) = &self.phase else { return None };
        if self.is_overridden_by(shown, at) {
            return Some(self.overridden());
        }
        if shown != attempt.to || at < attempt.accepted_at? {
            return None;
        }
        match attempt.action {
            // Another writer's record may hold a raise without a leg, which could never be active.
            Action::Raise if self.legs.refs.is_empty() => None,
            Action::Raise => Some(self.in_phase(Phase::Active(attempt.to))),
            Action::Restore => Some(self.in_phase(Phase::Idle)),
        }
    }

    /// An active record that retains other legs. `None` in any other phase, or with no leg.
    pub fn retaining(&self, legs: Legs) -> Option<Self> {
        (matches!(self.phase, Phase::Active(_)) && !legs.refs.is_empty())
            .then(|| Self { legs: self.carrying_on_with(legs), ..self.clone() })
    }

    /// The record after the owner changed the limit.
    #[must_use]
    pub fn overridden(&self) -> Self {
        self.in_phase(Phase::OwnerOverride {
            managed: self.managed(),
            pending: self.pending().cloned(),
        })
    }

    fn in_phase(&self, phase: Phase) -> Self {
        Self { phase, ..self.clone() }
    }
}
