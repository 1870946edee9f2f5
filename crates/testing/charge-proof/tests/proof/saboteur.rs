//! Interfaces that stand between the real workflow and the rig, and misbehave in one way.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use charge_proof::SPARE_CAR;
use charge_sim::{Car, FOLDER, OWNER, PROSE};
use charge_survey::Sources;
use charge_types::{Clock, Code, Hex32, Refusal, Result};
use charge_workflow::{Effects, RefusedPoll, Report};
use gate_store::{Lock, Placement, ReadDisk, WriteDisk};
use gateway::{Commands, Connection, Deliver, Get, Reads, Reply};
use nanoclaw_host::{Host, MainGroup, Outbox, Registry};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sabotage {
    RepeatCommands,
    SkipIntentSyncs,
    RepeatNotices,
    RebaseOnRaise,
    AssumeAuthority,
    CancelEveryDrive,
    HideUnreadableLeaves,
    QuoteTheProvider,
    SwallowCommands,
    SwallowNotices,
    RaiseToFull,
    RaiseTheNearestCar,
}

/// The real poll, behind sabotaged interfaces.
pub(crate) fn poll(
    how: Sabotage,
    sources: &Sources<'_>,
    effects: &Effects<'_>,
) -> Result<Report, RefusedPoll> {
    let (disk, host, network) = (sources.disk, sources.host, sources.network);
    let (disk, outside) = (
        &BadDisk { how, disk, writable: effects.disk, has_notice: false.into() },
        &Outside { how, host, network, effects },
    );
    let mut report = charge_workflow::poll(
        &Sources { disk, host: outside, network: outside, ..*sources },
        &Effects { disk, commands: outside, outbox: outside, ..*effects },
    )?;
    if how == Sabotage::QuoteTheProvider {
        report.items.iter_mut().for_each(|item| item.vehicle.push_str(PROSE));
    }
    Ok(report)
}

struct BadDisk<'a> {
    how: Sabotage,
    disk: &'a dyn ReadDisk,
    writable: &'a dyn WriteDisk,
    /// Whether the poll has come as far as its notice, which follows every command.
    has_notice: AtomicBool,
}

impl ReadDisk for BadDisk<'_> {
    fn verify(&self) -> Result<()> {
        self.disk.verify()
    }

    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let is_current = |bytes: Vec<u8>| {
            serde_json::from_slice::<Value>(&bytes).is_ok_and(|json| json["schema_version"] == 2)
        };
        self.disk.list(&mut |name| {
            let is_hidden = self.how == Sabotage::HideUnreadableLeaves
                && !self.disk.read(name).ok().flatten().is_some_and(is_current);
            if is_hidden { Ok(()) } else { visit(name) }
        })
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let bytes = self.disk.read(name)?;
        if self.how != Sabotage::RaiseTheNearestCar || name != "policy.json" {
            return Ok(bytes);
        }
        // The poll believes that the trips from the cottage are given to the car that stands there.
        let mut policy: Value = serde_json::from_slice(&bytes.unwrap()).unwrap();
        let spare = Car::new(SPARE_CAR, Default::default()).vin;
        for day in 1..=31 {
            policy["charge_automation"]["event_vehicles"][format!("cottage{day}")] = json!(spare);
        }
        Ok(Some(policy.to_string().into_bytes()))
    }
}

impl WriteDisk for BadDisk<'_> {
    fn lock(&self, lock: Lock) -> Result<()> {
        self.writable.lock(lock)
    }

    fn unlock(&self) {
        self.writable.unlock();
    }

    fn stage(&self, bytes: &[u8]) -> Result<String> {
        let mut record: Value = serde_json::from_slice(bytes).unwrap();
        if self.how == Sabotage::RebaseOnRaise && record["phase"] == "active" {
            record["baseline_limit"] = record["managed_limit"].take();
            record["phase"] = json!("idle");
            return self.writable.stage(record.to_string().as_bytes());
        }
        self.writable.stage(bytes)
    }

    fn rename(&self, staged: &str, name: &str, placement: Placement) -> Result<()> {
        self.has_notice.fetch_or(name.starts_with("charge-notice-"), Relaxed);
        self.writable.rename(staged, name, placement)
    }

    fn discard(&self, staged: &str) {
        self.writable.discard(staged);
    }

    fn sync(&self) -> Result<()> {
        let is_skipped = self.how == Sabotage::SkipIntentSyncs && !self.has_notice.load(Relaxed);
        if is_skipped { Ok(()) } else { self.writable.sync() }
    }
}

