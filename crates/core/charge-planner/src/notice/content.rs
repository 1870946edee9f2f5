//! The whole notice, and when it waits.

use charge_types::{Charging, Code, Day};
use energy_estimate::Km;
use serde::{Deserialize, Serialize};

use super::line::Line;
use super::lines::{is_starting_to_charge, lines};
use crate::{CarFacts, Context, DaysAhead, Kind, Outcome};

/// The evening's news.
#[derive(Clone, Debug, PartialEq)]
pub struct NoticeContent {
    /// The home day of the evening.
    pub day: Day,
    /// Why the whole plan is held, once it is late enough to say so and if tomorrow may have a drive.
    pub plan_hold: Option<Code>,
    /// The cars that have a line.
    pub cars: Vec<CarNews>,
    /// Whether more news may come, so that the one notice should not be spent yet.
    pub waiting: bool,
}

/// The lines about one car.
#[derive(Clone, Debug, PartialEq)]
pub struct CarNews {
    /// Its alias, which is outside text.
    pub name: String,
    /// Tomorrow's driving, where it is known.
    pub trip: Option<TripNews>,
    /// At least one line.
    pub lines: Vec<Line>,
}

/// Tomorrow's driving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TripNews {
    /// How far.
    pub distance: Km,
    /// The charge that it takes, which may pass 100.
    pub required: u32,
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
    /// More news may come.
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
            Some(content) if content.waiting => Self::Waiting,
            Some(_) => Self::Due,
        }
    }
}

impl NoticeContent {
    /// `None` outside the evening, and when there is no line.
    pub fn new<'a>(
        context: &Context<'_>,
        cars: impl IntoIterator<Item = (&'a CarFacts, &'a Outcome)>,
    ) -> Option<Self> {
        if !context.time.evening {
            return None;
        }
        let (mut news, mut is_more_to_come) = (Vec::new(), context.plan_hold.is_some());
        for (car, outcome) in cars {
            // No later poll can tell that the automation has only just turned off, so that car gives
            // no reason to wait. If another does, the news comes with this car's next line instead.
            is_more_to_come |=
                !outcome.has_just_turned_off(car) && has_news_to_come(context, car, outcome);
            let lines = lines(context, car, outcome);
            if !lines.is_empty() {
                let trip = outcome.need.map(|need| TripNews {
                    distance: need.tomorrow.distance,
                    required: need.tomorrow.required,
                });
                news.push(CarNews { name: car.vehicle.alias.clone(), trip, lines });
            }
        }
        let is_late = context.time.is_late();
        let plan_hold = context.plan_hold.filter(|_| is_late && !context.is_tomorrow_free);
        (plan_hold.is_some() || !news.is_empty()).then_some(Self {
            day: context.time.today,
            plan_hold,
            cars: news,
            waiting: is_more_to_come && !is_late,
        })
    }
}

/// Whether a later poll may have something else to say about a car that drives tomorrow.
fn has_news_to_come(context: &Context<'_>, car: &CarFacts, outcome: &Outcome) -> bool {
    if !car.itinerary.has_legs(DaysAhead::TOMORROW) {
        return false;
    }
    let (Some(need), Ok(observation)) = (&outcome.need, &car.observation) else { return true };
    let has_failed_read =
        observation.location_failure().is_some() || car.retained.failure.is_some();
    has_failed_read
        || outcome.is_postponed
        || outcome.kind == Kind::Unconfirmed
        || observation.is_moving()
        || observation.has_just_arrived()
        || observation.state.charging == Charging::Unknown
        || car.itinerary.has_driving(DaysAhead::TODAY)
        || is_starting_to_charge(context, outcome, need, observation)
}
