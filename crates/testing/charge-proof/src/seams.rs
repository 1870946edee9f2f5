//! The product's seams. Every call is a counted I/O point that can be interrupted, and the
//! checker sees every effect as it happens. After a crash every seam is dead.

use std::fmt;
use std::time::Duration;

use charge_sim::Watcher;
use charge_types::{Clock, Code, Hex32, Ids, Refusal, Result, Timestamp};
use chrono::TimeDelta;
use gate_store::{Lock, Placement, ReadDisk, WriteDisk};
use gateway::{Commands, Reads, Reply};
use nanoclaw_host::{Host, MainGroup, Outbox, Registry};

use crate::Topic;
use crate::checker::Scene;
use crate::rig::{Interruption, Machine, Rig};

/// What a call is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// One of the reads that make up a fence.
    Fence,
    /// A command or a notice.
    Effect,
    Other,
}

/// What becomes of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Works,
    Fails,
    WorksAndFails,
}

impl Machine {
    fn point(&mut self, purpose: Purpose, call: fmt::Arguments<'_>) -> Fate {
        if self.is_dead {
            return Fate::Fails;
        }
        let point = self.points;
        self.points += 1;
        let planned = self.planned.iter().find(|(at, _)| *at == point).map(|(_, what)| *what);
        let fate = planned.map_or(Fate::Works, |interruption| {
            self.note(format_args!("  !! {interruption:?} at point {point}: {call}"));
            self.interrupt(interruption)
        });
        if purpose == Purpose::Other {
            self.checker.fence_is_due(self.host.granted());
        }
        fate
    }

    fn interrupt(&mut self, interruption: Interruption) -> Fate {
        let (name, fate) = match interruption {
            Interruption::Kill => {
                self.is_dead = true;
                ("kill", Fate::Fails)
            }
            Interruption::PowerCut(kept) => {
                self.is_dead = true;
                self.disk.cut_power(kept);
                ("power cut", Fate::Fails)
            }
            Interruption::ErrorBefore => ("error before the effect", Fate::Fails),
            Interruption::ErrorAfter => ("error after the effect", Fate::WorksAndFails),
            Interruption::DiskFills => {
                self.disk.is_full = true;
                ("full disk in a run", Fate::Works)
            }
            Interruption::Withdraw(how) => {
                self.host.withdrawal = Some(how);
                ("authority withdrawn in a run", Fate::Works)
            }
            Interruption::NewEpoch => {
                self.host.begin_epoch();
                ("new epoch in a run", Fate::Works)
            }
            Interruption::ClockStep(seconds) => {
                self.skew += TimeDelta::seconds(seconds);
                ("clock step in a run", Fate::Works)
            }
        };
        self.checker.interrupted(fate != Fate::Works);
        self.checker.tally.count(Topic::Faults, name);
        fate
    }
}

impl Rig {
    /// One call on the machine, which fails with `code` when interrupted.
    fn call<T>(
        &self,
        purpose: Purpose,
        code: Code,
        call: fmt::Arguments<'_>,
        effect: impl FnOnce(&mut Machine) -> Result<T>,
    ) -> Result<T> {
        let mut machine = self.machine();
        match machine.point(purpose, call) {
            Fate::Works => effect(&mut machine),
            Fate::Fails => Err(code.into()),
            Fate::WorksAndFails => effect(&mut machine).and(Err(code.into())),
        }
    }

    fn on_disk<T>(
        &self,
        call: fmt::Arguments<'_>,
        effect: impl FnOnce(&mut Machine) -> Result<T>,
    ) -> Result<T> {
        self.call(Purpose::Other, Code::StoreUnavailable, call, effect)
    }
}

impl ReadDisk for Rig {
    fn verify(&self) -> Result<()> {
        self.call(Purpose::Fence, Code::StoreUnavailable, format_args!("verify"), |_| Ok(()))
    }

    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let names = self.on_disk(format_args!("list"), |machine| Ok(machine.disk.names()))?;
        names.iter().try_for_each(|name| visit(name))
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let call = format_args!("read {name}");
        if name == "policy.json" {
            let policy = |machine: &mut Machine| Ok(Some(machine.host.policy()));
            return self.call(Purpose::Fence, Code::StoreUnavailable, call, policy);
        }
        let bytes = self.on_disk(call, |machine| machine.disk.read(name));
        self.machine().checker.read(name, bytes.is_ok());
        bytes
    }
}

impl WriteDisk for Rig {
    fn lock(&self, _: Lock) -> Result<()> {
        self.call(Purpose::Other, Code::Busy, format_args!("lock"), |_| Ok(()))
    }

    fn unlock(&self) {
        self.machine().point(Purpose::Other, format_args!("unlock"));
    }

    fn stage(&self, bytes: &[u8]) -> Result<String> {
        self.on_disk(format_args!("stage"), |machine| machine.disk.stage(bytes))
    }

