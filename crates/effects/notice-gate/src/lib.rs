//! Sends the *notice*, the one message that the owner may get on each day at home. It first stores
//! a record that reserves the day, and only then hands the text to the host. A crash or a timeout
//! after that uses the day up, so nothing is ever sent twice. It never calls Calendar, Maps
//! or Tessie.

use std::time::Duration;

use charge_types::{Clock, Day, Digest, Ids, Result, limits};
use gate_records::{NoticePhase, NoticeRecord};
use gate_store::{Binding, Writer};
use nanoclaw_host::{MainGroup, Outbox};

/// The way to the owner, for one holder of the store's lock.
pub struct NoticeGate<'a> {
    /// The locked store.
    pub writer: &'a Writer<'a>,
    /// The owner and the zone.
    pub binding: Binding<'a>,
    /// The owner's group.
    pub main: &'a MainGroup,
    /// The host's outbox.
    pub outbox: &'a dyn Outbox,
    /// Time.
    pub clock: &'a dyn Clock,
    /// The message's request id.
    pub ids: &'a dyn Ids,
    /// Reads all authority again.
    pub fence: &'a dyn Fn() -> Result<()>,
}

/// What became of a notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sent {
    /// The day's slot was already used, so it was not sent.
    Spent,
    /// Its day is over, so it was not sent: it would be the next day's second notice.
    Outdated,
    /// The host's send resolved.
    Submitted,
    /// The slot is spent, and the owner may or may not have the message.
    Uncertain,
}

impl NoticeGate<'_> {
    /// Sends the day's notice unless its slot is spent, and waits for the host's result until
    /// `deadline` on the monotonic clock at the latest.
    pub fn send(&self, day: Day, text: &str, deadline: Duration) -> Result<Sent> {
        // All gates again: a reservation under another name must not hide behind this lookup.
        if self.writer.store().read_all_gates(self.binding)?.is_spent(day) {
            return Ok(Sent::Spent);
        }
        let Binding { owner_chat, home } = self.binding;
        let is_outdated = || home.day(self.clock.now()) != day;
        if is_outdated() {
            return Ok(Sent::Outdated);
        }
        // A day that is reserved cannot be given back, so first make sure that there is a way out.
        self.outbox.check(self.main)?;
        let (id, body) = (self.ids.fresh()?, Digest::of_bytes(text.as_bytes()));
        let reserved = NoticeRecord {
            owner_chat: owner_chat.to_owned(),
            home,
            day,
            phase: NoticePhase::Reserved,
            body,
        };
        let mut slot = self.writer.create(reserved.clone(), self.fence)?;
        (self.fence)()?;
        // The reservation and the fence take time, in which the day can end or the clock step.
        if is_outdated() {
            return Ok(Sent::Outdated);
        }
        let wait = limits::NOTICE.min(self.clock.until(deadline));
        let (phase, sent) = if self.outbox.send(self.main, &id, text, wait, self.clock) {
            (NoticePhase::Submitted, Sent::Submitted)
        } else {
            (NoticePhase::Uncertain, Sent::Uncertain)
        };
        self.writer.replace(&mut slot, NoticeRecord { phase, ..reserved }, Writer::UNFENCED)?;
        Ok(sent)
    }
}
