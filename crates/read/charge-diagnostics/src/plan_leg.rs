//! One leg of a plan, and how it counts.

use charge_planner::{DaysAhead, Leg, LegRoute, PlannedLeg};
use charge_types::{Code, EventId, LegKey, Timestamp};
use serde::Serialize;

/// One drive in the calendar.
#[derive(Serialize)]
pub struct LegReport {
    /// Its block's id.
    pub id: EventId,
    /// The drive's own identity.
    pub key: LegKey,
    /// `today` or `tomorrow`.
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
    /// `today` or `tomorrow`.
    pub due: &'static str,
    /// Whether it counts as driving. A long way may be a train or a flight instead.
    pub counted: bool,
}

fn due(day: DaysAhead) -> &'static str {
    if day == DaysAhead::TODAY { "today" } else { "tomorrow" }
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
            LegRoute::NoRoad => {
                report.left_out =
                    Some("no road leads to its start from where the car will be".into());
            }
            LegRoute::TooFar(km) => {
                report.left_out = Some(format!("it starts {km:.0} from where the car will be"));
            }
        }
        report.second_driver = planned.is_second_driver;
        report.way = planned.way.as_ref().map(|way| WayReport {
            origin: way.from.shown().to_owned(),
            distance_km: way.length.distance.0,
            due: due(way.day),
            counted: way.is_driven,
        });
        report
    }

    fn bare(Leg { block, day, .. }: &Leg) -> Self {
        Self {
            id: block.id.clone(),
            key: block.key.clone(),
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
