//! What is known of each car, and what is the same for all of them.

use charge_types::{Code, EpochMs, Limit, ListedLimit};
use energy_estimate::Measurements;
use enrollment::{Enrollment, Vehicle};
use gate_records::{ChargeRecord, Phase};

use super::home_time::HomeTime;
use super::observation::Observation;
use super::retained::Retained;

/// What is the same for every car.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The home clock.
    pub time: HomeTime,
    /// The owner's settings.
    pub enrollment: &'a Enrollment,
    /// Why the whole plan is held. No leg is planned then, and no command is sent.
    pub plan_hold: Option<Code>,
    /// Whether the calendar was read and has no block after today, which a held plan cannot change.
    pub is_tomorrow_free: bool,
    /// How many cars the policy admits.
    pub admitted_cars: usize,
    /// How reading the calendar beyond tomorrow went, if anything needed that.
    pub later_days: Option<Result<(), Code>>,
    /// Whether Calendar's clock puts this poll on another day than the host's, or outside the evening.
    pub is_evening_in_doubt: bool,
}

impl<'a> Context<'a> {
    /// Before anything has been read.
    pub fn new(time: HomeTime, enrollment: &'a Enrollment) -> Self {
        Self {
            time,
            enrollment,
            plan_hold: None,
            is_tomorrow_free: false,
            admitted_cars: 0,
            later_days: None,
            is_evening_in_doubt: false,
        }
    }

    /// Whether this poll plans tomorrow.
    pub fn is_planning(&self) -> bool {
        self.time.evening && self.plan_hold.is_none()
    }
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
    /// Its capacity and consumption, if they were asked for.
    pub measurements: Option<Result<Measurements, Code>>,
    /// The limit that Tessie's inventory shows for it.
    pub listed_limit: Option<ListedLimit>,
    /// Whether it is looked at only for a leg that starts where it stands. Such a car gets no record.
    pub is_bystander: bool,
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

    /// Whether tonight is a night to remind the owner of a limit that is still up: the day after the
    /// trip that it was raised for and, in the present epoch, each week after that trip.
    pub fn is_reminder_night(&self, time: &HomeTime) -> bool {
        match &self.record {
            Some(record) => {
                let days = time.days_since(record.legs().last_end());
                Self::has_legs_to_reread(record) && (days == 1 || (days > 0 && days % 7 == 0))
            }
            None => self.earlier_raises.iter().any(|raise| time.days_since(raise.last_end) == 1),
        }
    }

    /// The daily limit that a car with no record should show: the enrolled one, or else the one that
    /// an earlier epoch raised it from.
    pub(crate) fn expected_baseline(&self, enrollment: &Enrollment, shown: Limit) -> Option<Limit> {
        let raise = self.earlier_raises.iter().find(|raise| raise.limit == shown);
        enrollment.daily_limit_percent.or(raise.map(|raise| raise.baseline))
    }

    /// The observation, if it is recent and sound enough to act on.
    pub fn fresh_observation(&self) -> Result<&Observation, Code> {
        let observation = self.observation.as_ref().map_err(|code| *code)?;
        observation.limit()?;
        Ok(observation)
    }
}
