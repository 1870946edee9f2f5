use charge_proof::{Scenario, Strides, Topic, sweep};

/// Each stride is prime, so that it meets every kind of interruption. The example's `--sweep` leaves
/// nothing out.
const SAMPLE: Strides = Strides { singles: 11, pairs: 401 };

#[track_caller]
fn survives(scenario: Scenario, command: Option<&'static str>, notices: u64) {
    let coverage = sweep(scenario, SAMPLE).unwrap_or_else(|failure| panic!("{failure}"));
    let done = &coverage.undisturbed;
    assert_eq!(done.total(Topic::Commands), u64::from(command.is_some()), "{done}");
    assert!(command.is_none_or(|kind| done.get(Topic::Commands, kind) == 1), "{done}");
    assert_eq!(done.total(Topic::Notices), notices, "{done}");
    assert!(coverage.singles * SAMPLE.singles >= 7 * coverage.points, "{coverage:?}");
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
    // The poll that raised has left its notice for this one, which knows more.
    survives(Scenario::ReadbackRecovery, None, 1);
}

#[test]
fn a_manual_limit() {
    survives(Scenario::SetLimit, Some("manual"), 0);
}
