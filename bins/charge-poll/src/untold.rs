//! Trouble that came up after the day's one notice had gone. Cron's mail is then the only way left
//! to reach anybody.

use charge_cli::System;
use charge_types::Clock;
use charge_types::text::printable;
use charge_workflow::{Notice, Report};
use nanoclaw_host::Config;
use poll_history::{History, NoticeLine};

use crate::quiet::home_zone;

/// The lines that a poll's facts call for, as the history keeps them, and whether each is trouble.
pub(crate) fn notice_lines(report: &Report) -> impl Iterator<Item = (NoticeLine, bool)> {
    report.lines.iter().map(|gist| {
        let (vin, english) = match &gist.car {
            Some((vin, name)) => (Some(vin.to_string()), format!("{name}: {}", gist.english)),
            None => (None, gist.english.clone()),
        };
        (NoticeLine { vin, kind: gist.kind.to_owned(), english }, gist.is_trouble)
    })
}

/// A warning for each trouble that tonight's notice did not carry. In doubt, it carried none.
pub(crate) fn warnings(report: &Report, config: &Config) -> Vec<String> {
    if report.notice != Notice::Spent || !report.lines.iter().any(|gist| gist.is_trouble) {
        return Vec::new();
    }
    let sent = sent_today(config).unwrap_or_default();
    let was_sent =
        |line: &NoticeLine| sent.iter().any(|it| it.vin == line.vin && it.kind == line.kind);
    let untold = notice_lines(report).filter(|(line, is_trouble)| *is_trouble && !was_sent(line));
    let warning = |(line, _): (NoticeLine, bool)| {
        let trouble = printable(&line.english);
        format!("{trouble}. Tonight's notice has already gone, so tell the owner yourself.")
    };
    untold.map(warning).collect()
}

fn sent_today(config: &Config) -> Option<Vec<NoticeLine>> {
    let home = home_zone(config)?;
    let midnight = home.start(home.day(System::default().now()), 0);
    let today = History::in_state_dir(config.state_dir.as_deref()).ok()?.since(midnight).ok()?;
    Some(today.entries.into_iter().flat_map(|entry| entry.result.notice_lines).collect())
}
