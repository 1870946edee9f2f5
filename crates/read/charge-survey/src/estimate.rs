//! The contract's `estimate` operation: a forecast, which is never authority to act.

use charge_planner::{allowances, charge_state, energy_code};
use charge_types::{Code, Result, Timestamp, limits};
use chrono::DateTime;
use energy_estimate::{Celsius, Km, Leg, Trip, check_departure};
use gateway::Batch;
use serde::Serialize;

use crate::{Authority, Sources, look};

/// A trip to forecast.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    vehicle: String,
    distance: Km,
    departure: Timestamp,
}

impl Question {
    /// Refuses a distance outside 0 to 100,000 km, and a departure without an offset.
    pub fn new(vehicle: &str, distance_km: f64, departure: &str) -> Result<Self> {
        if !(0.0..=100_000.0).contains(&distance_km) {
            return Err(Code::DistanceInvalid.into());
        }
        let departure =
            DateTime::parse_from_rfc3339(departure).map_err(|_| Code::DepartureInvalid)?.to_utc();
        Ok(Self { vehicle: vehicle.to_owned(), distance: Km(distance_km.abs()), departure })
    }
}

/// The answer, with the wire's field names.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Estimate {
    forecast_only: bool,
    /// The car's alias.
    pub vehicle: String,
    /// The measured capacity.
    pub capacity_kwh: f64,
    /// The measured consumption, without allowances.
    pub consumption_kwh_per_km: f64,
    /// The time of the older of those two measurements.
    pub measured_at: Timestamp,
    /// The trip's energy, with allowances and without the reserve.
    pub energy_kwh: f64,
    /// The charge that it takes with the reserve, which may pass 100.
    pub required_percent: u32,
    /// The charge expected at departure, if that can be known.
    pub departure_percent: Option<f64>,
    /// The fewest charging stops.
    pub stops: u32,
}

/// Forecasts one trip from the car's own measurements.
pub fn estimate(sources: &Sources<'_>, question: &Question) -> Result<Estimate> {
    let authority = Authority::establish(sources)?;
    check_departure(sources.clock.now(), question.departure).map_err(energy_code)?;
    let fleet = authority.fleet(sources)?;
    let (car, mut batch) = (fleet.require(&question.vehicle)?, Batch::default());
    let mut asked = look(&mut batch, &car.vin);
    asked.measure(&mut batch, sources.clock.now());
    let (observation, measurements) =
        asked.take(&batch.run(sources.network, limits::PLANNING), sources.clock.now());
    authority.fence(sources)?;

    let (observation, enrollment) = (observation?, authority.enrollment());
    let state = charge_state(&observation.state, observation.limit()?, enrollment);
    let trip = Trip {
        legs: vec![Leg { distance: question.distance, duration: None }],
        outside: observation.state.outside.map(Celsius),
    };
    let forecast = measurements?
        .estimate(&trip, allowances(enrollment), &state, question.departure)
        .map_err(energy_code)?;
    Ok(Estimate {
        forecast_only: true,
        vehicle: car.alias.clone(),
        capacity_kwh: forecast.capacity.0,
        consumption_kwh_per_km: forecast.consumption.0,
        measured_at: forecast.measured_at,
        energy_kwh: forecast.demand.energy.0,
        required_percent: forecast.demand.required,
        departure_percent: forecast.departure.map(|percent| percent.0),
        stops: forecast.stops,
    })
}
