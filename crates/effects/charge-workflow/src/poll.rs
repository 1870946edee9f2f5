//! One poll, from top to bottom.

use std::time::Duration;

use charge_broker::Broker;
use charge_planner::{HomeTime, NoticeContent, NoticeState, Outcome, PolledCar, Verdict, decide};
use charge_survey::{Authority, Preflight, Sources, Survey, recovered};
use charge_types::{Code, Refusal, Result, limits};
use gate_records::ChargeRecord;
use gate_store::{Gates, Lock, Stored, Writer};
use notice_gate::{NoticeGate, Sent};
use stop_signals::{Postponed, uninterrupted};

use crate::command::{command, replace};
use crate::{Effects, RefusedPoll, Report};

/// Runs one poll. A held plan ends as a refusal, after everything that it does not block.
///
/// It may return with the stop signals deferred. The caller resumes them once it has reported.
pub fn poll(sources: &Sources<'_>, effects: &Effects<'_>) -> Result<Report, RefusedPoll> {
    let mut report = Report::default();
    match run(sources, effects, &mut report) {
        Ok(()) => Ok(report),
        Err(refusal) => Err(RefusedPoll { refusal, report: Box::new(report) }),
    }
}

fn run(sources: &Sources<'_>, effects: &Effects<'_>, report: &mut Report) -> Result<()> {
    let started = sources.clock.monotonic();
    // A request from any chat but the main one is refused before the lock, or it could block polls.
    Authority::require_caller(sources.host, sources.caller)?;
    let writer = Writer::lock(sources.store(), effects.disk, Lock::OrRefuse)?;
    let (authority, mut gates) = Authority::with_gates(sources)?;
    let broker = effects.broker(sources, &authority, &writer);

    // Recover. Every journal is read before anything is written, so a bad one changes no byte.
    let records = recovered(sources.store(), &authority, &gates)?;
    for (stored, record) in gates.charges.iter_mut().zip(&records) {
        replace(&broker, stored, record.clone())?;
    }

    // Survey.
    let time = HomeTime::new(sources.clock.now(), authority.enrollment());
    let deadline = started + limits::PLANNING;
    let survey = Survey::take(sources, &authority, &records, time, None, deadline)?;

    // From here a stop signal only skips what is left, so that what was done is still reported.
    let effects = &Effects { signals: &Postponed(effects.signals), ..*effects };
    let broker = effects.broker(sources, &authority, &writer);
    effects.signals.defer();

    // Decide, command and confirm. What was done is reported even if a later step fails.
    let (mut cars, mut on_disk) = (Vec::new(), Vec::new());
    let acted = record_decisions(&broker, &survey, &gates, &mut cars, &mut on_disk)
        .and_then(|()| send_commands(&broker, effects, time, deadline, &mut cars, &mut on_disk));
    for car in &cars {
        report.add(&survey.context, car);
    }
    acted?;

    // Notify.
    let content = NoticeContent::new(&survey.context, &cars);
    report.lines = content.as_ref().map(notice_text::gists).unwrap_or_default();
    report.notice = NoticeState::of(content.as_ref(), gates.is_spent(time.today));
    if let Some(content) = content.filter(|_| report.notice == NoticeState::Due) {
        // This is what stands if it cannot be sent, since the next poll tries again.
        report.notice = NoticeState::Waiting;
        if !effects.signals.is_requested() {
            notify(&broker, effects, &content, started + limits::POLL, report)?;
        }
    }
    match survey.hold {
        Some(refusal) => Err(refusal),
        None => Ok(()),
    }
}

/// Puts every observation on disk, before the first command can take minutes, or crash. Each car
/// is added to `cars`, and its stored record to `on_disk`.
fn record_decisions<'a>(
    broker: &Broker<'_>,
    survey: &'a Survey<'_>,
    gates: &Gates,
    cars: &mut Vec<PolledCar<'a>>,
    on_disk: &mut Vec<Option<Stored<ChargeRecord>>>,
) -> Result<()> {
    for car in &survey.cars {
        let decision = decide(&survey.context, car);
        let saved = decision.record.clone().map(|record| save(broker, gates, record)).transpose();
        let (stored, outcome) = match saved {
            Ok(stored) => (stored, Outcome::Recorded),
            Err(refusal) => (None, hold_only_this_car(refusal)?),
        };
        cars.push(PolledCar { car, decision, outcome });
        on_disk.push(stored);
    }
    Ok(())
}

/// Commands one car at a time. No command may begin after `deadline`.
fn send_commands(
    broker: &Broker<'_>,
    effects: &Effects<'_>,
    time: HomeTime,
    deadline: Duration,
    cars: &mut [PolledCar<'_>],
    on_disk: &mut [Option<Stored<ChargeRecord>>],
) -> Result<()> {
    for (PolledCar { car, decision, outcome }, stored) in cars.iter_mut().zip(on_disk) {
        let (Verdict::Send(order), Some(stored)) = (&decision.verdict, stored) else { continue };
        if broker.sources.clock.until(deadline).is_zero() || effects.signals.is_requested() {
            *outcome = Outcome::Postponed(Code::Deferred);
            continue;
        }
        match command(broker, effects.ids, order, stored, Preflight { time, car })
            .or_else(hold_only_this_car)
        {
            Ok(done) => *outcome = done,
            Err(refusal) => {
                // The poll ends here, and its report must not say that a commanded car was left alone.
                if decision.record.as_ref() != Some(&**stored) {
                    *outcome = Outcome::Commanded { record: (**stored).clone(), readback: None };
                }
                return Err(refusal);
            }
        }
    }
    Ok(())
}

/// Writes a record over the one with its identity, or as a new one.
fn save(broker: &Broker<'_>, gates: &Gates, record: ChargeRecord) -> Result<Stored<ChargeRecord>> {
    let is_same = |stored: &&Stored<ChargeRecord>| {
        stored.vin() == record.vin() && stored.epoch() == record.epoch()
    };
    let Some(mut stored) = gates.charges.iter().find(is_same).cloned() else {
        return uninterrupted(broker.signals, || broker.writer.create(record, &|| broker.fence()));
    };
    replace(broker, &mut stored, record)?;
    Ok(stored)
}

/// Trouble with one car's record holds that car. Lost authority or a failing disk stops the poll.
fn hold_only_this_car(refusal: Refusal) -> Result<Outcome> {
    match refusal.code {
        Code::RecordChanged | Code::RecordTooLarge => Ok(Outcome::Postponed(refusal.code)),
        _ => Err(refusal),
    }
}

fn notify(
    broker: &Broker<'_>,
    effects: &Effects<'_>,
    content: &NoticeContent,
    deadline: Duration,
    report: &mut Report,
) -> Result<()> {
    let gate = NoticeGate {
        writer: broker.writer,
        binding: broker.authority.binding(),
        main: broker.authority.main(),
        outbox: effects.outbox,
        clock: broker.sources.clock,
        ids: effects.ids,
        fence: &|| broker.fence(),
    };
    let text = notice_text::render(content);
    let sent = uninterrupted(effects.signals, || gate.send(content.day, &text, deadline))?;
    (report.notice, report.notice_text) = match sent {
        Sent::Spent => (NoticeState::Spent, None),
        Sent::Outdated => (NoticeState::Waiting, None),
        Sent::Submitted => (NoticeState::Submitted, Some(text)),
        Sent::Uncertain => (NoticeState::Uncertain, Some(text)),
    };
    Ok(())
}
