use charge_proof::{Scenario, Topic, sweep};

/// A sample of the pairs, prime so that it meets every kind of interruption. The example's
/// `--sweep` runs them all.
const PAIR_STRIDE: usize = 401;

#[track_caller]
fn survives(scenario: Scenario, command: Option<&'static str>, notices: u64) {
    let coverage = sweep(scenario, PAIR_STRIDE).unwrap_or_else(|failure| panic!("{failure}"));
    let done = &coverage.undisturbed;
    assert_eq!(done.total(Topic::Commands), u64::from(command.is_some()), "{done}");
    assert!(command.is_none_or(|kind| done.get(Topic::Commands, kind) == 1), "{done}");
    assert_eq!(done.total(Topic::Notices), notices, "{done}");
    assert!(coverage.singles >= 7 * coverage.points, "{coverage:?}");
    assert!(coverage.aftermaths > 1 && coverage.pairs > 0, "{coverage:?}");
}

#[test]
fn a_raise() {
    survives(Scenario::Raise, Some("raise"), 1);
}

#[test]
fn a_second_raise() {
    survives(Scenario::SecondRaise, Some("second raise"), 0);
}

#[test]
fn a_restore() {
    survives(Scenario::Restore, Some("restore"), 0);
}

#[test]
fn a_notice() {
    survives(Scenario::Notice, None, 1);
}

#[test]
fn a_recovery_from_the_checkpoint() {
    survives(Scenario::CheckpointRecovery, Some("raise"), 0);
}

#[test]
fn a_recovery_from_the_receipt() {
    survives(Scenario::ReceiptRecovery, None, 1);
}

#[test]
fn a_recovery_by_readback() {
    survives(Scenario::ReadbackRecovery, None, 0);
}

#[test]
fn a_manual_limit() {
    survives(Scenario::SetLimit, Some("manual"), 0);
}
