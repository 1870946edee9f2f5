//! The whole notice.

use charge_types::{Code, Day, Vin};
use chrono::NaiveDateTime;
use energy_estimate::{Km, Plug};
use serde::{Deserialize, Serialize};

use super::line::Line;
use super::rules::lines;
use super::situation::Situation;
use super::timing::{WaitsFor, bedtime, waits_for};
use crate::facts::Context;
use crate::forecast::Forecast;
use crate::itinerary::{Itinerary, RoundTrip};
use crate::outcome::PolledCar;

/// The evening's news.
#[derive(Clone, Debug, PartialEq)]
pub struct NoticeContent {
    /// The home day of the evening.
    pub day: Day,
    /// Why the whole plan is held, from bedtime and if tomorrow may have a drive.
    pub plan_hold: Option<Code>,
    /// The cars that have a line, the urgent ones first.
    pub cars: Vec<CarNews>,
    /// Why the one notice should not be spent yet.
    pub waits_for: Option<WaitsFor>,
}

/// The lines about one car.
#[derive(Clone, Debug, PartialEq)]
pub struct CarNews {
    /// The car.
    pub vin: Vin,
    /// Its alias, which is outside text.
    pub name: String,
    /// Its trip, if it has one that could be forecast.
    pub trip: Option<TripNews>,
    /// At least one line.
    pub lines: Vec<Line>,
    /// Whether any of them is urgent.
    pub is_urgent: bool,
}

/// The trip that begins tomorrow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TripNews {
    /// When the car leaves, on the home clock, if that is known.
    pub departs: Option<NaiveDateTime>,
    /// How far it goes tomorrow.
    pub distance: Km,
    /// The charge that this takes, which may pass 100.
    pub required: u32,
    /// The whole round trip, if that is longer.
    pub whole: Option<WholeTripNews>,
    /// Whether the trip goes on after tomorrow, and the rest of it could not be worked out.
    pub is_way_back_unknown: bool,
    /// What it has to leave with.
    pub charge: Charge,
}

/// A round trip that does not end tomorrow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WholeTripNews {
    /// How far it goes.
    pub distance: Km,
    /// The charge that it takes, which may pass 100.
    pub required: u32,
    /// The day on which the car is back, unless it takes a road back that has no block.
    pub ends: Option<Day>,
}

/// A car's charge at departure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Charge {
    /// It is charging, and should reach this.
    Expected(u32),
    /// It has this on hand, and is not known to gain any.
    OnHand(u32),
}

impl TripNews {
    fn new(context: &Context<'_>, itinerary: &Itinerary, forecast: &Forecast) -> Self {
        let (timeline, time) = (&forecast.timeline, context.time);
        let whole = |ends| WholeTripNews {
            distance: timeline.whole_trip.distance,
            required: timeline.whole_trip.required,
            ends,
        };
        let is_time_known = itinerary.departure().is_some_and(|(_, is_guessed)| !is_guessed);
        Self {
            departs: is_time_known.then(|| time.home.local(timeline.departs)),
            distance: timeline.first_day.distance,
            required: timeline.first_day.required,
            whole: match itinerary.round_trip() {
                RoundTrip::GoesOn { road_back: Some(_), .. } => Some(whole(None)),
                trip @ RoundTrip::GoesOn { .. } => {
                    Some(whole(Some(time.today.ahead(trip.last_day().0))))
                }
                _ => None,
            },
            is_way_back_unknown: !forecast.covers_round_trip,
            charge: match (forecast.snapshot.plug, timeline.expected) {
                (Plug::Charging { .. }, Some(expected)) => {
                    Charge::Expected(expected.rounded_down())
                }
                _ => Charge::OnHand(timeline.on_hand.0 as u32),
            },
        }
    }
}

/// Where the evening's notice stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeState {
    /// There is nothing to tell.
    #[default]
    None,
    /// The day's one notice has been used.
    Spent,
    /// It goes at bedtime, or when more news has come.
    Waiting,
    /// It should be sent now. Only `plan` reports this: a poll goes on to send it.
    Due,
    /// The host's send resolved.
    Submitted,
    /// The day's notice is used, and the owner may or may not have the message.
    Uncertain,
}

impl NoticeState {
    /// What to do with the evening's news, if there is any.
    pub fn of(content: Option<&NoticeContent>, is_spent: bool) -> Self {
        match content {
            None => Self::None,
            Some(_) if is_spent => Self::Spent,
            Some(content) if content.waits_for.is_some() => Self::Waiting,
            Some(_) => Self::Due,
        }
    }
}

impl NoticeContent {
    /// `None` outside the evening, and when there is no line.
    pub fn new(context: &Context<'_>, cars: &[PolledCar<'_>]) -> Option<Self> {
        if !context.time.evening {
            return None;
        }
        let is_bedtime = context.time.now >= bedtime(context, cars.iter().map(|polled| polled.car));
        let cars: Vec<_> =
            cars.iter().map(|car| Situation::new(context, car, is_bedtime)).collect();
        let mut news: Vec<_> = cars.iter().filter_map(CarNews::of).collect();
        news.sort_by_key(|car| !car.is_urgent);
        let has_urgent_line = news.iter().any(|car| car.is_urgent);
        let plan_hold = context.plan_hold.filter(|_| is_bedtime && !context.is_tomorrow_free);
        (plan_hold.is_some() || !news.is_empty()).then(|| Self {
            day: context.time.today,
            plan_hold,
            cars: news,
            waits_for: waits_for(context, &cars, is_bedtime, has_urgent_line),
        })
    }
}

impl CarNews {
    fn of(car: &Situation<'_>) -> Option<Self> {
        let ((lines, is_urgent), routed) = (lines(car), car.polled.car);
        let trip = match car.polled.likely_forecast().filter(|_| lines.contains(&Line::NotOurs)) {
            Some(likely) => Some(TripNews::new(car.context, routed.fullest_itinerary(), &likely)),
            None => {
                car.forecast.as_ref().map(|own| TripNews::new(car.context, &routed.itinerary, own))
            }
        };
        let (vin, name) = (routed.facts.vehicle.vin.clone(), routed.facts.vehicle.alias.clone());
        (!lines.is_empty()).then_some(Self { vin, name, trip, lines, is_urgent })
    }
}
