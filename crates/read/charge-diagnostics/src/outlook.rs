//! What today and the days ahead will need. No poll acts on more than tomorrow.

use charge_planner::{DaysAhead, HomeTime, demand};
use charge_survey::{Authority, DaysSurvey, Sources};
use charge_types::{Code, Day, Result, Timestamp};
use energy_estimate::Percent;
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

/// Each car's days with counted legs, from today through that many days ahead.
pub(crate) fn outlook(sources: &Sources<'_>, now: Timestamp, days: u32) -> Result<Vec<OutlookDay>> {
    let authority = Authority::establish(sources)?;
    let time = HomeTime::new(now, authority.enrollment());
    let survey = DaysSurvey::take(sources, &authority, time, DaysAhead(days))?;
    let mut outlook = Vec::new();
    for ahead in (0..=days).map(DaysAhead) {
        // A block whose start cannot be read could be on any day.
        let fault = survey.faults.iter().find(|fault| fault.day.is_none_or(|day| day == ahead));
        let code = fault.map(|fault| fault.refusal.code);
        let blank = || OutlookDay {
            day: time.today.ahead(ahead.0),
            vehicle: None,
            distance_km: None,
            required_percent: None,
            stops: None,
            code,
        };
        let cars: Vec<_> = survey.cars.iter().filter(|car| car.itinerary.has_legs(ahead)).collect();
        if cars.is_empty() && code.is_some() {
            outlook.push(blank());
        }
        for car in cars {
            let mut row = OutlookDay { vehicle: Some(car.vehicle.alias.clone()), ..blank() };
            if code.is_none() {
                let demand = demand(ahead, &survey.context, car);
                row.distance_km = car.itinerary.distance(ahead).map(|km| km.0);
                row.required_percent = demand.ok().map(|demand| demand.required);
                row.stops = demand.ok().map(|demand| demand.stops(Percent(100.0)));
                row.code = demand.err();
            }
            outlook.push(row);
        }
    }
    Ok(outlook)
}
