//! The product's interfaces. Every call is a counted I/O point that can be interrupted, and the
//! witness sees every effect as it happens. After a crash every one is dead.

use std::fmt;
use std::sync::Mutex;
use std::time::Duration;

use charge_types::{Clock, Code, Hex32, Ids, Refusal, Result, Timestamp};
use chrono::TimeDelta;
use gate_store::{Lock, POLICY_FILE, Placement, ReadDisk, WriteDisk};
use gateway::{Commands, Connection, Deliver, Get, Reads, Reply};
use nanoclaw_host::{Host, MainGroup, Outbox, Registry};
use stop_signals::StopSignals;

use super::{Interruption, Machine, Rig, Sight, Witness};
use crate::Watcher;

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
enum CallResult {
    Works,
    Fails,
    WorksAndFails,
}

impl<W: Witness> Machine<W> {
    fn point(&mut self, purpose: Purpose, call: fmt::Arguments<'_>) -> CallResult {
        if self.is_dead {
            return CallResult::Fails;
        }
        let point = self.points;
        self.points += 1;
        let planned = self.planned.iter().find(|(at, _)| *at == point).map(|(_, what)| *what);
        let result = planned.map_or(CallResult::Works, |interruption| {
            self.note(format_args!("  !! {interruption:?} at point {point}: {call}"));
            self.interrupt(interruption)
        });
        if purpose == Purpose::Other {
            self.witness.on_other_call(&self.host);
        }
        result
    }

    fn interrupt(&mut self, interruption: Interruption) -> CallResult {
        let (name, result) = match interruption {
            Interruption::Kill => {
                self.is_dead = true;
                ("kill", CallResult::Fails)
            }
            Interruption::PowerCut(kept) => {
                self.is_dead = true;
                self.disk.cut_power(kept);
                ("power cut", CallResult::Fails)
            }
            Interruption::Signal => {
                self.is_asked_to_stop = true;
                if !self.defers_signals {
                    self.stop();
                }
                self.witness.on_interruption("signal", false);
                return if self.is_dead { CallResult::Fails } else { CallResult::Works };
            }
            Interruption::ErrorBefore => ("error before the effect", CallResult::Fails),
            Interruption::ErrorAfter => ("error after the effect", CallResult::WorksAndFails),
            Interruption::DiskFills => {
                self.disk.is_full = true;
                ("full disk in a run", CallResult::Works)
            }
            Interruption::Withdraw(how) => {
                self.host.withdrawal = Some(how);
                ("authority withdrawn in a run", CallResult::Works)
            }
            Interruption::NewEpoch => {
                self.host.begin_epoch();
                ("new epoch in a run", CallResult::Works)
            }
            Interruption::ClockStep(seconds) => {
                self.skew += TimeDelta::seconds(seconds);
                ("clock step in a run", CallResult::Works)
            }
        };
        self.witness.on_interruption(name, result != CallResult::Works);
        result
    }

    /// The process ends by a signal, which unlike a crash is no excuse for anything.
    fn stop(&mut self) {
        self.is_dead = true;
        self.witness.on_stop(self.disk.temporary_files() - self.leftovers);
    }
}

impl<W: Witness> StopSignals for Rig<W> {
    fn defer(&self) {
        self.machine().defers_signals = true;
    }

    fn is_requested(&self) -> bool {
        self.machine().is_asked_to_stop
    }

    fn resume(&self) {
        let mut machine = self.machine();
        machine.defers_signals = false;
        if machine.is_asked_to_stop && !machine.is_dead {
            machine.stop();
        }
    }
}

impl<W: Witness> Rig<W> {
    /// One call on the machine, which fails with `code` when interrupted.
    fn call<T>(
        &self,
        purpose: Purpose,
        code: Code,
        call: fmt::Arguments<'_>,
        effect: impl FnOnce(&mut Machine<W>) -> Result<T>,
    ) -> Result<T> {
        let mut machine = self.machine();
        match machine.point(purpose, call) {
            CallResult::Works => effect(&mut machine),
            CallResult::Fails => Err(code.into()),
            CallResult::WorksAndFails => effect(&mut machine).and(Err(code.into())),
        }
    }

    fn on_disk<T>(
        &self,
        call: fmt::Arguments<'_>,
        effect: impl FnOnce(&mut Machine<W>) -> Result<T>,
    ) -> Result<T> {
        self.call(Purpose::Other, Code::StoreUnavailable, call, effect)
    }
}

impl<W: Witness> ReadDisk for Rig<W> {
    fn verify(&self) -> Result<()> {
        self.call(Purpose::Fence, Code::StoreUnavailable, format_args!("verify"), |_| Ok(()))
    }

    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let names = self.on_disk(format_args!("list"), |machine| Ok(machine.disk.names()))?;
        names.iter().try_for_each(|name| visit(name))
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let call = format_args!("read {name}");
        if name == POLICY_FILE {
            let policy = |machine: &mut Machine<W>| Ok(Some(machine.host.policy()));
            return self.call(Purpose::Fence, Code::StoreUnavailable, call, policy);
        }
        let bytes = self.on_disk(call, |machine| machine.disk.read(name));
        self.machine().witness.on_read(name, bytes.is_ok());
        bytes
    }
}

