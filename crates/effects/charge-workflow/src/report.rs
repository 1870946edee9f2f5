//! A poll's result.

use std::collections::BTreeMap;

use charge_planner::{Context, Item, NoticeState, PolledCar};
use charge_types::{Refusal, Vin};
use notice_text::Gist;
use serde::Serialize;

/// What a poll did. The first four fields are its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// Limits confirmed changed.
    pub changed: u32,
    /// Items that are held, unconfirmed or deferred.
    pub held: usize,
    /// What became of the notice.
    pub notice: NoticeState,
    /// The cars that the poll asked about.
    pub items: Vec<Item>,
    /// The notice, if this poll sent it.
    #[serde(skip)]
    pub notice_text: Option<String>,
    /// The lines that this poll's facts call for, whether or not it sent them.
    #[serde(skip)]
    pub lines: Vec<Gist>,
    /// The names of the cars whose override this poll was the first to see.
    #[serde(skip)]
    pub new_overrides: Vec<String>,
    /// The names of the cars that Tessie answered about.
    #[serde(skip)]
    pub names: BTreeMap<Vin, String>,
    /// The charge that each of those cars showed, in whole percent.
    #[serde(skip)]
    pub charges: BTreeMap<Vin, u32>,
}

/// A poll that ended as a refusal, with whatever it had done by then.
#[derive(Clone, Debug, PartialEq)]
pub struct RefusedPoll {
    /// Why.
    pub refusal: Refusal,
    /// What it did all the same. A held plan blocks only commands, so this can be a lot.
    pub report: Box<Report>,
}

impl From<RefusedPoll> for Refusal {
    fn from(refused: RefusedPoll) -> Self {
        refused.refusal
    }
}

impl Report {
    pub(crate) fn add(&mut self, context: &Context<'_>, polled: &PolledCar<'_>) {
        let (item, car) = (Item::new(context, polled), &polled.car.facts);
        self.changed += polled.confirmed().count() as u32;
        self.held += usize::from(item.is_held());
        if polled.is_new_override() {
            self.new_overrides.push(item.vehicle.clone());
        }
        if let Ok(observation) = &car.observation {
            self.charges.insert(car.vehicle.vin.clone(), observation.state.level as u32);
            self.names.insert(car.vehicle.vin.clone(), item.vehicle.clone());
        }
        self.items.push(item);
    }
}
