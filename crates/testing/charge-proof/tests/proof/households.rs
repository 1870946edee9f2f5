use charge_proof::{Faults, Tally, Topic, live};

fn lived(seeds: std::ops::Range<u64>, faults: Faults) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let household = live(seed, faults, &charge_workflow::poll);
        tally.add(&household.unwrap_or_else(|failure| panic!("{failure}")));
    }
    tally
}

#[test]
fn without_faults_every_shortfall_is_raised_and_every_raise_restored() {
    let tally = lived(0..1, Faults::Off);
    for (topic, result) in [(Topic::Shortfalls, "raised"), (Topic::RaisedLimits, "restored")] {
        assert!(tally.total(topic) > 0, "{tally}");
        assert_eq!(tally.get(topic, result), tally.total(topic), "{tally}");
    }
    assert_eq!(tally.total(Topic::Holds) + tally.total(Topic::Faults), 0, "{tally}");
}

#[test]
fn with_faults_no_guarantee_breaks() {
    let tally = lived(0..2, Faults::On);
    for topic in [Topic::Faults, Topic::Holds, Topic::Notices, Topic::RaisedLimits] {
        assert!(tally.total(topic) > 0, "{tally}");
    }
}
