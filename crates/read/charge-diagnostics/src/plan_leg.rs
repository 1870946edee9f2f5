//! One leg of a plan, and how it counts.

use charge_planner::{Assignment, DaysAhead, LeftOut, Leg, LegRoute, PlannedLeg};
use charge_types::{Code, EventId, LegKey, Timestamp, Vin};
use serde::Serialize;

/// One drive in the calendar.
#[derive(Serialize)]
pub struct LegReport {
    /// Its block's id.
    pub id: EventId,
    /// The drive's own identity.
    pub key: LegKey,
    /// Its `dengine_leg`, which the way out and the way back share, and `charge-enroll --assign` takes.
    pub journey: String,
    /// The car that the enrollment gives it, if any.
    pub assigned_vin: Option<Vin>,
    /// The enrollment's field that does so.
    pub assigned_by: Option<&'static str>,
    /// The car that stands where its journey starts, when the assigned one will be far from there.
    pub likely_vin: Option<Vin>,
    /// `today`, `tomorrow` or `later`.
    pub due: &'static str,
    /// When it starts.
    pub start: Timestamp,
    /// When it ends.
    pub end: Timestamp,
    /// Where from.
    pub origin: String,
    /// Where to.
    pub destination: String,
    /// How much of it counts, if it has been routed.
    pub distance_km: Option<f64>,
    /// Its whole length, if the car is part of the way along it.
    pub whole_km: Option<f64>,
    /// The way to its start, if the car will be elsewhere.
    pub way: Option<WayReport>,
    /// Whether somebody else must drive it, because the car is on another journey by then.
    pub second_driver: bool,
    /// Why Maps could not route it.
    pub code: Option<Code>,
    /// Why it does not count.
    pub left_out: Option<String>,
}

/// The road to a leg's start, which has no block of its own.
#[derive(Serialize)]
pub struct WayReport {
    /// Where it begins.
    pub origin: String,
    /// How long it is.
    pub distance_km: f64,
    /// `today`, `tomorrow` or `later`.
    pub due: &'static str,
    /// Whether it counts as driving. A long way may be a train or a flight instead.
    pub counted: bool,
}

fn due(day: DaysAhead) -> &'static str {
    match day {
        DaysAhead::TODAY => "today",
        DaysAhead::TOMORROW => "tomorrow",
        _ => "later",
    }
}

fn why_left_out(reason: LeftOut) -> String {
    match reason {
        LeftOut::NoRoad => "no road leads to its start from where the car will be".into(),
        LeftOut::TooFar(km) => format!("it starts {km:.0} from where the car will be"),
        LeftOut::NeverWentThere => "this car never went to that hotel".into(),
        LeftOut::OtherCar => "another car stands where its journey starts".into(),
        LeftOut::NotFollowed => "it is after the round trip".into(),
    }
}

impl LegReport {
    /// A leg that has no car.
    pub(crate) fn unassigned(leg: &Leg) -> Self {
        Self {
            left_out: Some("no mapping or default_vehicle gives it a car".into()),
            ..Self::bare(leg)
        }
    }

    pub(crate) fn of(planned: &PlannedLeg) -> Self {
        let mut report = Self::bare(&planned.leg);
        match planned.route {
            LegRoute::Unrouted => {}
            LegRoute::Routed(whole) => {
                report.distance_km = planned.remaining().map(|rest| rest.distance.0);
                report.whole_km = planned.rest.map(|_| whole.distance.0);
            }
            LegRoute::Failed(code) => report.code = Some(code),
            LegRoute::LeftOut(reason) => report.left_out = Some(why_left_out(reason)),
        }
        report.likely_vin.clone_from(&planned.other_car);
        report.second_driver = planned.is_second_driver;
        report.way = planned.way.as_ref().map(|way| WayReport {
            origin: way.from.shown().to_owned(),
            distance_km: way.length.distance.0,
            due: due(way.day),
            counted: way.is_driven,
        });
        report
    }

    fn bare(Leg { block, day, vin, assignment }: &Leg) -> Self {
        Self {
            id: block.id.clone(),
            key: block.key.clone(),
            journey: block.journey.clone(),
            assigned_vin: vin.clone(),
            assigned_by: vin.as_ref().map(|_| match assignment {
                Assignment::Event => "event_vehicles",
                Assignment::Driver => "person_vehicles",
                Assignment::Default => "default_vehicle",
            }),
            likely_vin: None,
            due: due(*day),
            start: block.start,
            end: block.end,
            origin: block.origin.shown().to_owned(),
            destination: block.destination.shown().to_owned(),
            distance_km: None,
            whole_km: None,
            way: None,
            second_driver: false,
            code: None,
            left_out: None,
        }
    }
}
