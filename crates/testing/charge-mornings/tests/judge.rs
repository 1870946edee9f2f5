//! The judge passes the real poll, and fails polls that serve the owner badly.

use std::time::Duration;

use charge_mornings::{Logs, Poll, Score, Trial, Verdict, simulate_household};
use charge_survey::Sources;
use charge_types::{Clock, Hex32, Result};
use charge_workflow::{Effects, Report, poll};
use nanoclaw_host::{MainGroup, Outbox};

fn score(poll: Poll<'_>) -> Score {
    simulate_household(
        SEED,
        Trial { days: 30, logs: &Logs::default(), has_second_car: false, poll },
    )
}

/// A household with long days. A month is too short to measure a yearly rate, so this is one that
/// has no false alarm, and the `mornings` example judges the rate over many years.
const SEED: u64 = 4;

/// An outbox that changes each notice on its way.
struct Rewriting<'a>(&'a dyn Outbox, fn(&str) -> String);

impl Outbox for Rewriting<'_> {
    fn check(&self, main: &MainGroup) -> Result<()> {
        self.0.check(main)
    }

    fn send(
        &self,
        to: &MainGroup,
        id: &Hex32,
        text: &str,
        wait: Duration,
        clock: &dyn Clock,
    ) -> bool {
        self.0.send(to, id, &self.1(text), wait, clock)
    }
}

fn rewritten(rewrite: fn(&str) -> String) -> Score {
    score(&|sources: &Sources<'_>, effects: &Effects<'_>| {
        poll(sources, &Effects { outbox: &Rewriting(effects.outbox, rewrite), ..*effects })
    })
}

#[test]
fn the_real_poll_serves_a_household_well_and_the_same_on_every_run() {
    let first = score(&poll);
    assert_eq!((first.failures(), &first), (vec![], &score(&poll)));
    assert!(first.raises > 0 && first.mornings(Verdict::Ready) > 0, "{first}");
}

#[test]
fn a_poll_that_does_nothing_leaves_mornings_silently_short() {
    assert_eq!(score(&|_, _| Ok(Report::default())).failures(), ["a morning was silently short"]);
}

#[test]
fn a_line_that_does_not_fit_the_cause_is_no_warning_and_a_false_alarm() {
    let score = rewritten(|_| "«Belka»:\n• Кабель вставлен, но питания нет.".to_owned());
    let failures = ["a morning was silently short", "there is a false alarm a year, or more"];
    assert_eq!(score.failures(), failures);
}

#[test]
fn a_notice_that_only_names_the_car_is_no_warning() {
    assert!(rewritten(|_| "«Belka»".to_owned()).mornings(Verdict::SilentlyShort) > 0);
}