impl<W: Witness> WriteDisk for Rig<W> {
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
            let file = machine.disk.placeable(staged, name, placement)?;
            machine.note(format_args!("  write {name:.22} {}", file.json));
            let world = self.world.lock();
            let (witness, sight) = machine.watch(&world);
            witness.on_write(name, &file, sight);
            if name == POLICY_FILE {
                machine.host.install(&file);
            }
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

impl<W: Witness> Host for Rig<W> {
    fn registry(&self) -> Result<Registry> {
        let registry = |machine: &mut Machine<W>| Ok(machine.host.registry());
        self.call(Purpose::Fence, Code::DatabaseUnreadable, format_args!("registry"), registry)
    }

    fn contract_faults(&self) -> Vec<Refusal> {
        let faults = |machine: &mut Machine<W>| Ok(machine.host.contract_faults());
        self.call(Purpose::Fence, Code::ContractsMissing, format_args!("contracts"), faults)
            .unwrap_or_else(|refusal| vec![refusal])
    }
}

impl<W: Witness> Outbox for Rig<W> {
    fn check(&self, _: &MainGroup) -> Result<()> {
        self.call(
            Purpose::Other,
            Code::OutboxUnavailable,
            format_args!("check outbox"),
            |machine| {
                if machine.host.has_outbox { Ok(()) } else { Err(Code::OutboxUnavailable.into()) }
            },
        )
    }

    fn send(&self, to: &MainGroup, _: &Hex32, text: &str, wait: Duration, _: &dyn Clock) -> bool {
        // Nothing can see a clock step that comes with the send itself.
        let now = self.now();
        let queue = |machine: &mut Machine<W>| {
            machine.note(format_args!("  notice {text:?}"));
            let mut world = self.world.lock();
            let (witness, sight) = machine.watch(&world);
            witness.on_notice(&to.jid, text, Sight { now, ..sight });
            world.notices.push(text.to_owned());
            Ok(machine.host.watcher == Watcher::Sends)
        };
        let sent = self.call(Purpose::Effect, Code::OutboxUnavailable, format_args!("send"), queue);
        if sent == Ok(false) {
            self.sleep(wait);
        }
        sent == Ok(true)
    }
}

impl<W: Witness> Ids for Rig<W> {
    fn fresh(&self) -> Result<Hex32> {
        self.call(Purpose::Other, Code::RandomUnavailable, format_args!("id"), |machine| {
            machine.ids_issued += 1;
            let id = Hex32::from(machine.ids_issued.to_be_bytes());
            machine.witness.on_id(id.as_str());
            Ok(id)
        })
    }
}

impl<W: Witness> Reads for Rig<W> {
    fn get_all(&self, gets: &[Get], budget: Duration, deliver: &Deliver<'_>) {
        let urls = || gets.iter().map(|get| &get.url);
        let mut machine = self.machine();
        let results: Vec<_> =
            urls().map(|url| machine.point(Purpose::Other, format_args!("{url}"))).collect();
        if machine.is_dead {
            return (0..gets.len()).for_each(|index| deliver(index, Err(Code::GatewayUnreachable)));
        }
        // The world answers in order.
        let replies = Mutex::new(Vec::new());
        self.world.get_all(gets, budget, &|_, reply| replies.lock().unwrap().push(reply));
        let mut replies = replies.into_inner().unwrap();
        for ((reply, result), url) in replies.iter_mut().zip(results).zip(urls()) {
            if result != CallResult::Works {
                *reply = Err(Code::GatewayUnreachable);
            }
            let status = reply.as_ref().map(|reply| reply.status);
            if status != Ok(200) {
                machine.note(format_args!("  GET {url:.100} -> {status:?}"));
            }
        }
        let world = self.world.lock();
        let (witness, sight) = machine.watch(&world);
        witness.on_replies(gets, &replies, sight);
        replies.into_iter().enumerate().for_each(|(index, reply)| deliver(index, reply));
    }
}

impl<W: Witness> Commands for Rig<W> {
    fn connect(&self, base: &str) -> Box<dyn Connection + '_> {
        Box::new(RigConnection { rig: self, inner: self.world.connect(base) })
    }
}

struct RigConnection<'a, W> {
    rig: &'a Rig<W>,
    inner: Box<dyn Connection + 'a>,
}

impl<W: Witness> Connection for RigConnection<'_, W> {
    fn check_open(&mut self) -> Result<(), Code> {
        match self.rig.machine().point(Purpose::Other, format_args!("open the tunnel")) {
            CallResult::Works => self.inner.check_open(),
            CallResult::Fails | CallResult::WorksAndFails => Err(Code::GatewayUnreachable),
        }
    }

    fn post(self: Box<Self>, url: &str) -> Result<Reply, Code> {
        let (mut machine, world) = (self.rig.machine(), &self.rig.world);
        let result = machine.point(Purpose::Effect, format_args!("POST"));
        if machine.is_dead {
            return Err(Code::GatewayUnreachable);
        }
        {
            let world = world.lock();
            let (witness, sight) = machine.watch(&world);
            witness.on_command(url, sight);
        }
        let reply = match result {
            CallResult::Works => self.inner.post(url),
            CallResult::Fails => Err(Code::GatewayUnreachable),
            CallResult::WorksAndFails => self.inner.post(url).and(Err(Code::GatewayUnreachable)),
        };
        machine.note(format_args!("  POST {url} -> {:?}", reply.as_ref().map(|it| it.status)));
        machine.witness.on_answer(reply.as_ref().ok(), &world.lock());
        if let Some(interruption) = machine.during_command.take() {
            machine.interrupt(interruption);
        }
        reply
    }
}

impl<W: Witness> Clock for Rig<W> {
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
