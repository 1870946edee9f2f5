//! From kilometres to percent.

use charge_types::{CarState, Charging, Code, Limit, Timestamp};
use energy_estimate::{
    Allowances, Celsius, ChargeState, Demand, Error, Kw, Kwh, KwhPerKm, Percent, Supply, Trip,
};
use enrollment::Enrollment;

use crate::{CarFacts, Context, Due};

/// What tomorrow asks of one car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Need {
    /// The measured capacity.
    pub capacity: Kwh,
    /// The measured consumption.
    pub consumption: KwhPerKm,
    /// Tomorrow's legs.
    pub tomorrow: Demand,
    /// What today's unfinished legs will use.
    pub today: Percent,
    /// The usable charge that will be left after them.
    pub on_hand: Percent,
    /// What is missing from the required charge.
    pub shortfall: u32,
    /// The limit that covers the required charge and what a cold pack hides, at most 100.
    pub target: u32,
    /// The fewest charging stops on the way.
    pub stops: u32,
    /// The start of tomorrow's first leg.
    pub departs: Timestamp,
}

impl Need {
    /// `None` for a car with no counted leg tomorrow.
    pub(crate) fn of(context: &Context<'_>, car: &CarFacts) -> Option<Result<Self, Code>> {
        let first = car.itinerary.blocks(Due::Tomorrow).next().filter(|_| context.time.evening)?;
        Some(Self::departing(first.start, context, car))
    }

    fn departing(departs: Timestamp, context: &Context<'_>, car: &CarFacts) -> Result<Self, Code> {
        let (observation, _) = car.observed()?;
        let (state, measurements) =
            (&observation.state, car.measurements.as_ref().map_err(|code| *code)?);
        let (today, tomorrow) =
            (demand(Due::Today, context, car)?.trip, demand(Due::Tomorrow, context, car)?);
        // Legs that take more than the car holds are charged for on the way.
        let on_hand = Percent((state.usable - today.0).max(0.0));
        let cannot_charge_first = state.charging == Charging::Disconnected
            && !observation.is_home(context.enrollment)
            && !car.itinerary.drives(Due::Today);
        // Tenths are far finer than a car reports, and keep rounding error from adding a point.
        let hidden = (((state.level - state.usable) * 10.0).round() / 10.0).ceil() as u32;
        Ok(Self {
            capacity: measurements.capacity(),
            consumption: measurements.consumption(),
            tomorrow,
            today,
            on_hand,
            shortfall: tomorrow.shortfall(on_hand),
            target: tomorrow.required.saturating_add(hidden).min(Limit::FULL.get()),
            stops: tomorrow.stops(if cannot_charge_first { on_hand } else { Percent(100.0) }),
            departs,
        })
    }

    /// The limit to raise to, when the car is short and its present limit is in the way.
    pub(crate) fn raise_above(&self, limit: Limit) -> Option<Limit> {
        Limit::new(self.target).filter(|target| self.shortfall > 0 && *target > limit)
    }
}

/// What one day's counted legs take.
pub(crate) fn demand(due: Due, context: &Context<'_>, car: &CarFacts) -> Result<Demand, Code> {
    let outside = car.observed()?.0.state.outside.map(Celsius);
    let measurements = car.measurements.as_ref().map_err(|code| *code)?;
    let trip = Trip { legs: car.itinerary.lengths(due)?, outside };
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

/// A car's state as the forecast takes it.
pub fn charge_state(state: &CarState, limit: Limit, enrollment: &Enrollment) -> ChargeState {
    ChargeState {
        level: Percent(state.usable),
        limit: Percent(limit.get().into()),
        supply: match state.charging {
            Charging::Disconnected => Supply::Unplugged,
            Charging::Complete => Supply::Complete,
            Charging::Flowing(power) => Supply::Charging { power: power.map(Kw) },
            Charging::NoPower | Charging::Scheduled | Charging::Stopped | Charging::Unknown => {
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
        Error::TooLittleDriving => Code::ConsumptionUnknown,
        Error::DepartureOutOfRange => Code::DepartureInvalid,
        _ => Code::ForecastInvalid,
    }
}
