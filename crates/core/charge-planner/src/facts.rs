//! Everything that a decision rests on.

use charge_types::{Code, EpochMs, Limit};
use energy_estimate::Measurements;
use enrollment::{Enrollment, Vehicle};
use gate_records::{Action, ChargeRecord, Hold, Phase};

use crate::{DaysAhead, HomeTime, Itinerary, Observation, Retained};

/// What is the same for every car.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The home clock.
    pub time: HomeTime,
    /// The owner's settings.
    pub enrollment: &'a Enrollment,
    /// Why the whole plan is held. No legs are known then, and no command is sent.
    pub plan_hold: Option<Code>,
    /// Whether the calendar was read and has no block after today, which a held plan cannot change.
    pub is_tomorrow_free: bool,
    /// How many cars the policy admits.
    pub admitted_cars: usize,
}

/// A limit that an earlier enrollment raised a car to, or tried to, and never restored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EarlierRaise {
    /// The raised limit.
    pub limit: Limit,
    /// The daily limit at that time.
    pub baseline: Limit,
    /// When the drives that it was raised for were to end.
    pub last_end: EpochMs,
}

impl EarlierRaise {
    /// Those of one record.
    pub fn of(record: &ChargeRecord) -> impl Iterator<Item = Self> {
        let (baseline, last_end) = (record.baseline(), record.legs().last_end());
        record.raised_limits().map(move |limit| Self { limit, baseline, last_end })
    }
}

/// What is known of one car.
#[derive(Clone, Debug)]
pub struct CarFacts {
    /// The car.
    pub vehicle: Vehicle,
    /// Its record under the present enrollment.
    pub record: Option<ChargeRecord>,
    /// What earlier enrollments may have left it raised to.
    pub earlier_raises: Vec<EarlierRaise>,
    /// Its cached state, or why there is none.
    pub observation: Result<Observation, Code>,
    /// What has become of the legs that its limit was raised for.
    pub retained: Retained,
    /// Its legs: today's, and in the evening tomorrow's.
    pub itinerary: Itinerary,
    /// Its capacity and consumption, or why they are not at hand.
    pub measurements: Result<Measurements, Code>,
}

impl CarFacts {
    /// Whether a poll at this time looks at a car for the sake of its record. In the evening it
    /// also looks at every car that the enrollment names.
    pub fn is_watched(record: &ChargeRecord, time: &HomeTime) -> bool {
        let is_idle = *record.phase() == Phase::Idle;
        record.is_on_a_trip() || (time.evening && !is_idle)
    }

    /// Whether a record's legs are more than history.
    pub fn has_legs_to_reread(record: &ChargeRecord) -> bool {
        matches!(record.phase(), Phase::Active(_) | Phase::Held(..))
    }

    /// Whether a decision will need its measurements and the lengths of its legs.
    pub fn needs_energy(&self) -> bool {
        // This poll may confirm an accepted raise and then find its restore due.
        let may_be_active = self.record.as_ref().is_some_and(|record| match record.phase() {
            Phase::Active(_) => true,
            Phase::Held(Hold::Unconfirmed, attempt) => attempt.action == Action::Raise,
            _ => false,
        });
        let may_be_restored = may_be_active && self.retained.is_over();
        self.itinerary.has_legs(DaysAhead::TOMORROW)
            || (may_be_restored && self.itinerary.has_legs(DaysAhead::TODAY))
    }

    /// Whether a decision or the notice may turn on where the car is.
    pub fn needs_location(&self) -> bool {
        let may_be_back = match &self.record {
            Some(record) => Self::has_legs_to_reread(record) && self.retained.ahead.is_empty(),
            None => !self.earlier_raises.is_empty(),
        };
        may_be_back || self.itinerary.has_legs(DaysAhead::TOMORROW)
    }

    /// The daily limit that a car with no record should show: the enrolled one, or else the one that
    /// an earlier epoch raised it from.
    pub(crate) fn expected_baseline(&self, enrollment: &Enrollment, shown: Limit) -> Option<Limit> {
        let raise = self.earlier_raises.iter().find(|raise| raise.limit == shown);
        enrollment.daily_limit_percent.or(raise.map(|raise| raise.baseline))
    }

    /// Whether it is away from home, and has no leg left today that could take it there.
    pub(crate) fn stays_away(&self, enrollment: &Enrollment) -> bool {
        let is_home = self.observation.as_ref().is_ok_and(|it| it.seems_home(enrollment));
        !is_home && !self.itinerary.has_legs(DaysAhead::TODAY)
    }

    /// The observation, if it is recent and sound enough to act on.
    pub fn fresh_observation(&self) -> Result<&Observation, Code> {
        let observation = self.observation.as_ref().map_err(|code| *code)?;
        observation.limit()?;
        Ok(observation)
    }
}
