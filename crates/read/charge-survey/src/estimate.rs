//! The contract's `estimate` operation: a forecast, which is never authority to act.

use charge_planner::{allowances, energy_code, snapshot};
use charge_types::{Code, Result, Timestamp, limits, parse_instant};
use chrono::TimeDelta;
use energy_estimate::{Km, Leg, Percent, Plug, Snapshot, TimedLeg, Tour, check_departure};
use gateway::Batch;
use serde::Serialize;

use crate::car_reads::MeasurementReads;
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
    /// Refuses a distance outside 0 to 100,000 km, and a departure that is no zoned ISO time.
    pub fn new(vehicle: &str, distance_km: f64, departure: &str) -> Result<Self> {
        if !(0.0..=100_000.0).contains(&distance_km) {
            return Err(Code::DistanceInvalid.into());
        }
        let departure = parse_instant(departure).ok_or(Code::DepartureMalformed)?;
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
    /// The fewest charging stops, from the expected charge or else the charge on hand. Unlike a poll,
    /// an estimate does not count on the owner to start the charging.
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
    let reads = CarReads::ask(&mut batch, &car.vin);
    let measurement_reads = MeasurementReads::ask(&mut batch, &car.vin, now);
    let answers = batch.run(sources.network, limits::PLANNING);
    let read_at = sources.clock.now();
    let replies = reads.take(&answers, read_at);
    let measurements = measurement_reads.take(&answers, read_at).measurements;
    authority.fence(sources)?;

    let (observation, enrollment) = (replies.observation?, authority.enrollment());
    let seen = snapshot(&observation.state, enrollment);
    let snapshot = match observation.limit() {
        Ok(_) => seen,
        // The measurements still hold, but an old charge says nothing: the stops are the fewest that
        // any charge could need.
        Err(Code::StateStale) => Snapshot {
            plug: Plug::Waiting { until: None },
            outside: seen.outside,
            ..Snapshot::unplugged(read_at, Percent(100.0))
        },
        Err(code) => return Err(code.into()),
    };
    let (departs, leg) = (question.departure, Leg { distance: question.distance, duration: None });
    let tour =
        Tour { errands: Vec::new(), days: vec![vec![TimedLeg { departs, arrives: departs, leg }]] };
    let measured = measurements?;
    let timeline =
        measured.timeline(&snapshot, &tour, allowances(enrollment)).map_err(energy_code)?;
    Ok(Estimate {
        forecast_only: true,
        vehicle: car.alias.clone(),
        usable_capacity_kwh: measured.capacity().0,
        measured_kwh_per_km: measured.consumption().0,
        measured_at: measured.measured_at(),
        energy_kwh: timeline.first_day.energy.0,
        required_percent: timeline.first_day.required,
        expected_departure_percent: timeline.expected.map(|charge| charge.percent().0),
        stops: timeline.as_it_stands.stops,
    })
}
