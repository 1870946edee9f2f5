//! What `--quiet` polls have already printed today.

use std::collections::BTreeSet;

use charge_types::{Code, Day};
use serde::{Deserialize, Serialize};

/// The holds and refusals that have been printed on one day at home.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Printed {
    day: String,
    /// Each code with its car's name, or with none for a refusal of the whole poll.
    codes: BTreeSet<(Option<String>, Code)>,
}

impl Printed {
    /// The stored list if it is sound and of this day, else an empty one, so that in doubt
    /// everything is printed.
    pub(crate) fn of_day(day: Day, stored: &[u8]) -> Self {
        let day = day.to_string();
        let stored = serde_json::from_slice::<Self>(stored).ok();
        stored.filter(|it| it.day == day).unwrap_or(Self { day, codes: BTreeSet::new() })
    }

    /// Notes a code, and says whether that is the first time today.
    pub fn is_new(&mut self, car: Option<&str>, code: Code) -> bool {
        self.codes.insert((car.map(str::to_owned), code))
    }
}
