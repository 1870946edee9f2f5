//! What the history last says about each car.

use std::collections::{BTreeMap, BTreeSet};

use charge_planner::Item;
use charge_types::{Code, Limit, Timestamp, Vin};
use enrollment::Policy;
use poll_history::{Entry, History};

/// One car in the history. A field is `None` where no poll has noted it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LastSeen {
    /// Its name when Tessie last answered about it.
    pub name: Option<String>,
    /// When that was.
    pub at: Option<Timestamp>,
    /// Its limit then.
    pub limit: Option<Limit>,
    /// Its charge then, in percent.
    pub charge_percent: Option<u32>,
    /// Why the latest poll that asked about it left it alone, if it did.
    pub hold: Option<Code>,
}

/// By VIN: the cars `on_record`, and the others that Tessie answered about most recently.
pub(crate) fn last_seen(
    history: &History,
    policy: &Policy,
    on_record: &[&Vin],
    now: Timestamp,
) -> BTreeMap<String, LastSeen> {
    let mut cars = BTreeMap::<String, LastSeen>::new();
    let mut wanted: BTreeSet<_> = on_record.iter().map(|vin| vin.to_string()).collect();
    // An item has no VIN, so these wait by name until some entry tells whose they are.
    let mut latest_items = BTreeMap::<String, (Timestamp, Item)>::new();
    // A history that cannot be read is reported with the last poll.
    let _ = history.find_latest(now, |Entry { last_at, result, .. }| {
        if cars.is_empty() {
            wanted.extend(result.names.keys().cloned());
        }
        for (vin, name) in result.names.into_iter().filter(|(vin, _)| wanted.contains(vin)) {
            let seen = LastSeen {
                at: Some(last_at),
                limit: result.items.iter().find(|it| it.vehicle == name).and_then(|it| it.limit),
                charge_percent: result.charges.get(&vin).copied(),
                name: Some(name),
                hold: None,
            };
            cars.entry(vin).or_insert(seen);
        }
        for item in result.items {
            latest_items.entry(item.vehicle.clone()).or_insert((last_at, item));
        }
        (!cars.is_empty() && cars.len() == wanted.len()).then_some(())
    });
    for vin in wanted {
        // Polls call a car by its offline name once the fleet no longer has it.
        let offline = Vin::parse(&vin).map(|vin| policy.offline_name(&vin).alias);
        let car = cars.entry(vin).or_default();
        let items = car.name.iter().chain(&offline).filter_map(|name| latest_items.get(name));
        let latest = items.max_by_key(|(at, _)| *at).map(|(_, item)| item);
        let is_left_alone = |item: &&Item| item.needs_operator();
        car.hold = latest.filter(is_left_alone).and_then(|item| item.code);
    }
    cars
}
