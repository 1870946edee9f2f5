//! From a car's itinerary to its battery. The sums are all the timeline's, in `energy-estimate`;
//! this only tells it about the car.

use charge_types::{CarState, Charging, Code, Limit};
use energy_estimate::{
    Allowances, Celsius, Error, Kw, Measurements, Percent, Plug, Snapshot, TimedLeg, Timeline, Tour,
};
use enrollment::Enrollment;

use crate::facts::{CarFacts, Context, DaysAhead};
use crate::itinerary::{Itinerary, RoundTrip};

/// One car's battery from now until it is home again, and the means to ask what else could be.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// Its capacity, its consumption and what it loses while parked.
    pub measurements: Measurements,
    /// Its battery and its charger.
    pub snapshot: Snapshot,
    /// How things go if nothing changes.
    pub timeline: Timeline,
    /// Whether the timeline reaches the end of the round trip. If not, it ends with tomorrow.
    pub covers_round_trip: bool,
    tour: Tour,
    allowances: Allowances,
    /// Whether the car spends the night where there is no charger that it is known to use.
    stay: Stay,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stay {
    /// At home or at its base, now or after today's driving.
    AtBase,
    /// Away, where it is now.
    Here,
    /// At a hotel, an airport or a station that it has yet to drive to.
    FurtherOn,
}

impl Forecast {
    /// `None` when there is nothing to forecast: outside the evening, under a held plan, or with no
    /// counted leg tomorrow.
    pub(crate) fn of(
        context: &Context<'_>,
        car: &CarFacts,
        itinerary: &Itinerary,
    ) -> Option<Result<Self, Code>> {
        if !context.is_planning() || !itinerary.has_legs(DaysAhead::TOMORROW) {
            return None;
        }
        let stay = if itinerary.stay_begun_today().is_some() {
            Stay::FurtherOn
        } else if itinerary.is_away(car, context.enrollment)
            && !itinerary.has_driving(DaysAhead::TODAY)
        {
            Stay::Here
        } else {
            Stay::AtBase
        };
        with_measurements(car, |state, measurements| {
            let errands = itinerary.driving(DaysAhead::TODAY)?;
            let mut days = vec![itinerary.driving(DaysAhead::TOMORROW)?];
            let after_tomorrow = days_after_tomorrow(itinerary.round_trip());
            let covers_round_trip = after_tomorrow.is_some();
            days.extend(after_tomorrow.into_iter().flatten());

            let plug = stay.plug(state.charging);
            let snapshot = Snapshot { plug, ..snapshot(state, context.enrollment) };
            let (tour, allowances) = (Tour { errands, days }, allowances(context.enrollment));
            let timeline =
                measurements.timeline(&snapshot, &tour, allowances).map_err(energy_code)?;
            let measurements = measurements.clone();
            Ok(Self { measurements, snapshot, timeline, covers_round_trip, tour, allowances, stay })
        })
    }

    /// The limit to raise to, when the car lacks charge for tomorrow and `limit` is in the way.
    pub(crate) fn raise_above(&self, limit: Limit) -> Option<Limit> {
        let target = Limit::new(self.timeline.target);
        target.filter(|target| self.timeline.shortfall > 0 && *target > limit)
    }

    /// Whether the car can charge before it leaves.
    pub(crate) fn can_charge(&self) -> bool {
        self.snapshot.plug != Plug::OutOfReach
    }

    /// The same car after a command, with the limit that it then has and the way it then charges.
    pub(crate) fn after_command(&self, limit: Limit, charging: Charging) -> Self {
        let (limit, plug) = (Percent(limit.get().into()), self.stay.plug(charging));
        let snapshot = Snapshot { limit, plug, ..self.snapshot };
        Self { timeline: self.supposing(snapshot), snapshot, ..self.clone() }
    }

    /// The snapshot with a limit that is high enough for tomorrow, whoever sets it.
    pub(crate) fn with_enough_limit(&self) -> Snapshot {
        let limit = self.snapshot.limit.0.max(self.timeline.target.into());
        Snapshot { limit: Percent(limit), ..self.snapshot }
    }

    /// The timeline whose best case a poll reports. A car that is charging goes up to the limit that
    /// it has. Any other may yet be raised, as well as plugged in or started.
    pub fn best_case(&self) -> Timeline {
        match self.snapshot.plug {
            Plug::Charging { .. } if self.timeline.expected.is_some() => self.timeline.clone(),
            _ => self.supposing(self.with_enough_limit()),
        }
    }

