//! One poll, from top to bottom.

use std::time::Duration;

use charge_broker::Broker;
use charge_planner::{HomeTime, NoticeContent, Outcome, Verdict, decide};
use charge_survey::{Authority, Preflight, Sources, Survey, recovered};
use charge_types::{Code, Result, limits};
use gate_records::ChargeRecord;
use gate_store::{Lock, Stored, Writer};
use notice_gate::NoticeGate;

use crate::command::command;
use crate::{Effects, Notice, Report};

/// Runs one poll. A held plan ends as a refusal, after everything that it does not block.
pub fn poll(sources: &Sources<'_>, effects: &Effects<'_>) -> Result<Report> {
    let started = sources.clock.monotonic();
    // Another group must not get to hold the lock.
    Authority::require_caller(sources)?;
    let writer = Writer::lock(sources.store(), effects.disk, Lock::OrRefuse)?;
    let (authority, mut gates) = Authority::with_gates(sources)?;
    let broker =
        Broker { sources, authority: &authority, writer: &writer, commands: effects.commands };

    // Recover. Every journal is read before anything is written, so a bad one changes no byte.
    let records = recovered(sources.store(), &authority, &gates)?;
    for (stored, record) in gates.charges.iter_mut().zip(&records) {
        writer.replace(stored, record.clone(), &|| broker.fence())?;
    }

    // Survey and decide.
    let time = HomeTime::new(sources.clock.now(), authority.enrollment());
    let survey = Survey::take(sources, &authority, &records, time, started + limits::PLANNING)?;
    let mut cars = Vec::new();
    for car in &survey.cars {
        let decision = decide(&survey.context, car);
        let mut outcome = Outcome::of(car, &decision);
        // Every observation is on disk before the first command can take minutes, or crash.
        let stored =
            decision.record.map(|record| save(&broker, &gates.charges, record)).transpose();
        cars.push((car, decision.verdict, for_one_car(stored, &mut outcome)?.flatten(), outcome));
    }

    // Command and confirm, one car at a time.
    for (car, verdict, stored, outcome) in &mut cars {
        if let (Verdict::Send(order), Some(stored)) = (verdict, stored) {
            let done = command(
                &broker,
                effects.ids,
                order,
                stored,
                Preflight { time, car },
                started,
                outcome,
            );
            for_one_car(done, outcome)?;
        }
    }

    // Notify.
    let outcomes = || cars.iter().map(|(car, _, _, outcome)| (*car, outcome));
    let notice = match NoticeContent::new(&survey.context, outcomes()) {
        None => Notice::None,
        Some(content) if gates.is_spent(content.day) => Notice::Spent,
        Some(content) if content.waiting => Notice::Waiting,
        Some(content) => notify(&broker, effects, &content, started + limits::POLL)?,
    };
    let report = Report::new(&survey.context, outcomes(), notice);
    survey.agenda.transpose().map(|_| report)
}

/// Writes a record over the one with its identity, or as a new one.
fn save(
    broker: &Broker<'_>,
    existing: &[Stored<ChargeRecord>],
    record: ChargeRecord,
) -> Result<Stored<ChargeRecord>> {
    match existing
        .iter()
        .find(|stored| stored.vin() == record.vin() && stored.epoch() == record.epoch())
        .cloned()
    {
        Some(mut stored) => {
            broker.writer.replace(&mut stored, record, &|| broker.fence()).map(|()| stored)
        }
        None => broker.writer.create(record, &|| broker.fence()),
    }
}

/// Trouble with one car's record holds that car. Lost authority or a failing disk stops the poll.
fn for_one_car<T>(result: Result<T>, outcome: &mut Outcome) -> Result<Option<T>> {
    match result {
        Err(refusal) if matches!(refusal.code, Code::RecordChanged | Code::RecordTooLarge) => {
            outcome.postpone(refusal.code);
            Ok(None)
        }
        other => other.map(Some),
    }
}

fn notify(
    broker: &Broker<'_>,
    effects: &Effects<'_>,
    content: &NoticeContent,
    deadline: Duration,
) -> Result<Notice> {
    let gate = NoticeGate {
        writer: broker.writer,
        binding: broker.authority.binding(),
        main: broker.authority.main(),
        outbox: effects.outbox,
        clock: broker.sources.clock,
        ids: effects.ids,
        fence: &|| broker.fence(),
    };
    gate.send(content.day, &notice_text::render(content), deadline).map(Notice::from)
}
