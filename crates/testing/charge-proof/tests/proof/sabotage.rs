//! Each guarantee is broken on purpose, and the checker must name that one.

use charge_proof::{Failure, Faults, Guarantee, Poll, live};
use charge_workflow::Report;

use crate::saboteur::{self, Sabotage};

fn first_failure(faults: Faults, poll: Poll<'_>) -> Failure {
    (0..50).find_map(|seed| live(seed, faults, poll).err()).unwrap()
}

#[track_caller]
fn breaks(how: Sabotage, faults: Faults, guarantee: Guarantee) {
    let failure = first_failure(faults, &|sources, effects| saboteur::poll(how, sources, effects));
    assert_eq!(failure.violation.guarantee, guarantee, "{failure}");
}

#[test]
fn a_repeated_command_breaks_the_first() {
    breaks(Sabotage::RepeatCommands, Faults::Off, Guarantee::CommandOnce);
}

#[test]
fn unsynced_intents_break_the_first() {
    breaks(Sabotage::SkipIntentSyncs, Faults::Off, Guarantee::CommandOnce);
}

#[test]
fn a_repeated_notice_breaks_the_second() {
    breaks(Sabotage::RepeatNotices, Faults::Off, Guarantee::NoticeOnce);
}

#[test]
fn a_raised_baseline_breaks_the_third() {
    breaks(Sabotage::RebaseOnRaise, Faults::Off, Guarantee::BaselineKept);
}

#[test]
fn assumed_authority_breaks_the_fourth() {
    breaks(Sabotage::AssumeAuthority, Faults::On, Guarantee::OwnerWins);
}

#[test]
fn an_invented_cancellation_breaks_the_fifth() {
    breaks(Sabotage::CancelEveryDrive, Faults::Off, Guarantee::NoEarlyRestore);
}

#[test]
fn a_hidden_unreadable_leaf_breaks_the_sixth() {
    breaks(Sabotage::HideUnreadableLeaves, Faults::On, Guarantee::UnreadableIsNotAbsent);
}

#[test]
fn provider_prose_breaks_the_seventh() {
    breaks(Sabotage::QuoteTheProvider, Faults::Off, Guarantee::NoLeak);
}

#[test]
fn a_hold_without_a_cause_breaks_the_eighth() {
    breaks(Sabotage::SwallowCommands, Faults::Off, Guarantee::DoesItsJob);
}

#[test]
fn an_untold_owner_breaks_the_eighth() {
    breaks(Sabotage::SwallowNotices, Faults::Off, Guarantee::DoesItsJob);
}

#[test]
fn raising_further_than_needed_breaks_the_eighth() {
    let poll: Poll<'_> =
        &|sources, effects| saboteur::poll(Sabotage::RaiseToFull, sources, effects);
    let failure = first_failure(Faults::Off, poll);
    assert!(failure.violation.detail.contains("would do"), "{failure}");
}

#[test]
fn raising_the_car_that_stands_at_a_legs_origin_breaks_the_ninth() {
    // This is the first household whose spare car stands at the cottage.
    let poll: Poll<'_> =
        &|sources, effects| saboteur::poll(Sabotage::RaiseTheNearestCar, sources, effects);
    let failure = live(15, Faults::Off, poll).unwrap_err();
    assert_eq!(failure.violation.guarantee, Guarantee::OnlyItsOwnLegs, "{failure}");
}

#[test]
fn doing_nothing_breaks_the_eighth_and_the_seed_replays_it() {
    let idle: Poll<'_> = &|_, _| Ok(Report::default());
    let failure = first_failure(Faults::Off, idle);
    assert_eq!(failure.violation.guarantee, Guarantee::DoesItsJob, "{failure}");
    assert!(failure.trace.iter().any(|line| line.contains("calendar")), "{failure}");
    assert_eq!(live(failure.seed, Faults::Off, idle), Err(failure));
}