    /// The timeline of the same driving from another snapshot.
    pub(crate) fn supposing(&self, snapshot: Snapshot) -> Timeline {
        // The driving has been priced once already, and a snapshot holds only checked numbers.
        let timeline = self.measurements.timeline(&snapshot, &self.tour, self.allowances);
        timeline.unwrap_or_else(|_| self.timeline.clone())
    }
}

impl Stay {
    fn plug(self, charging: Charging) -> Plug {
        match (self, charging) {
            (Self::FurtherOn, _) | (Self::Here, Charging::Disconnected) => Plug::OutOfReach,
            _ => plug(charging),
        }
    }
}

/// The rest of the round trip, a day at a time. `None` when it is not known.
fn days_after_tomorrow(round_trip: &RoundTrip) -> Option<Vec<Vec<TimedLeg>>> {
    match round_trip {
        RoundTrip::EndsTomorrow => Some(Vec::new()),
        RoundTrip::GoesOn { later, road_back } => {
            let days = later.chunk_by(|one, next| one.0 == next.0);
            let days = days.map(|day| day.iter().map(|(_, leg)| *leg).collect());
            Some(days.chain(road_back.map(|leg| vec![leg])).collect())
        }
        RoundTrip::Unknown | RoundTrip::Unread(_) => None,
    }
}

/// Works from a car's fresh state and its measurements. `None` when those were not asked for.
fn with_measurements<T>(
    car: &CarFacts,
    work: impl FnOnce(&CarState, &Measurements) -> Result<T, Code>,
) -> Option<Result<T, Code>> {
    Some(match car.fresh_observation() {
        Err(code) => Err(code),
        Ok(observation) => match car.measurements.as_ref()? {
            Err(code) => Err(*code),
            Ok(measurements) => work(&observation.state, measurements),
        },
    })
}

/// One day's driving by itself, from a battery that `charge` makes of the car's own.
pub(crate) fn day_alone(
    context: &Context<'_>,
    car: &CarFacts,
    itinerary: &Itinerary,
    day: DaysAhead,
    charge: fn(Snapshot) -> Snapshot,
) -> Option<Result<Timeline, Code>> {
    with_measurements(car, |state, measurements| {
        let tour = Tour { errands: Vec::new(), days: vec![itinerary.driving(day)?] };
        let snapshot = charge(snapshot(state, context.enrollment));
        measurements.timeline(&snapshot, &tour, allowances(context.enrollment)).map_err(energy_code)
    })
}

/// One day's driving by itself, from a full battery. `None` when the car was not measured.
pub fn day_from_full(
    context: &Context<'_>,
    car: &CarFacts,
    itinerary: &Itinerary,
    day: DaysAhead,
) -> Option<Result<Timeline, Code>> {
    day_alone(context, car, itinerary, day, |snapshot| Snapshot {
        level: Percent(100.0),
        hidden: Percent(0.0),
        plug: Plug::Complete,
        ..snapshot
    })
}

/// The owner's allowances.
pub fn allowances(enrollment: &Enrollment) -> Allowances {
    Allowances {
        cold: enrollment.cold_buffer_fraction,
        highway: enrollment.highway_buffer_fraction,
        reserve: Percent(enrollment.reserve_percent),
    }
}

/// A cached state as the timeline takes it.
pub fn snapshot(state: &CarState, enrollment: &Enrollment) -> Snapshot {
    Snapshot {
        at: state.at,
        level: Percent(state.level),
        hidden: Percent(state.level - state.usable),
        limit: Percent(state.limit),
        plug: plug(state.charging),
        usual_rate: enrollment.charge_rate_kw.map(Kw),
        outside: state.outside.map(Celsius),
    }
}

fn plug(charging: Charging) -> Plug {
    match charging {
        Charging::Disconnected => Plug::Unplugged,
        Charging::Complete => Plug::Complete,
        Charging::Flowing(power) => Plug::Charging { power: power.map(Kw) },
        Charging::FastCharger => Plug::FastCharger,
        Charging::Scheduled(schedule) => Plug::Waiting { until: schedule.starts },
        Charging::NoPower | Charging::Stopped | Charging::Unknown => Plug::Waiting { until: None },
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
