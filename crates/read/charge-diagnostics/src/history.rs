//! What past polls did. It needs no authority, so it can explain a lack of authority too.

use charge_planner::{Item, NoticeState};
use charge_types::{Code, Day, HomeZone, Refusal, Result, Timestamp};
use chrono::TimeDelta;
use nanoclaw_host::Host;
use poll_history::{Entry, History, PollResult, Span};
use serde::Serialize;

/// The polls of the last few days.
#[derive(Serialize)]
pub struct HistoryReport {
    /// The runs of polls, oldest first.
    pub polls: Vec<PollRun>,
    /// The UTC days of which some or all cannot be read.
    pub damaged_days: Vec<Day>,
    /// A warning for each of those.
    #[serde(skip)]
    pub warnings: Vec<Refusal>,
    /// The zone to show times in, if the host can say.
    #[serde(skip)]
    pub home: Option<HomeZone>,
    /// When this was read.
    #[serde(skip)]
    pub now: Timestamp,
}

/// One or more polls in a row that had the same result.
#[derive(Serialize)]
pub struct PollRun {
    /// When the first ran.
    pub first_at: Timestamp,
    /// When the last did.
    pub last_at: Timestamp,
    /// How many there were.
    pub count: u32,
    /// The refusal that they ended in, if any.
    pub code: Option<Code>,
    /// What became of the notice.
    pub notice: NoticeState,
    /// What the owner was told, if this poll sent the notice.
    pub notice_text: Option<String>,
    /// Each line of that notice, in a few English words.
    pub notice_summary: Vec<String>,
    /// The cars that they asked about.
    pub items: Vec<Item>,
}

/// The polls of today and that many days before it.
pub fn history(
    history: &History,
    host: &dyn Host,
    now: Timestamp,
    days: u32,
) -> Result<HistoryReport> {
    let home = host.registry().and_then(|registry| registry.home).ok();
    let from = match home {
        Some(home) => home.start(home.day(now).back(days), 0),
        None => now - TimeDelta::days(days.into()),
    };
    let run = |Entry { first_at, last_at, count, result, .. }| {
        let PollResult { code, notice, notice_text, notice_lines, items, .. } = result;
        let notice_summary = notice_lines.into_iter().map(|line| line.english).collect();
        PollRun { first_at, last_at, count, code, notice, notice_text, notice_summary, items }
    };
    let Span { entries, damaged_days } = history.since(from)?;
    let warnings = damaged_days.iter().map(|day| history.damage(*day)).collect();
    Ok(HistoryReport {
        polls: entries.into_iter().map(run).collect(),
        damaged_days,
        warnings,
        home,
        now,
    })
}
