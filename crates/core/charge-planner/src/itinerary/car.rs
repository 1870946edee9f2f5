//! A car together with its itinerary, and what follows from the two.

use charge_types::LegKind;
use enrollment::Enrollment;
use gate_records::{Action, Hold, Phase};

use super::days::Itinerary;
use crate::facts::{CarFacts, DaysAhead};

/// A car, and what it will drive.
#[derive(Clone, Debug)]
pub struct RoutedCar {
    /// What is known of it.
    pub facts: CarFacts,
    /// The legs that the enrollment gives it: today's, and in the evening the later ones.
    pub itinerary: Itinerary,
    /// Those and also the default car's legs that start where it stands, if there are any. Its owner
    /// is told about such legs, but no command ever rests on them.
    pub likely: Option<Itinerary>,
}

impl RoutedCar {
    /// The itinerary with every leg that it is likely to drive.
    pub fn fullest_itinerary(&self) -> &Itinerary {
        self.likely.as_ref().unwrap_or(&self.itinerary)
    }

    /// Whether a decision or the notice will need its measurements and the lengths of its legs.
    pub fn needs_energy(&self) -> bool {
        // This poll may confirm an accepted raise and then find its restore due.
        let may_be_active = self.facts.record.as_ref().is_some_and(|record| match record.phase() {
            Phase::Active(_) => true,
            Phase::Held(Hold::Unconfirmed, attempt) => attempt.action == Action::Raise,
            _ => false,
        });
        let may_be_restored = may_be_active && self.facts.retained.is_over();
        self.itinerary.has_legs(DaysAhead::TOMORROW)
            || self.likely.is_some()
            || (may_be_restored && self.itinerary.has_legs(DaysAhead::TODAY))
    }

    /// Whether a decision or the notice may turn on where the car is.
    pub fn needs_location(&self) -> bool {
        let may_be_back = match &self.facts.record {
            Some(record) => {
                CarFacts::has_legs_to_reread(record) && self.facts.retained.ahead.is_empty()
            }
            None => !self.facts.earlier_raises.is_empty(),
        };
        may_be_back || self.itinerary.has_legs(DaysAhead::TOMORROW) || self.likely.is_some()
    }

    /// Whether tomorrow may begin a trip of several days, whose later legs must then be read.
    pub fn may_stay_away(&self) -> bool {
        let mut tomorrow = self.itinerary.blocks(DaysAhead::TOMORROW);
        tomorrow.any(|block| block.kind().begins_a_stay())
    }
}

impl Itinerary {
    /// Whether the car is neither at home nor at the base that tomorrow sets out from.
    pub(crate) fn is_away(&self, car: &CarFacts, enrollment: &Enrollment) -> bool {
        let seems_home = car.observation.as_ref().is_ok_and(|it| it.seems_home(enrollment));
        !seems_home && !self.stands_at_base
    }

    /// The kind of today's last leg, if that leaves the car at a hotel, an airport or a station.
    pub(crate) fn stay_begun_today(&self) -> Option<LegKind> {
        let last = self.blocks(DaysAhead::TODAY).last()?;
        Some(last.kind()).filter(|kind| kind.begins_a_stay())
    }

    /// Whether the calendar has a drive home from a hotel, an airport or a station still to come.
    pub(crate) fn lists_a_drive_home(&self) -> bool {
        self.legs().iter().any(|planned| planned.leg.block.kind().ends_a_stay())
    }
}
