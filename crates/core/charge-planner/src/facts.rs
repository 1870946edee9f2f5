//! Everything that a decision rests on.

use charge_types::{CarState, Code, Limit, Location, Sleep, Timestamp};
use chrono::TimeDelta;
use energy_estimate::Measurements;
use enrollment::{Enrollment, Vehicle};
use gate_records::{Action, ChargeRecord, Hold, Phase};

use crate::{Due, HomeTime, Itinerary, Retained};

const AWAKE_AGE: TimeDelta = TimeDelta::minutes(15);
/// Tessie serves a sleeping car's last snapshot, whose timestamps stand still.
const ASLEEP_AGE: TimeDelta = TimeDelta::hours(72);
const CLOCK_SKEW: TimeDelta = TimeDelta::minutes(2);
const SAME_PLACE_M: f64 = 100.0;

/// What is the same for every car.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The home clock.
    pub time: HomeTime,
    /// The owner's settings.
    pub enrollment: &'a Enrollment,
    /// Why the plan is held, which blocks commands and nothing else.
    pub plan_hold: Option<Code>,
}

/// One look at a car.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// The cached state.
    pub state: CarState,
    /// Whether the car sleeps.
    pub sleep: Result<Sleep, Code>,
    /// When the state was read, against which its age is judged.
    pub read_at: Timestamp,
    /// The saved place, if it was asked for.
    pub location: Option<Result<Location, Code>>,
}

impl Observation {
    fn is_recent(&self, at: Timestamp) -> bool {
        let oldest = if self.sleep == Ok(Sleep::Asleep) { ASLEEP_AGE } else { AWAKE_AGE };
        (-CLOCK_SKEW..=oldest).contains(&(self.read_at - at))
    }

    /// The limit, when it can be acted on.
    pub fn limit(&self) -> Result<Limit, Code> {
        self.sleep.and_then(|_| self.shown_limit())
    }

    /// The limit in a later state of the same car, whose age is judged by this observation's status.
    pub fn later_limit(&self, state: CarState, read_at: Timestamp) -> Result<Limit, Code> {
        Self { state, read_at, sleep: self.sleep, location: None }.limit()
    }

    /// The limit, when the state is recent and the limit a valid one. That is enough to record
    /// an override, even if the status could not be read.
    pub(crate) fn shown_limit(&self) -> Result<Limit, Code> {
        if !self.is_recent(self.state.at) {
            return Err(Code::StateStale);
        }
        Limit::new(self.state.limit).ok_or(Code::LimitOutOfRange)
    }

    /// Whether the car is proven parked at home. The label has no date, so it counts only beside
    /// coordinates that match the state's own recent ones.
    pub(crate) fn is_home(&self, enrollment: &Enrollment) -> bool {
        let seen = self.state.whereabouts;
        let (
            Some(Ok(Location { position: Some(labelled), label: Some(label) })),
            Some(position),
            Some(at),
        ) = (&self.location, seen.position, seen.at)
        else {
            return false;
        };
        !seen.moving
            && self.is_recent(at)
            && enrollment.home_saved_locations.contains(label)
            && labelled.metres_to(position) <= SAME_PLACE_M
    }

    /// Whether Tessie itself says that the car is at no home label.
    pub(crate) fn is_labelled_elsewhere(&self, enrollment: &Enrollment) -> bool {
        let Some(Ok(location)) = &self.location else { return false };
        location.label.as_ref().is_none_or(|label| !enrollment.home_saved_locations.contains(label))
    }

    pub(crate) fn location_failure(&self) -> Option<Code> {
        self.location.as_ref()?.as_ref().err().copied()
    }
}

/// What is known of one car.
#[derive(Clone, Debug)]
pub struct CarFacts {
    /// The car.
    pub vehicle: Vehicle,
    /// Its record in this epoch.
    pub record: Option<ChargeRecord>,
    /// The baselines of its records in earlier epochs that may have left it raised.
    pub earlier_baselines: Vec<Limit>,
    /// The look at it, or why there is none.
    pub observation: Result<Observation, Code>,
    /// The fate of its record's legs.
    pub retained: Retained,
    /// Its legs: today's, and in the evening tomorrow's.
    pub itinerary: Itinerary,
    /// Its capacity and consumption, or why they are not at hand.
    pub measurements: Result<Measurements, Code>,
}

impl CarFacts {
    /// Whether a car with this record is watched outside the evening.
    pub fn is_under_way(record: &ChargeRecord) -> bool {
        matches!(record.phase(), Phase::Active(_) | Phase::Held(Hold::Unconfirmed, _))
    }

    /// Whether a record's legs are more than history.
    pub fn has_legs_to_reread(record: &ChargeRecord) -> bool {
        matches!(record.phase(), Phase::Active(_) | Phase::Held(..))
    }

    /// Whether a decision will need its measurements and the lengths of its legs.
    pub fn needs_energy(&self) -> bool {
        // This poll may confirm an accepted raise and then find its restore due.
        let may_be_active = self.record.as_ref().is_some_and(|record| {
            matches!(record.phase(), Phase::Active(_))
                || record
                    .held(Hold::Unconfirmed)
                    .is_some_and(|attempt| attempt.action == Action::Raise)
        });
        self.itinerary.drives(Due::Tomorrow)
            || (self.itinerary.drives(Due::Today) && may_be_active && self.retained.is_over())
    }

    /// Whether a decision or a line may turn on the car being at home.
    pub fn needs_location(&self) -> bool {
        self.itinerary.drives(Due::Tomorrow)
            || (self.record.as_ref().is_some_and(Self::has_legs_to_reread)
                && self.retained.ahead.is_empty())
    }

    /// The observation and its limit, when they can be acted on.
    pub fn observed(&self) -> Result<(&Observation, Limit), Code> {
        let observation = self.observation.as_ref().map_err(|code| *code)?;
        Ok((observation, observation.limit()?))
    }
}
