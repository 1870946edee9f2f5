//! How a poll left one car.

mod item;

use charge_types::{CarState, Charging, Code, EpochMs, Hex32, Limit};
use chrono::TimeDelta;
use gate_records::{Action, ChargeRecord, Hold, Phase};

use crate::decision::{Command, Decision, Verdict};
use crate::forecast::Forecast;
use crate::itinerary::RoutedCar;

pub use item::{Item, Kind};

/// How long an accepted command that does not show is taken to have worked.
const TRUSTED_FOR: TimeDelta = TimeDelta::hours(12);

/// What came of carrying out a decision.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Its record was written, and no command was begun.
    Recorded,
    /// A due write or command did not happen, so the next poll may try again.
    Postponed(Code),
    /// The preflight found the limit changed by hand, so no command was sent.
    Preempted {
        /// The record, now overridden.
        record: ChargeRecord,
        /// The state that showed it.
        state: CarState,
    },
    /// The command was begun, and may have been sent.
    Commanded {
        /// The record, which says how far it got.
        record: ChargeRecord,
        /// The last usable state that was read after it.
        readback: Option<CarState>,
    },
}

impl Outcome {
    /// The outcome if the decision's command, should it have one, is confirmed.
    pub fn if_confirmed(car: &RoutedCar, decision: &Decision) -> Self {
        let confirmed = || {
            let Verdict::Send(command) = &decision.verdict else { return None };
            // The id and the times do not outlast the confirmation, so any will do.
            let (id, at) = (Hex32::from([0; 16]), EpochMs::default());
            let accepted = command.intent(decision.record.as_ref()?, id, at)?.accepted(at)?;
            let to = accepted.pending()?.to;
            let state = car.facts.observation.as_ref().ok()?.state;
            // A car that had finished at its old limit will start again, at a power not yet known.
            let resumes = state.charging == Charging::Complete && state.level < to.get().into();
            let charging = if resumes { Charging::Flowing(None) } else { state.charging };
            let readback = Some(CarState { limit: to.get().into(), charging, ..state });
            Some(Self::Commanded { record: accepted.read_back(to, at)?, readback })
        };
        confirmed().unwrap_or(Self::Recorded)
    }
}

/// One car after its decision was carried out.
#[derive(Clone, Debug)]
pub struct PolledCar<'a> {
    /// The car as it was surveyed.
    pub car: &'a RoutedCar,
    /// What was decided.
    pub decision: Decision,
    /// What came of that.
    pub outcome: Outcome,
}

impl PolledCar<'_> {
    /// Its record now.
    pub fn record(&self) -> Option<&ChargeRecord> {
        match &self.outcome {
            Outcome::Preempted { record, .. } | Outcome::Commanded { record, .. } => Some(record),
            Outcome::Recorded | Outcome::Postponed(_) => self.decision.record.as_ref(),
        }
    }

    /// The latest state that was read.
    pub fn state(&self) -> Option<CarState> {
        match self.outcome {
            Outcome::Preempted { state, .. } | Outcome::Commanded { readback: Some(state), .. } => {
                Some(state)
            }
            _ => self.car.facts.observation.as_ref().ok().map(|observation| observation.state),
        }
    }

    /// The limit in that state.
    pub fn shown_limit(&self) -> Option<Limit> {
        Limit::new(self.state()?.limit)
    }

    /// The limit that it is likely to have. A command that Tessie accepted has probably worked, even
    /// while the cache shows the old limit. But a new trip must not rest on one that has not shown
    /// since an earlier evening.
    pub(crate) fn likely_limit(&self) -> Option<Limit> {
        let accepted = self.record().and_then(|record| record.held(Hold::Unconfirmed));
        let (Some(attempt), shown) = (accepted, self.shown_limit()) else {
            return self.shown_limit();
        };
        let read_at = self.car.facts.observation.as_ref().map(|observation| observation.read_at);
        let is_in_doubt = read_at.is_ok_and(|at| attempt.attempted_at < (at - TRUSTED_FOR).into());
        Some(shown.filter(|_| is_in_doubt).map_or(attempt.to, |shown| shown.min(attempt.to)))
    }

    /// Why it is held, if it is.
    pub(crate) fn hold(&self) -> Option<Code> {
        match (&self.outcome, &self.decision.verdict) {
            (Outcome::Postponed(code), _) | (Outcome::Recorded, Verdict::Held(code)) => Some(*code),
            _ => match self.record()?.phase() {
                Phase::Held(hold, _) => Some(hold.code()),
                Phase::OwnerOverride { .. } => Some(Code::OwnerOverride),
                Phase::Idle | Phase::Active(_) => None,
            },
        }
    }

    /// The commands that this poll confirmed: an earlier poll's that shows only now, and its own.
    pub fn confirmed(&self) -> impl Iterator<Item = Action> {
        let is_settled = |record: &ChargeRecord| record.settled_limit().is_some();
        let accepted = self.car.facts.record.as_ref().and_then(|it| it.held(Hold::Unconfirmed));
        let earlier = accepted.filter(|_| self.decision.record.as_ref().is_some_and(is_settled));
        let own = self.sent().filter(|_| self.record().is_some_and(is_settled));
        earlier.map(|attempt| attempt.action).into_iter().chain(own)
    }

    /// The command that this poll sent, or may have.
    pub(crate) fn sent(&self) -> Option<Action> {
        match (&self.outcome, &self.decision.verdict) {
            (Outcome::Commanded { .. }, Verdict::Send(Command::Raise(..))) => Some(Action::Raise),
            (Outcome::Commanded { .. }, Verdict::Send(Command::Restore)) => Some(Action::Restore),
            _ => None,
        }
    }

    pub(crate) fn is_postponed(&self) -> bool {
        matches!(self.outcome, Outcome::Postponed(_))
    }

    /// Whether it is this poll that recorded the car's override.
    pub fn is_new_override(&self) -> bool {
        self.has_just_become(|record| matches!(record.phase(), Phase::OwnerOverride { .. }))
    }

    /// Whether it is this poll that turned the car's automation off.
    pub(crate) fn has_just_turned_off(&self) -> bool {
        self.has_just_become(ChargeRecord::is_automation_off)
    }

    fn has_just_become(&self, is_so: fn(&ChargeRecord) -> bool) -> bool {
        let was_so = self.car.facts.record.as_ref().is_some_and(is_so);
        self.record().is_some_and(is_so) && !was_so && !self.is_postponed()
    }

    /// The forecast for its own legs, with the limit and the charging that the poll leaves it with.
    pub fn forecast(&self) -> Option<Forecast> {
        self.updated(self.decision.forecast.as_ref())
    }

    /// The same with the legs that only start where it stands, if tomorrow has any.
    pub fn likely_forecast(&self) -> Option<Forecast> {
        self.updated(self.decision.likely_forecast.as_ref())
    }

    fn updated(&self, forecast: Option<&Result<Forecast, Code>>) -> Option<Forecast> {
        Some(forecast?.as_ref().ok()?.after_command(self.likely_limit()?, self.state()?.charging))
    }
}
