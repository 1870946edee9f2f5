//! The judge passes the real poll, and fails polls that serve the owner badly.

#![allow(clippy::unwrap_used)]

use std::time::Duration;

use charge_mornings::{Bar, Falsehood, Logs, Poll, Score, Strategy, Trial, simulate_household};
use charge_survey::Sources;
use charge_types::{Clock, Hex32, Result};
use charge_workflow::{Effects, Report, poll};
use nanoclaw_host::{MainGroup, Outbox};

/// A household with long days. Three weeks are too few to measure a yearly rate, so this is one that
/// has neither a surprise nor a false alarm. The `mornings` example judges the rates.
const SEED: u64 = 20;
const DAYS: usize = 21;

const SURPRISES: &str = "there are too many surprises";
const FALSE_ALARMS: &str = "there are too many false alarms";

fn run(days: usize, runs_every_poll: bool, poll: Poll<'_>) -> Score {
    simulate_household(SEED, Trial { days, logs: &Logs::default(), poll, runs_every_poll })
}

fn score(poll: Poll<'_>) -> Score {
    run(DAYS, false, poll)
}

fn failures(score: &Score) -> Vec<&'static str> {
    score.failures(Bar::default())
}

/// An outbox that changes each notice on its way, or drops it.
struct Rewriting<'a>(&'a dyn Outbox, fn(&str) -> Option<String>);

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
        self.1(text).is_none_or(|text| self.0.send(to, id, &text, wait, clock))
    }
}

fn rewritten(rewrite: fn(&str) -> Option<String>) -> Score {
    score(&|sources: &Sources<'_>, effects: &Effects<'_>| {
        poll(sources, &Effects { outbox: &Rewriting(effects.outbox, rewrite), ..*effects })
    })
}

#[test]
fn the_real_poll_passes_whether_or_not_idle_polls_are_skipped() {
    let (skipping, whole) = (score(&poll), run(DAYS, true, &poll));
    assert_eq!(failures(&whole), [""; 0], "{:#?}", whole.findings);
    assert!(whole.raises > 0 && whole.told_the_figures > 0, "{whole}");
    assert!(skipping.polls < whole.polls);
    assert_eq!(Score { polls: whole.polls, ..skipping }, whole);

    let [none, full, product, ideal] =
        [Strategy::None, Strategy::AlwaysFull, Strategy::Product, Strategy::Ideal]
            .map(|it| whole.mornings[&it]);
    assert!([none, full, ideal].iter().all(|it| it.hard == product.hard), "{whole}");
    assert!(none.hard_and_ready < product.hard_and_ready, "{whole}");
    assert!(product.hard_and_ready <= ideal.hard_and_ready, "{whole}");
    assert!(product.nearly_full < full.nearly_full, "{whole}");
}

#[test]
fn a_run_with_no_polls_fails_even_when_no_morning_was_short() {
    let idle: Poll<'_> = &|_, _| Ok(Report::default());
    assert_eq!(failures(&run(0, false, idle)), ["no poll ran"]);
    let score = score(idle);
    assert_eq!(failures(&score), ["no poll ran", SURPRISES]);
    assert_eq!(score.mornings[&Strategy::Product], score.mornings[&Strategy::None]);
}

#[test]
fn a_product_that_sends_no_notice_fails() {
    assert_eq!(failures(&rewritten(|_| None)), [SURPRISES]);
}

#[test]
fn a_product_that_always_warns_fails() {
    let warning = "Вечер.\n\n«Belka»:\n• Поставьте машину на зарядку.\n• Запланируйте 5 остановок.";
    let score = score(&|sources, effects| {
        let registry = sources.host.registry().unwrap();
        let (now, outbox) = (registry.home.unwrap().local(sources.clock.now()), effects.outbox);
        if now.format("%R").to_string() == "22:00" {
            outbox.send(
                &registry.main.unwrap(),
                &effects.ids.fresh().unwrap(),
                warning,
                Duration::ZERO,
                sources.clock,
            );
        }
        poll(sources, &Effects { outbox: &Rewriting(outbox, |_| None), ..*effects })
    });
    assert!(failures(&score).contains(&FALSE_ALARMS), "{score}");
    assert!(score.false_alarms.values().sum::<u32>() > DAYS as u32, "{score}");
}

#[test]
fn too_few_stops_are_a_surprise_and_a_wrong_figure() {
    let score = rewritten(|text| Some(text.replace("Запланируйте 1", "Запланируйте 0")));
    assert_eq!(failures(&score), [SURPRISES, FALSE_ALARMS]);
    assert!(score.false_alarms.keys().eq([&Falsehood::WrongFigure]), "{score}");
}

#[test]
fn enough_stops_with_no_departure_charge_are_a_surprise() {
    let score = rewritten(|text| {
        let lines = text.lines().filter(|line| !line.starts_with("• Выезд"));
        let cut = lines.map(|line| line.split_inclusive("для зарядки").next().unwrap_or_default());
        Some(cut.collect::<Vec<_>>().join("\n"))
    });
    assert!(failures(&score).contains(&SURPRISES), "{score}");
}

#[test]
fn true_lines_do_not_clear_a_false_one() {
    let score = rewritten(|text| Some(format!("{text}\n• Автоматика выключена.")));
    assert_eq!(failures(&score), [FALSE_ALARMS]);
    assert_eq!(score.false_alarms[&Falsehood::Untrue], score.mornings[&Strategy::Product].notices);
}

#[test]
fn the_json_has_its_documented_names() {
    let json = score(&|_, _| Ok(Report::default())).to_json();
    assert_eq!(json["years"], DAYS as f64 / 365.0);
    assert!(json["all_surprises_per_year"].as_f64() >= json["surprises_per_year"].as_f64());
    assert!(json["surprises_per_year"].as_f64() > Some(2.0));
    assert_eq!(json["false_alarms_per_year"], 0.0);
    for strategy in ["product", "none", "always_full", "ideal"] {
        assert!(json["ready_percent"][strategy].is_number(), "{json}");
    }
}
