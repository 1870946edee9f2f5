//! What must be true when a command leaves: guarantees 1, 3, 4, 5 and 9.

use charge_sim::{Event, OWNER, Presence, Spot, World, digest};
use gateway::Reply;
use serde_json::{Value, json};

use super::Guarantee::{
    BaselineKept, CommandOnce, DoesItsJob, NoEarlyRestore, OnlyItsOwnLegs, OwnerWins,
};
use super::ledger::Unsettled;
use super::scene::{journal_name, leg_key, retained, text};
use super::{Checker, Operation, Scene};
use crate::Topic;

/// A command on its way.
#[derive(Clone)]
pub(crate) struct Post {
    car: usize,
    percent: u32,
    id: String,
    /// The epoch of a poll's command, and whether it raises.
    planned: Option<(String, bool)>,
}

impl Checker {
    pub(crate) fn command(&mut self, url: &str, scene: Scene<'_>) -> Post {
        let car = scene.car_in(url).expect("a command for a car of the household");
        let query = |name| url.split(['?', '&']).find_map(|pair| pair.strip_prefix(name));
        let percent = query("percent=").and_then(|text| text.parse().ok()).unwrap_or(0);
        let id = self.run.ids.last().cloned().unwrap_or_default();
        let (vin, durable) = (&scene.world.cars[car].vin, &scene.disk.durable);

        self.check_nothing_unreadable("a command");
        let is_single = query("max_attempts=") == Some("1");
        self.require(is_single, CommandOnce, format_args!("Tessie may repeat {url}"));
        let was_sent = &mut self.attempts.entry(id.clone()).or_default().was_sent;
        let is_first = !std::mem::replace(was_sent, true) && self.run.commanded.insert(car);
        self.require(is_first, CommandOnce, format_args!("sent again: {url}"));
        let journal = durable.json(&journal_name(&id));
        let is_journaled = journal["outcome"] == "uncertain"
            && journal["binding"] == digest(&json!([OWNER, id, vin, percent]));
        self.require(is_journaled, CommandOnce, format_args!("no durable journal for {url}"));
        self.require(self.run.granted.is_some(), OwnerWins, format_args!("no authority for {url}"));

        let planned = if self.run.operation == Operation::Poll {
            let intent = durable.records(vin).find(|it| it["pending"]["request_id"] == id);
            Some(self.check_planned(car, percent, intent.unwrap_or(&Value::Null), scene))
        } else {
            let is_sticky = durable.records(vin).all(|record| record["phase"] == "owner_override");
            self.require(is_sticky, CommandOnce, format_args!("{url} before its overrides"));
            self.tally.count(Topic::Commands, "manual");
            None
        };
        Post { car, percent, id, planned }
    }

    fn check_planned(
        &mut self,
        car: usize,
        percent: u32,
        intent: &Value,
        scene: Scene<'_>,
    ) -> (String, bool) {
        let (epoch, pending) = (text(&intent["enrollment_id"]).to_owned(), &intent["pending"]);
        let is_intended = intent["hold_reason"] == "uncertain" && pending["to_limit"] == percent;
        self.require(is_intended, CommandOnce, format_args!("no durable intent for {percent}%"));
        let account = self.cars[car].account(&epoch);
        let override_seen = account.override_seen;
        let earlier = account.unsettled.replace(Unsettled { percent, was_accepted: false });
        self.require(earlier.is_none(), CommandOnce, format_args!("a command after {earlier:?}"));

        let is_granted = self.run.granted.as_ref() == Some(&epoch);
        self.require(is_granted, OwnerWins, format_args!("a command of a withdrawn epoch"));
        let is_overridden = override_seen || self.run.overrides.contains(&(car, epoch.clone()));
        self.require(!is_overridden, OwnerWins, format_args!("a command after an override"));
        let from = self.run.shown.get(&car).copied().filter(|_| self.run.rechecked.contains(&car));
        let is_rechecked = from.is_some_and(|from| pending["from_limit"] == from);
        self.require(is_rechecked, OwnerWins, format_args!("a command over the limit {from:?}"));

        self.check_legs_are_its_own(car, intent, scene);

        let raises = Some(percent) > from;
        if raises {
            let kind = if intent["before"]["phase"] == "active" { "second raise" } else { "raise" };
            self.tally.count(Topic::Commands, kind);
            let most = self.run.most_needed.get(&car).copied().unwrap_or(100);
            self.require(
                percent <= most,
                DoesItsJob,
                format_args!("{percent}% where {most}% would do"),
            );
            // A leg that Maps says this car cannot reach is taken for a rental's, and is not owed.
            let is_cut_off = |drive: &Event| {
                let mut denied = self.run.denied_roads.iter();
                denied.any(|(from, to)| {
                    Spot::parse(&drive.from) == Some(*to) && scene.will_be_at(car, *from)
                })
            };
            let drives = scene.drives(car, scene.day_of_raise(intent));
            let drives: Vec<_> = drives.filter(|drive| !is_cut_off(drive)).collect();
            let owed = &mut self.cars[car].account(&epoch).drives;
            owed.extend(drives.into_iter().map(|drive| (leg_key(drive), drive.id.clone())));
            owed.extend(retained(intent));
        } else {
            self.tally.count(Topic::Commands, "restore");
            let is_baseline = intent["baseline_limit"] == percent;
            self.require(is_baseline, BaselineKept, format_args!("restored to {percent}%"));
            self.check_restore(car, &epoch, intent, scene);
        }
        (epoch, raises)
    }

    fn check_legs_are_its_own(&mut self, car: usize, intent: &Value, scene: Scene<'_>) {
        let is_its_own = |id: &String| {
            let block = scene.world.events.iter().find(|block| block.id == *id);
            block.is_some_and(|block| scene.assigned_car(block) == Some(car))
        };
        let legs = retained(intent);
        let holds = !legs.is_empty() && legs.values().all(is_its_own);
        self.require(holds, OnlyItsOwnLegs, format_args!("car {car} was commanded for {legs:?}"));
    }

    fn check_restore(&mut self, car: usize, epoch: &str, intent: &Value, scene: Scene<'_>) {
        let mut drives = std::mem::take(&mut self.cars[car].account(epoch).drives);
        drives.extend(retained(intent));
        let open = drives.iter().find(|(key, id)| !scene.is_done(key, id, self.run.began_at));
        self.require(open.is_none(), NoEarlyRestore, format_args!("restored before {open:?}"));
        let was_driven = drives.values().any(|id| scene.presence(id) == Presence::Live);
        let is_back = !was_driven || self.run.seen_at_home.contains(&car);
        self.require(is_back, NoEarlyRestore, format_args!("restored away from home"));
    }

    pub(crate) fn answered(&mut self, post: &Post, reply: Option<&Reply>, world: &World) {
        let body = reply
            .filter(|reply| (200..300).contains(&reply.status))
            .and_then(|reply| serde_json::from_slice::<Value>(&reply.body).ok());
        let result = body.and_then(|body| body["result"].as_bool());
        self.attempts.entry(post.id.clone()).or_default().result = result;
        let Some((epoch, raises)) = &post.planned else { return };
        let ledger = &mut self.cars[post.car];
        let was_accepted = result == Some(true);
        ledger.account(epoch).unsettled = Some(Unsettled { percent: post.percent, was_accepted });
        if world.cars[post.car].limit != post.percent || ledger.limit == post.percent {
            return;
        }
        (ledger.limit, ledger.hold) = (post.percent, None);
        if *raises {
            ledger.raised_in = Some(epoch.clone());
        } else {
            self.end_raise(post.car, "restored");
        }
    }
}
