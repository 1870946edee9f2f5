//! The nine guarantees, judged from raw JSON, the traffic on the interfaces and the world's truth.

mod commands;
mod holds;
mod ledger;
mod liveness;
mod notices;
mod observations;
mod scene;
mod secrets;
mod witness;
mod writes;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use charge_sim::memory::is_gate;
use chrono::NaiveDate;

use crate::{Tally, Topic};
use ledger::{Attempt, CarLedger, Run};
pub(crate) use scene::Scene;

/// How long the host waits for an answer.
const PATIENCE_SECONDS: u64 = 200;

/// One of the nine guarantees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarantee {
    /// A command is sent at most once, after both of its intents are on disk.
    CommandOnce = 1,
    /// At most one notice goes out per owner and home day, after its reservation is on disk.
    NoticeOnce,
    /// The baseline is never lost, and a raised limit never becomes one.
    BaselineKept,
    /// No command follows a seen override, or authority withdrawn before the fence.
    OwnerWins,
    /// No limit is restored before the drives are done or proven cancelled.
    NoEarlyRestore,
    /// A record that cannot be read is never taken as absent, and never changed.
    UnreadableIsNotAbsent,
    /// No output carries a token, coordinates or provider prose.
    NoLeak,
    /// Once faults stop, a short car is raised and later restored, or is rightly held and told of.
    DoesItsJob,
    /// No car is commanded for a leg that no mapping or default gives it.
    OnlyItsOwnLegs,
}

/// A broken guarantee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// Which.
    pub guarantee: Guarantee,
    /// How.
    pub detail: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "guarantee {} ({:?}): {}", self.guarantee as u8, self.guarantee, self.detail)
    }
}

/// What the product was asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Operation {
    #[default]
    Poll,
    /// For the car with this index.
    SetLimit(usize),
}

#[derive(Clone, Default)]
pub(crate) struct Checker {
    /// The first one. Later ones may only be its consequences.
    pub(crate) violation: Option<Violation>,
    pub(crate) tally: Tally,
    /// Whether a fault has struck since the last repair.
    pub(crate) is_troubled: bool,
    cars: Vec<CarLedger>,
    /// By request id.
    attempts: BTreeMap<String, Attempt>,
    /// The text sent on each home day.
    notices: BTreeMap<NaiveDate, String>,
    /// What has been tallied already, so that a lasting state counts once.
    tallied: BTreeSet<String>,
    run: Run,
}

impl Checker {
    fn require(&mut self, holds: bool, guarantee: Guarantee, detail: fmt::Arguments<'_>) {
        if !holds && self.violation.is_none() {
            self.violation = Some(Violation { guarantee, detail: detail.to_string() });
        }
    }

    fn count_once(&mut self, topic: Topic, name: &'static str, occasion: fmt::Arguments<'_>) {
        if self.tallied.insert(format!("{topic:?} {occasion}")) {
            self.tally.count(topic, name);
        }
    }

    pub(crate) fn begin(&mut self, operation: Operation, scene: Scene<'_>) {
        self.run = Run {
            operation,
            began: scene.world.monotonic,
            began_at: scene.now,
            is_calm: scene.is_calm(),
            is_interrupted: scene.disk.is_full,
            meets_damage: scene.disk.damaged.keys().any(|name| is_gate(name)),
            ..Run::default()
        };
        match operation {
            Operation::SetLimit(car) => self.cars[car].excuse_overrides(),
            Operation::Poll if self.run.is_calm => self.note_duties(scene),
            Operation::Poll => {}
        }
    }

    /// Something outside the product has cut into the run.
    pub(crate) fn interrupted(&mut self, is_error: bool) {
        // A run that meets one error and no other fault can still write its witness or a receipt.
        self.run.met_error |= is_error;
        self.run.is_crippled |= self.run.met_error && !self.run.is_calm;
        (self.run.is_interrupted, self.run.is_calm) = (true, false);
    }

    /// A signal has ended the run, and it leaves this many temporary files.
    pub(crate) fn stopped_by_signal(&mut self, temporary_files: usize) {
        self.run.was_stopped = true;
        let is_tidy = temporary_files == 0 || self.run.met_error;
        self.require(
            is_tidy,
            Guarantee::DoesItsJob,
            format_args!("a signal left a temporary file"),
        );
    }

    /// A call that is no part of a fence has begun, so an effect needs a fence after it.
    pub(crate) fn fence_is_due(&mut self, granted: Option<&str>) {
        if self.run.granted.as_deref() != granted {
            self.run.granted = granted.map(str::to_owned);
        }
    }

    /// `output` is the report or the refusal, and `None` after a crash.
    pub(crate) fn end(&mut self, output: Option<Result<String, String>>, scene: Scene<'_>) {
        if let Some(Ok(text) | Err(text)) = &output {
            self.check_output(text);
        }
        // A command that has left is reported even if its receipt cannot be written.
        let was_manual = self.run.operation != Operation::Poll && !self.run.commanded.is_empty();
        if matches!(output, Some(Ok(_))) && !was_manual {
            self.check_nothing_unreadable("a report");
        }
        self.keep_overrides(scene);
        for id in &self.run.ids {
            let attempt = self.attempts.entry(id.clone()).or_default();
            let has_crashed = output.is_none() && !self.run.was_stopped;
            attempt.was_crippled = self.run.is_crippled || has_crashed;
            attempt.met_full_disk = scene.disk.is_full;
        }
        let seconds = (scene.world.monotonic - self.run.began).as_secs();
        let in_time = seconds < PATIENCE_SECONDS;
        self.require(in_time, Guarantee::DoesItsJob, format_args!("a run took {seconds} s"));
        if self.run.operation != Operation::Poll {
            return;
        }
        let kind = if self.run.made_request { "made a request" } else { "made none" };
        self.tally.count(Topic::Polls, kind);
        if self.run.is_calm {
            let answered = matches!(output, Some(Ok(_)));
            self.require(answered, Guarantee::DoesItsJob, format_args!("calm, yet {output:?}"));
            self.check_duties(scene);
        }
    }

    /// Everything remembered that a later verdict can depend on.
    pub(crate) fn memory(&self) -> String {
        let sent: Vec<_> = self.attempts.iter().filter(|(_, attempt)| attempt.was_sent).collect();
        format!("{:?} {sent:?} {:?}", self.cars, self.notices)
    }
}
