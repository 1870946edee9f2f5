//! What today and the days ahead will need. No poll acts on more than tomorrow.

use charge_planner::{DaysAhead, day_from_full};
use charge_survey::Survey;
use charge_types::{Code, Day, Result};
use serde::Serialize;

/// One car's driving on one day, priced as tomorrow's would be.
#[derive(Serialize)]
pub struct OutlookDay {
    /// The day, at home.
    pub day: Day,
    /// The car's alias. `None` for a fault on a day when no car has a sound leg.
    pub vehicle: Option<String>,
    /// How far.
    pub distance_km: Option<f64>,
    /// The charge that it takes with the reserve, which may pass 100.
    pub required_percent: Option<u32>,
    /// The fewest charging stops, starting from a full battery.
    pub stops: Option<u32>,
    /// Why that day cannot be planned.
    pub code: Option<Code>,
}

/// Each car's days with counted legs, from today through the `last`. `None` when the plan already
/// says that the calendar or the fleet cannot be read.
pub(crate) fn outlook(survey: &Survey<'_>, last: DaysAhead) -> Result<Option<Vec<OutlookDay>>> {
    let (Some(agenda), Some(listed)) = (&survey.agenda, survey.context.later_days) else {
        return Ok(None);
    };
    listed?;
    let mut outlook = Vec::new();
    for ahead in (0..=last.0).map(DaysAhead) {
        // A block whose start cannot be read could be on any day.
        let fault = agenda.faults.iter().find(|fault| fault.day.is_none_or(|day| day == ahead));
        let code = fault.map(|fault| fault.refusal.code);
        let blank = || OutlookDay {
            day: survey.context.time.today.ahead(ahead.0),
            vehicle: None,
            distance_km: None,
            required_percent: None,
            stops: None,
            code,
        };
        let cars: Vec<_> =
            survey.cars.iter().filter(|car| car.fullest_itinerary().has_legs(ahead)).collect();
        if cars.is_empty() && code.is_some() {
            outlook.push(blank());
        }
        for car in cars {
            let mut row = OutlookDay { vehicle: Some(car.facts.vehicle.alias.clone()), ..blank() };
            if code.is_none() {
                let itinerary = car.fullest_itinerary();
                row.distance_km = itinerary.distance(ahead).map(|km| km.0);
                match day_from_full(&survey.context, &car.facts, itinerary, ahead) {
                    Some(Ok(timeline)) => {
                        row.required_percent = Some(timeline.first_day.required);
                        row.stops = Some(timeline.as_it_stands.stops);
                    }
                    unplanned => row.code = unplanned.and_then(Result::err),
                }
            }
            outlook.push(row);
        }
    }
    Ok(Some(outlook))
}
