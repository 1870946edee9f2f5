//! The host's own charging tasks. Having none is normal under cron.

use std::time::Duration;

use charge_types::{Code, HomeZone, Timestamp};
use chrono::TimeDelta;
use croner::parser::CronParser;
use nanoclaw_host::{Checkout, Schedule};

use super::findings::{CheckReport, Status};

const CHECK: &str = "host tasks";
const LONGEST_GAP_MINUTES: u64 = 30;

pub(super) fn check(
    checkout: &Checkout,
    home: HomeZone,
    evening_hour: u32,
    now: Timestamp,
    report: &mut CheckReport,
) {
    let tasks = match checkout.charging_tasks() {
        Ok(tasks) if !tasks.is_empty() => tasks,
        none_or_unreadable => {
            report.note(CHECK, none_or_unreadable);
            return;
        }
    };
    for task in tasks {
        report.report(CHECK, Status::Warning, &Code::HostTaskActive.at(&task.id));
        if matches!(task.schedule, Schedule::Cron(_, zone) if zone != Some(home)) {
            report.report(CHECK, Status::Warning, &Code::HostTaskUnpinned.at(&task.id));
        }
        if !covers_the_evening(&task.schedule, home, evening_hour, now) {
            report.report(CHECK, Status::Fault, &Code::HostTaskSparse.at(&task.id));
        }
    }
}

/// Whether every half hour of the next week's evenings has a run.
fn covers_the_evening(
    schedule: &Schedule,
    home: HomeZone,
    evening_hour: u32,
    now: Timestamp,
) -> bool {
    let (expression, zone) = match schedule {
        Schedule::Cron(expression, zone) => (expression, *zone),
        Schedule::Every(interval) => return *interval <= Duration::from_mins(LONGEST_GAP_MINUTES),
        Schedule::Other => return false,
    };
    // A step may start from a single number, as in `0/15`, which croner refuses by default.
    let parser = CronParser::builder().sloppy_ranges(true).build();
    let Ok(cron) = parser.parse(expression) else { return false };
    // A task that is not pinned follows the host's zone or the owner's travel, so any hour may be the evening.
    let (zone, first_hour) = zone.map_or((home, 0), |zone| (zone, evening_hour));
    let runs_at = |at: Timestamp| cron.is_time_matching(&zone.local(at).and_utc()).unwrap_or(false);
    std::iter::successors(Some(home.day(now)), |day| Some(day.next())).take(7).all(|day| {
        let (start, end) = (home.start(day, first_hour), home.start(day.next(), 0));
        let runs: Vec<_> = (0..(end - start).num_minutes())
            .map(|minute| runs_at(start + TimeDelta::minutes(minute)))
            .collect();
        runs.windows(LONGEST_GAP_MINUTES as usize).all(|half_hour| half_hour.contains(&true))
    })
}