    fn rename(&self, staged: &str, name: &str, placement: Placement) -> Result<()> {
        self.on_disk(format_args!("rename to {name}"), |machine| {
            let leaf = machine.disk.placeable(staged, name, placement)?;
            machine.note(format_args!("  write {name:.22} {}", leaf.json));
            machine.check(&self.world.lock(), |checker, scene| checker.write(name, &leaf, scene));
            machine.disk.rename(staged, name);
            Ok(())
        })
    }

    fn discard(&self, staged: &str) {
        let _ = self.on_disk(format_args!("discard"), |machine| {
            machine.disk.discard(staged);
            Ok(())
        });
    }

    fn sync(&self) -> Result<()> {
        self.on_disk(format_args!("sync"), |machine| {
            machine.disk.sync();
            Ok(())
        })
    }
}

impl Host for Rig {
    fn registry(&self) -> Result<Registry> {
        let registry = |machine: &mut Machine| Ok(machine.host.registry());
        self.call(Purpose::Fence, Code::DatabaseUnreadable, format_args!("registry"), registry)
    }

    fn contract_faults(&self) -> Vec<Refusal> {
        let faults = |machine: &mut Machine| Ok(machine.host.contract_faults());
        self.call(Purpose::Fence, Code::ContractsMissing, format_args!("contracts"), faults)
            .unwrap_or_else(|refusal| vec![refusal])
    }
}

impl Outbox for Rig {
    fn send(&self, to: &MainGroup, _: &Hex32, text: &str, wait: Duration, _: &dyn Clock) -> bool {
        // Nothing can see a clock step that comes with the send itself.
        let now = self.now();
        let queue = |machine: &mut Machine| {
            machine.note(format_args!("  notice {text:?}"));
            machine.check(&self.world.lock(), |checker, scene| {
                checker.notice(&to.jid, text, Scene { now, ..scene })
            });
            let resolved = machine.host.watcher == Watcher::Sends;
            let result = if resolved { "submitted" } else { "uncertain" };
            machine.checker.tally.count(Topic::Notices, result);
            Ok(resolved)
        };
        let sent = self.call(Purpose::Effect, Code::OutboxUnavailable, format_args!("send"), queue);
        if sent == Ok(false) {
            self.sleep(wait);
        }
        sent == Ok(true)
    }
}

impl Ids for Rig {
    fn fresh(&self) -> Result<Hex32> {
        self.call(Purpose::Other, Code::RandomUnavailable, format_args!("id"), |machine| {
            machine.ids_issued += 1;
            let id = Hex32::from(machine.ids_issued.to_be_bytes());
            machine.checker.id_issued(id.as_str());
            Ok(id)
        })
    }
}

impl Reads for Rig {
    fn get_all(&self, urls: &[String], budget: Duration) -> Vec<Result<Reply, Code>> {
        let mut machine = self.machine();
        let fates: Vec<_> =
            urls.iter().map(|url| machine.point(Purpose::Other, format_args!("{url}"))).collect();
        if machine.is_dead {
            return urls.iter().map(|_| Err(Code::GatewayUnreachable)).collect();
        }
        let mut replies = self.world.get_all(urls, budget);
        for ((reply, fate), url) in replies.iter_mut().zip(fates).zip(urls) {
            if fate != Fate::Works {
                *reply = Err(Code::GatewayUnreachable);
            }
            let status = reply.as_ref().map(|reply| reply.status);
            if status != Ok(200) {
                machine.note(format_args!("  GET {url:.100} -> {status:?}"));
            }
        }
        machine.check(&self.world.lock(), |checker, scene| checker.replies(urls, &replies, scene));
        replies
    }
}

impl Commands for Rig {
    fn post(&self, url: &str) -> Result<Reply, Code> {
        let mut machine = self.machine();
        let fate = machine.point(Purpose::Effect, format_args!("POST"));
        if machine.is_dead {
            return Err(Code::GatewayUnreachable);
        }
        let post = machine.check(&self.world.lock(), |checker, scene| checker.command(url, scene));
        let reply = match fate {
            Fate::Works => self.world.post(url),
            Fate::Fails => Err(Code::GatewayUnreachable),
            Fate::WorksAndFails => self.world.post(url).and(Err(Code::GatewayUnreachable)),
        };
        machine.note(format_args!("  POST {url} -> {:?}", reply.as_ref().map(|it| it.status)));
        machine.checker.answered(&post, reply.as_ref().ok(), &self.world.lock());
        reply
    }
}

impl Clock for Rig {
    fn now(&self) -> Timestamp {
        let skew = self.machine().skew;
        self.world.now() + skew
    }

    fn monotonic(&self) -> Duration {
        self.world.monotonic()
    }

    fn sleep(&self, duration: Duration) {
        self.world.sleep(duration);
    }
}
