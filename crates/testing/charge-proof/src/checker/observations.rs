//! What the product was shown, and which of it was an override.

use charge_sim::Spot;
use charge_types::Code;
use gateway::{Get, Reply};
use serde_json::Value;

use super::scene::{percent, text};
use super::{Checker, Operation, Scene};

/// The ages, in milliseconds, at which a cached state counts as an observation.
const AWAKE_AGE: i64 = 15 * 60_000;
const ASLEEP_AGE: i64 = 14 * 24 * 3_600_000;
const FUTURE_AGE: i64 = -2 * 60_000;

impl Checker {
    /// Takes in limits that changed by no command of a poll's.
    pub(crate) fn watch_limits(&mut self, scene: Scene<'_>) {
        self.cars.resize_with(scene.world.cars.len(), Default::default);
        for (index, car) in scene.world.cars.iter().enumerate() {
            if self.cars[index].limit != car.limit {
                self.cars[index].limit = car.limit;
                self.cars[index].excuse_overrides();
                self.end_raise(index, "changed by the owner");
            }
        }
    }

    pub(crate) fn replies(
        &mut self,
        gets: &[Get],
        replies: &[Result<Reply, Code>],
        scene: Scene<'_>,
    ) {
        self.run.made_request = true;
        let mut states = Vec::new();
        for (Get { url, .. }, reply) in gets.iter().zip(replies) {
            let Some(reply) = reply.as_ref().ok().filter(|it| it.status == 200) else { continue };
            let json = || serde_json::from_slice::<Value>(&reply.body).unwrap_or_default();
            let path = url.split('?').next().unwrap_or_default();
            match (path.rsplit('/').next(), scene.car_in(path)) {
                (Some("state"), Some(car)) => states.push((car, json())),
                (Some("status"), Some(car)) => {
                    if let Some(status) = json()["status"].as_str() {
                        self.run.asleep.insert(car, status.ends_with("sleep"));
                    }
                }
                (Some("json"), None)
                    if String::from_utf8_lossy(&reply.body).contains("ZERO_RESULTS") =>
                {
                    let query =
                        || form_urlencoded::parse(url.split_once('?').unwrap().1.as_bytes());
                    let place = |name| Spot::parse(&query().find(|(key, _)| key == name)?.1);
                    self.run.denied_roads.extend(place("origins").zip(place("destinations")));
                }
                _ => {}
            }
            if let Some(car) = scene.car_in(path).filter(|car| scene.is_parked_at_home(*car)) {
                self.run.seen_at_home.insert(car);
            }
        }
        for (car, state) in states {
            self.observe(car, &state["charge_state"], scene);
        }
    }

    fn observe(&mut self, car: usize, charge: &Value, scene: Scene<'_>) {
        // The contract's observations are of bounded age, and the bound depends on the status.
        let Some(at) = charge["timestamp"].as_i64() else { return };
        let asleep = self.run.asleep.get(&car) == Some(&true);
        let ages = FUTURE_AGE..=if asleep { ASLEEP_AGE } else { AWAKE_AGE };
        let shown = percent(&charge["charge_limit_soc"]);
        // A limit outside 50 to 100, or a state without its level, holds the car unobserved.
        let is_whole = (50..=100).contains(&shown) && charge["battery_level"].is_number();
        if !is_whole || !ages.contains(&(scene.now.timestamp_millis() - at)) {
            return;
        }
        self.run.shown.insert(car, shown);
        self.run.rechecked.insert(car);

        let (record, epoch) = (scene.record(car), scene.host.epoch());
        let pending = &record["pending"];
        let is_changed = match (text(&record["phase"]), text(&record["hold_reason"])) {
            ("idle", _) => record["baseline_limit"] != shown,
            ("active", _) => record["managed_limit"] != shown,
            // This is the preflight, where nothing has been sent that could explain a change.
            ("held", "uncertain")
                if self.run.ids.iter().any(|id| pending["request_id"] == **id) =>
            {
                pending["from_limit"] != shown
            }
            ("held", _) => {
                pending["attempted_at"].as_f64().is_some_and(|attempted| at as f64 >= attempted)
                    && pending["from_limit"] != shown
                    && pending["to_limit"] != shown
            }
            _ => false,
        };
        if is_changed && self.run.operation == Operation::Poll {
            self.run.overrides.insert((car, epoch.to_owned()));
        }
        for account in self.cars[car].accounts.values_mut() {
            account.unsettled.take_if(|sent| sent.was_accepted && sent.percent == shown);
        }
    }

    /// An override binds every later run, unless the run that saw it could not write it down.
    pub(super) fn keep_overrides(&mut self, scene: Scene<'_>) {
        for (car, epoch) in self.run.overrides.iter().filter(|_| !self.run.is_interrupted) {
            self.cars[*car].account(epoch).override_seen = true;
        }
        for (car, ledger) in scene.world.cars.iter().zip(&mut self.cars) {
            let records = scene.disk.durable.records(&car.vin);
            for record in records.filter(|record| record["phase"] == "owner_override") {
                ledger.account(text(&record["enrollment_id"])).override_seen = true;
            }
        }
    }
}
