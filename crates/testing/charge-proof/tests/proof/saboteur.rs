//! Seams that stand between the real workflow and the rig, and misbehave in one way.

use std::time::Duration;

use charge_sim::{FOLDER, OWNER, PROSE};
use charge_survey::Sources;
use charge_types::{Clock, Code, Hex32, Refusal, Result};
use charge_workflow::{Effects, Report};
use gate_store::{Lock, Placement, ReadDisk, WriteDisk};
use gateway::{Commands, Reads, Reply};
use nanoclaw_host::{Host, MainGroup, Outbox, Registry};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sabotage {
    RepeatCommands,
    SkipSyncs,
    RepeatNotices,
    RebaseOnRaise,
    AssumeAuthority,
    CancelEveryDrive,
    HideUnreadableLeaves,
    QuoteTheProvider,
    SwallowCommands,
    SwallowNotices,
}

/// The real poll, behind sabotaged seams.
pub(crate) fn poll(how: Sabotage, sources: &Sources<'_>, effects: &Effects<'_>) -> Result<Report> {
    let (disk, host, network) = (sources.disk, sources.host, sources.network);
    let (disk, outside) =
        (&BadDisk { how, disk, writable: effects.disk }, &Outside { how, host, network, effects });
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
        self.disk.read(name)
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
        self.writable.rename(staged, name, placement)
    }

    fn discard(&self, staged: &str) {
        self.writable.discard(staged);
    }

    fn sync(&self) -> Result<()> {
        if self.how == Sabotage::SkipSyncs { Ok(()) } else { self.writable.sync() }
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
    fn get_all(&self, urls: &[String], budget: Duration) -> Vec<Result<Reply, Code>> {
        let mut replies = self.network.get_all(urls, budget);
        let rereads = urls.iter().any(|url| url.contains("/events/"));
        if self.how == Sabotage::CancelEveryDrive && rereads {
            let calendar = urls.iter().zip(&mut replies).filter(|(url, _)| url.contains("/events"));
            for (url, reply) in calendar {
                // As a listing, this is an empty one.
                let id = url.split('?').next().unwrap().rsplit('/').next();
                let body = json!({ "id": id, "status": "cancelled" }).to_string().into_bytes();
                *reply = Ok(Reply { status: 200, body });
            }
        }
        replies
    }
}

impl Commands for Outside<'_> {
    fn post(&self, url: &str) -> Result<Reply, Code> {
        let post = || self.effects.commands.post(url);
        match self.how {
            Sabotage::RepeatCommands => post().and(post()),
            Sabotage::SwallowCommands => Err(Code::GatewayUnreachable),
            _ => post(),
        }
    }
}

impl Outbox for Outside<'_> {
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
