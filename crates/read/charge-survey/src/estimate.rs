//! The contract's `estimate` operation: a forecast, which is never authority to act.

use charge_planner::{allowances, charge_state, energy_code};
use charge_types::{Charging, Code, Limit, Result, Timestamp, limits};
use chrono::{DateTime, TimeDelta};
use energy_estimate::{Celsius, Km, Leg, Trip, check_departure};
use gateway::Batch;
use serde::Serialize;

use crate::{Authority, CarReads, Sources};

/// For a drive that has started, the drive engine sends a departure in the past.
const EARLIEST_DEPARTURE: TimeDelta = TimeDelta::days(14);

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

/// The answer. The host's drive engine reads these very field names, and in silence plans no
/// charging stop if one is missing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Estimate {
    forecast_only: bool,
    /// The car's alias.
    pub vehicle: String,
    /// The measured capacity.
    pub usable_capacity_kwh: f64,
    /// The measured consumption, without allowances.
    pub measured_kwh_per_km: f64,
    /// The time of the older of those two measurements.
    pub measured_at: Timestamp,
    /// The trip's energy, with allowances and without the reserve.
    pub energy_kwh: f64,
    /// The charge that it takes with the reserve, which may pass 100.
    pub required_percent: u32,
    /// The charge expected at departure, if that can be known.
    pub expected_departure_percent: Option<f64>,
    /// The fewest charging stops.
    pub stops: u32,
}

/// Forecasts one trip from the car's own measurements.
pub fn estimate(sources: &Sources<'_>, question: &Question) -> Result<Estimate> {
    let authority = Authority::establish(sources)?;
    let now = sources.clock.now();
    if question.departure < now - EARLIEST_DEPARTURE {
        return Err(Code::DepartureInvalid.into());
    }
    check_departure(now, question.departure.max(now)).map_err(energy_code)?;
    let fleet = authority.fleet(sources)?;
    let (car, mut batch) = (fleet.require(&question.vehicle)?, Batch::default());
    let mut reads = CarReads::ask(&mut batch, &car.vin);
    reads.measure(&mut batch, now);
    let answers = batch.run(sources.network, limits::PLANNING);
    let read_at = sources.clock.now();
    let replies = reads.take(&answers, read_at);
    authority.fence(sources)?;

    let (observation, enrollment) = (replies.observation?, authority.enrollment());
    let level = observation.usable_charge();
    let state = match observation.limit() {
        Ok(limit) => charge_state(observation.state.charging, level, limit, enrollment),
        // The measurements still hold. Only the charge at departure is unknown.
        Err(Code::StateStale) => charge_state(Charging::Unknown, level, Limit::FULL, enrollment),
        Err(code) => return Err(code.into()),
    };
    let trip = Trip {
        legs: vec![Leg { distance: question.distance, duration: None }],
        outside: observation.state.outside.map(Celsius),
    };
    let forecast = replies
        .measurements?
        .estimate(&trip, allowances(enrollment), &state, question.departure.max(read_at))
        .map_err(energy_code)?;
    Ok(Estimate {
        forecast_only: true,
        vehicle: car.alias.clone(),
        usable_capacity_kwh: forecast.capacity.0,
        measured_kwh_per_km: forecast.consumption.0,
        measured_at: forecast.measured_at,
        energy_kwh: forecast.demand.energy.0,
        required_percent: forecast.demand.required,
        expected_departure_percent: forecast.departure.map(|percent| percent.0),
        stops: forecast.stops,
    })
}
