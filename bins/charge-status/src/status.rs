//! What the stored records say.

use charge_cli::{Live, Output, say};
use charge_survey::{Authority, Counts, Sources};
use charge_types::{Code, EpochMs, Result};
use comfy_table::Cell;
use gate_records::{ChargeRecord, Hold, NoticePhase, Phase};

use crate::terminal::{Tone, cell, show, table, toned};

pub(crate) fn run(sources: &Sources<'_>, output: Output) -> Result<()> {
    let (authority, gates) = Authority::with_gates(sources)?;
    output.answer(&Counts::of(&gates, &authority), |counts| {
        let Counts { states, active, held, owner_overrides, .. } = counts;
        show(format_args!("Cars on record: {states}. Active: {active}. Held: {held}. Owner overrides: {owner_overrides}."));
        if *states == 0 {
            show("A car gets its record at its first evening poll. `charge-status plan` previews that.");
        } else {
            let rows = authority.current(&gates).map(|record| row(record, &authority));
            table(&["Car", "Phase", "Baseline", "Managed", "Next step"], rows);
        }
        match gates.notices.iter().max_by_key(|(day, _)| day) {
            None => show("No notice has been sent."),
            Some((day, NoticePhase::Submitted)) => show(format_args!("Latest notice: {day}, submitted.")),
            Some((day, phase)) => show(format_args!("Latest notice: {day}, {}: it may not have arrived, and is never resent.", phase.name())),
        }
    });
    Ok(())
}

fn row(record: &ChargeRecord, authority: &Authority) -> [Cell; 5] {
    let (tone, next) = match record.phase() {
        Phase::Idle => {
            (Tone::Good, "None. Each evening's poll looks at tomorrow's drives.".to_owned())
        }
        Phase::Active(_) => {
            let end = record
                .legs()
                .last_end()
                .instant()
                .map(|end| record.home().local(end).format(" (%F %R)").to_string());
            (
                Tone::Good,
                format!(
                    "A poll restores it after the last drive{}, once the car is home.",
                    end.unwrap_or_default()
                ),
            )
        }
        Phase::Held(Hold::NotDispatched, _) => (
            Tone::Notable,
            "None. The command was not sent, and the next poll plans afresh.".to_owned(),
        ),
        Phase::Held(hold, _) => (Tone::Bad, format!("{}: {}", hold.code(), hold.code().message())),
        Phase::OwnerOverride { .. } => (Tone::Notable, Code::OwnerOverride.message().to_owned()),
    };
    [
        cell(authority.policy().offline_name(record.vin()).alias),
        toned(record.phase().name(), tone),
        cell(format_args!("{}%", record.baseline())),
        cell(record.managed().map_or("-".to_owned(), |managed| format!("{managed}%"))),
        cell(next),
    ]
}

/// The metrics have no labels, so no outside text reaches them. A refusal is a metric too.
pub(crate) fn prometheus(live: Result<Live>) -> Result<()> {
    let gauge = |name: &str, help: &str, value: usize| {
        say(format_args!(
            "# HELP nanoclaw_charge_{name} {help}\n# TYPE nanoclaw_charge_{name} gauge\nnanoclaw_charge_{name} {value}"
        ));
    };
    let status = live.and_then(|live| {
        Ok((Authority::with_gates(&live.sources())?, EpochMs::from(live.sources().clock.now())))
    });
    gauge("up", "Whether the authority and every gate could be read.", status.is_ok().into());
    let ((authority, gates), now) = status?;
    let counts = Counts::of(&gates, &authority);
    let holds =
        authority.current(&gates).filter(|record| matches!(record.phase(), Phase::Held(..)));
    let ages = holds
        .filter_map(ChargeRecord::pending)
        .map(|attempt| ((now.get() - attempt.attempted_at.get()) / 1000.0) as usize);
    gauge("states", "Charge records of the current enrollment.", counts.states);
    gauge("active", "Cars whose limit is raised.", counts.active);
    gauge("held", "Cars with a command whose effect is not confirmed.", counts.held);
    gauge("owner_overrides", "Cars whose owner has taken over.", counts.owner_overrides);
    gauge(
        "oldest_hold_age_seconds",
        "Time since the oldest held command, or 0 when none is held.",
        ages.max().unwrap_or(0),
    );
    Ok(())
}
