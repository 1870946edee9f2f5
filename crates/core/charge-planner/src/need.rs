//! From kilometres to percent.

use charge_types::{Charging, Code, Limit, Timestamp};
use energy_estimate::{
    Allowances, Celsius, ChargeState, Demand, Error, Kw, Kwh, KwhPerKm, Percent, Supply, Trip,
};
use enrollment::Enrollment;

use crate::{CarFacts, Context, DaysAhead, Observation};

/// What tomorrow asks of one car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Need {
    /// The measured capacity.
    pub capacity: Kwh,
    /// The measured consumption.
    pub consumption: KwhPerKm,
    /// Tomorrow's legs.
    pub tomorrow: Demand,
    /// What today's remaining driving will use.
    pub today: Percent,
    /// The usable charge that will be left after it.
    pub on_hand: Percent,
    /// What is missing from the required charge.
    pub shortfall: u32,
    /// The limit that covers the required charge and what a cold pack hides, at most 100.
    pub target: u32,
    /// The fewest charging stops on the way.
    pub stops: u32,
    /// When the car sets out tomorrow.
    pub departs: Timestamp,
}

impl Need {
    /// `None` outside the evening, and for a car with no counted leg tomorrow.
    pub(crate) fn of(context: &Context<'_>, car: &CarFacts) -> Result<Option<Self>, Code> {
        let departs = car.itinerary.departure(DaysAhead::TOMORROW);
        let Some(departs) = departs.filter(|_| context.time.evening) else { return Ok(None) };
        let observation = car.fresh_observation()?;
        let measurements = car.measurements.as_ref().map_err(|code| *code)?;
        let today = demand(DaysAhead::TODAY, context, car)?.trip;
        let tomorrow = demand(DaysAhead::TOMORROW, context, car)?;
        // Legs that take more than the car holds are charged for on the way.
        let on_hand = Percent((observation.usable_charge().0 - today.0).max(0.0));
        let can_charge_first = can_charge_first(context, car, observation);
        Ok(Some(Self {
            capacity: measurements.capacity(),
            consumption: measurements.consumption(),
            tomorrow,
            today,
            on_hand,
            shortfall: tomorrow.shortfall(on_hand),
            target: target(&tomorrow, observation),
            stops: tomorrow.stops(if can_charge_first { Percent(100.0) } else { on_hand }),
            departs,
        }))
    }

    /// The limit to raise to, when the car is short and its present limit is in the way.
    pub(crate) fn raise_above(&self, limit: Limit) -> Option<Limit> {
        Limit::new(self.target).filter(|target| self.shortfall > 0 && *target > limit)
    }
}

/// Whether the car is at a charger, or may still reach its own before tomorrow's first leg.
fn can_charge_first(context: &Context<'_>, car: &CarFacts, observation: &Observation) -> bool {
    let itinerary = &car.itinerary;
    // A car that is out on an errand has a way today, to the base that tomorrow starts from.
    let returns_to_base =
        itinerary.has_driving(DaysAhead::TODAY) && itinerary.is_round_trip(DaysAhead::TOMORROW);
    !observation.is_unplugged()
        || observation.seems_home(context.enrollment)
        || itinerary.has_legs(DaysAhead::TODAY)
        || returns_to_base
}

/// The limit that covers a day's required charge and what a cold pack hides, at most 100.
pub(crate) fn target(demand: &Demand, observation: &Observation) -> u32 {
    demand.required.saturating_add(observation.hidden_charge()).min(Limit::FULL.get())
}

/// What one day's driving takes.
pub fn demand(day: DaysAhead, context: &Context<'_>, car: &CarFacts) -> Result<Demand, Code> {
    let observation = car.fresh_observation()?;
    let measurements = car.measurements.as_ref().map_err(|code| *code)?;
    let outside = observation.state.outside.map(Celsius);
    let trip = Trip { legs: car.itinerary.lengths(day)?, outside };
    measurements.demand(&trip, allowances(context.enrollment)).map_err(energy_code)
}

/// The owner's allowances.
pub fn allowances(enrollment: &Enrollment) -> Allowances {
    Allowances {
        cold: enrollment.cold_buffer_fraction,
        highway: enrollment.highway_buffer_fraction,
        reserve: Percent(enrollment.reserve_percent),
    }
}

/// A car's battery and charger as the forecast takes them.
pub fn charge_state(
    charging: Charging,
    level: Percent,
    limit: Limit,
    enrollment: &Enrollment,
) -> ChargeState {
    ChargeState {
        level,
        limit: Percent(limit.get().into()),
        supply: match charging {
            Charging::Disconnected => Supply::Unplugged,
            Charging::Complete => Supply::Complete,
            Charging::Flowing(power) => Supply::Charging { power: power.map(Kw) },
            Charging::NoPower | Charging::Scheduled(_) | Charging::Stopped | Charging::Unknown => {
                Supply::Unknown
            }
        },
        fallback_power: enrollment.charge_rate_kw.map(Kw),
    }
}

/// The hold code for a forecast that cannot be made.
pub fn energy_code(error: Error) -> Code {
    match error {
        Error::NoCapacity => Code::CapacityUnknown,
        Error::TooLittleDriving | Error::UnusableDrives(_) | Error::ConsumptionTooLow => {
            Code::ConsumptionUnknown
        }
        Error::DepartureOutOfRange => Code::DepartureInvalid,
        _ => Code::ForecastInvalid,
    }
}
