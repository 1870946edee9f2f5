//! A car's cached state, and how far it can be trusted.

use charge_types::{CarState, Charging, Code, Limit, Location, Position, Sleep, Timestamp};
use chrono::TimeDelta;
use enrollment::Enrollment;

const OLDEST_AWAKE: TimeDelta = TimeDelta::minutes(15);
/// Tessie serves a sleeping car's last snapshot, whose timestamps stand still. Its limit is still
/// right, because any change of the limit wakes the car.
const OLDEST_ASLEEP: TimeDelta = TimeDelta::days(14);
/// How far Tessie's clock may be ahead of ours.
const CLOCK_SKEW: TimeDelta = TimeDelta::minutes(2);
/// How long an owner may take to plug in after parking.
const TIME_TO_PLUG_IN: TimeDelta = TimeDelta::minutes(15);
/// A home label counts when `/location` and the state agree on the place to within this.
const SAME_PLACE_M: f64 = 100.0;
/// When they disagree by more than this about a parked car, one of them is wrong.
const OTHER_PLACE_M: f64 = 2_000.0;

/// What Tessie has cached about one car.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// The cached state.
    pub state: CarState,
    /// Whether the car sleeps.
    pub sleep: Result<Sleep, Code>,
    /// When the state was read, against which its age is judged.
    pub read_at: Timestamp,
    /// Tessie's answer to where the car is, if that was asked.
    pub location: Option<Result<Location, Code>>,
    /// The latest time that a drive in its history covers, if that was asked.
    pub last_driven: Option<Timestamp>,
}

impl Observation {
    pub(crate) fn is_asleep(&self) -> bool {
        self.sleep == Ok(Sleep::Asleep)
    }

    pub(crate) fn is_unplugged(&self) -> bool {
        self.state.charging == Charging::Disconnected
    }

    fn is_recent(&self, at: Timestamp) -> bool {
        let oldest = if self.is_asleep() { OLDEST_ASLEEP } else { OLDEST_AWAKE };
        (-CLOCK_SKEW..=oldest).contains(&(self.read_at - at))
    }

    /// The limit, when it can be acted on.
    pub fn limit(&self) -> Result<Limit, Code> {
        // How old a state may be depends on whether the car sleeps, so that must be known.
        self.sleep?;
        self.limit_if_fresh()
    }

    /// The limit in a later state of the same car, which is taken to sleep as it did before.
    pub fn later_limit(&self, state: CarState, read_at: Timestamp) -> Result<Limit, Code> {
        Self { state, read_at, sleep: self.sleep, location: None, last_driven: None }.limit()
    }

    /// The limit, when the state is recent and the limit a valid one. That is enough to record
    /// an override, even if it could not be read whether the car sleeps.
    pub(crate) fn limit_if_fresh(&self) -> Result<Limit, Code> {
        if !self.is_recent(self.state.at) {
            return Err(Code::StateStale);
        }
        Limit::new(self.state.limit).ok_or(Code::LimitOutOfRange)
    }

    /// Whether it is driving. A car that sleeps or is plugged in is not, whatever its gear says.
    pub(crate) fn is_moving(&self) -> bool {
        self.state.whereabouts.reports_motion
            && !self.is_asleep()
            && !self.state.charging.is_plugged_in()
    }

    /// Whether it stopped reporting while it drove, as in a garage with no signal.
    pub(crate) fn fell_silent_in_gear(&self) -> bool {
        self.state.whereabouts.reports_motion && self.is_asleep()
    }

    /// Whether it ended a drive so lately that its owner may still be seeing to the cable.
    pub(crate) fn has_just_arrived(&self) -> bool {
        let is_recent =
            |at: Timestamp| (-CLOCK_SKEW..TIME_TO_PLUG_IN).contains(&(self.read_at - at));
        self.last_driven.is_some_and(is_recent)
    }

    fn known_location(&self) -> Option<&Location> {
        self.location.as_ref()?.as_ref().ok()
    }

    /// Where the state puts the car, unless it is parked and `/location` puts it elsewhere.
    pub fn position(&self) -> Option<Position> {
        let position = self.state.whereabouts.position?;
        let located = self.known_location().and_then(|location| location.position);
        let is_disputed = located.is_some_and(|other| other.metres_to(position) > OTHER_PLACE_M);
        (self.is_moving() || !is_disputed).then_some(position)
    }

    /// Where `/location` puts the car, when it gives that place a home label.
    pub(crate) fn labelled_home(&self, enrollment: &Enrollment) -> Option<Position> {
        let location = self.known_location()?;
        location.position.filter(|_| has_home_label(location, enrollment))
    }

    /// Whether the car is proven parked at home. The label has no date, so it counts only beside
    /// coordinates that match the state's own recent ones.
    pub(crate) fn is_home(&self, enrollment: &Enrollment) -> bool {
        let seen = self.state.whereabouts;
        let (Some(home), Some(position), Some(at)) =
            (self.labelled_home(enrollment), seen.position, seen.at)
        else {
            return false;
        };
        !self.is_moving() && self.is_recent(at) && home.metres_to(position) <= SAME_PLACE_M
    }

    /// Whether Tessie gives it a home label that its own position does not contradict. That is no
    /// proof, and is not enough for a restore.
    pub fn seems_home(&self, enrollment: &Enrollment) -> bool {
        self.known_location().is_some_and(|location| {
            let positions = location.position.zip(self.state.whereabouts.position);
            has_home_label(location, enrollment)
                && positions.is_none_or(|(labelled, own)| labelled.metres_to(own) <= SAME_PLACE_M)
        })
    }

    /// Whether Tessie itself says that the car is at no home label.
    pub(crate) fn is_labelled_elsewhere(&self, enrollment: &Enrollment) -> bool {
        self.known_location().is_some_and(|location| !has_home_label(location, enrollment))
    }

    pub(crate) fn location_failure(&self) -> Option<Code> {
        self.location.as_ref()?.as_ref().err().copied()
    }
}

fn has_home_label(location: &Location, enrollment: &Enrollment) -> bool {
    location.label.as_ref().is_some_and(|label| enrollment.home_saved_locations.contains(label))
}