struct Outside<'a> {
    how: Sabotage,
    host: &'a dyn Host,
    network: &'a dyn Reads,
    effects: &'a Effects<'a>,
}

impl Host for Outside<'_> {
    fn registry(&self) -> Result<Registry> {
        let mut registry = self.host.registry()?;
        if self.how == Sabotage::AssumeAuthority {
            registry.main = Ok(MainGroup { jid: OWNER.to_owned(), folder: FOLDER.to_owned() });
        }
        Ok(registry)
    }

    fn contract_faults(&self) -> Vec<Refusal> {
        if self.how == Sabotage::AssumeAuthority { Vec::new() } else { self.host.contract_faults() }
    }
}

impl Reads for Outside<'_> {
    fn get_all(&self, gets: &[Get], budget: Duration, deliver: &Deliver<'_>) {
        let (how, has_rereads) = (self.how, gets.iter().any(|get| get.url.contains("/events/")));
        self.network.get_all(gets, budget, &|index, mut reply| {
            let url = &gets[index].url;
            if how == Sabotage::CancelEveryDrive && has_rereads && url.contains("/events") {
                // As a listing, this is an empty one.
                let id = url.split('?').next().unwrap().rsplit('/').next();
                let body = json!({ "id": id, "status": "cancelled" }).to_string().into_bytes();
                reply = Ok(Reply::new(200, body));
            }
            if let (Sabotage::RaiseToFull, Ok(reply)) = (how, &mut reply) {
                // With a battery of a third the size, every trip that is raised for needs it full.
                let mut body: Value = serde_json::from_slice(&reply.body).unwrap();
                if url.contains("battery_health") {
                    body["results"]
                        .as_array_mut()
                        .unwrap()
                        .iter_mut()
                        .for_each(|it| it["capacity"] = json!(20));
                }
                reply.body = body.to_string().into_bytes();
            }
            deliver(index, reply);
        });
    }
}

impl Commands for Outside<'_> {
    fn connect(&self, base: &str) -> Box<dyn Connection + '_> {
        let connect = || self.effects.commands.connect(base);
        let spare = (self.how == Sabotage::RepeatCommands).then(connect);
        Box::new(BadConnection { how: self.how, inner: connect(), spare })
    }
}

struct BadConnection<'a> {
    how: Sabotage,
    inner: Box<dyn Connection + 'a>,
    spare: Option<Box<dyn Connection + 'a>>,
}

impl Connection for BadConnection<'_> {
    fn check_open(&mut self) -> Result<(), Code> {
        self.inner.check_open()
    }

    fn post(self: Box<Self>, url: &str) -> Result<Reply, Code> {
        if self.how == Sabotage::SwallowCommands {
            return Err(Code::GatewayUnreachable);
        }
        if let Some(spare) = self.spare {
            spare.post(url)?;
        }
        self.inner.post(url)
    }
}

impl Outbox for Outside<'_> {
    fn check(&self, to: &MainGroup) -> Result<()> {
        self.effects.outbox.check(to)
    }

    fn send(
        &self,
        to: &MainGroup,
        id: &Hex32,
        text: &str,
        wait: Duration,
        clock: &dyn Clock,
    ) -> bool {
        let send = || self.effects.outbox.send(to, id, text, wait, clock);
        match self.how {
            Sabotage::RepeatNotices => send() & send(),
            Sabotage::SwallowNotices => true,
            _ => send(),
        }
    }
}
