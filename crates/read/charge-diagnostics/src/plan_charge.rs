//! A plan's forecast for one car: its figures, and its charge over time.

use charge_planner::Forecast;
use charge_types::Timestamp;
use energy_estimate::{Activity, Timeline};
use serde::Serialize;

/// From tomorrow's kilometres to the limit that they need, and on to the whole round trip.
#[derive(Serialize)]
pub struct Arithmetic {
    /// Tomorrow's driving.
    pub distance_km: f64,
    /// The measured consumption.
    pub consumption_kwh_per_km: f64,
    /// The margin.
    pub multiplier: f64,
    /// Whether the trip's speed or cold set that, and not the allowances alone.
    #[serde(skip)]
    pub is_above_allowances: bool,
    /// The product of those three, with what starting each short leg costs.
    pub energy_kwh: f64,
    /// The measured capacity.
    pub capacity_kwh: f64,
    /// The energy as a share of that.
    pub trip_percent: f64,
    /// The charge to arrive with.
    pub reserve_percent: f64,
    /// What today's remaining driving will use.
    pub today_percent: f64,
    /// The usable charge that is left after it, and after standing unplugged until the departure.
    pub on_hand_percent: f64,
    /// The limit that covers tomorrow.
    pub target_percent: u32,
    /// All the driving until the car is back, if that is known.
    pub round_trip_km: Option<f64>,
    /// What it loses while parked on that trip.
    pub parked_loss_percent: Option<f64>,
}

impl Arithmetic {
    pub(crate) fn of(
        Forecast { measurements, timeline, covers_round_trip, .. }: &Forecast,
    ) -> Self {
        let (tomorrow, whole) =
            (timeline.first_day, covers_round_trip.then_some(timeline.whole_trip));
        Self {
            distance_km: tomorrow.distance.0,
            consumption_kwh_per_km: measurements.consumption().0,
            multiplier: tomorrow.multiplier,
            is_above_allowances: tomorrow.is_hard,
            energy_kwh: tomorrow.energy.0,
            capacity_kwh: measurements.capacity().0,
            trip_percent: tomorrow.trip.0,
            reserve_percent: tomorrow.reserve.0,
            today_percent: timeline.errands.0,
            on_hand_percent: timeline.on_hand.0,
            target_percent: timeline.target,
            round_trip_km: whole.map(|whole| whole.distance.0),
            parked_loss_percent: whole.map(|whole| whole.parked_loss.0),
        }
    }
}

/// A car's usable charge from now until it is home again, with the fewest stops.
#[derive(Serialize)]
pub struct ChargeLine {
    /// Whether this is what the car will do if nothing changes. If not, it is the best that it can do.
    pub expected: bool,
    /// The limit that it charges to before it leaves.
    pub limit_percent: f64,
    /// The charge to arrive with.
    pub reserve_percent: f64,
    /// The corners of the line.
    pub points: Vec<ChargePoint>,
}

/// One corner of that line.
#[derive(Clone, Copy, Serialize)]
pub struct ChargePoint {
    /// When.
    pub at: Timestamp,
    /// The charge then.
    pub percent: f64,
    /// What the car has done since the point before.
    pub after: Activity,
}

impl ChargeLine {
    /// The best case of `timeline`, which is `forecast`'s own or one with a higher limit.
    pub(crate) fn of(forecast: &Forecast, timeline: &Timeline) -> Self {
        let (best, limit) = (timeline.best.bound(), forecast.snapshot.limit.0);
        let point = |point: energy_estimate::Point| ChargePoint {
            at: point.at,
            percent: point.level.0,
            after: point.after,
        };
        Self {
            expected: forecast.timeline.expected.is_some_and(|expected| expected.percent() == best),
            limit_percent: if best > forecast.timeline.best.bound() {
                timeline.target.into()
            } else {
                limit
            },
            reserve_percent: timeline.first_day.reserve.0,
            points: timeline.at_best.points().map(point).collect(),
        }
    }
}
