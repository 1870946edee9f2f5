//! Every parser that this project wrote, on the same bytes. Each must refuse or keep its promise.

#![no_main]

use std::fmt::Debug;
use std::sync::LazyLock;
use std::time::Duration;

use charge_types::{Entry, EventId, Place, Timestamp, Vin};
use gate_records::{ChargeRecord, Journal, NoticeRecord, Record};
use gateway::{Deliver, Get, Reads, Reply};

/// The names of the samples that seed the corpus, since a record must be under its own name.
static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let samples =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../fixtures/gates"));
    samples.unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
});
static MEMORY_POLICY: LazyLock<memory_budget::Policy> = LazyLock::new(|| {
    let default =
        include_bytes!("../../../../bins/memory-budget-cli/image/memory-budget-policy.json");
    memory_budget::Policy::parse(default).unwrap()
});

/// Answers with this status, and these bytes as the body and as every header.
struct Answering<'a>(u16, &'a [u8]);

impl Reads for Answering<'_> {
    fn get_all(&self, _: &[Get], _: Duration, deliver: &Deliver<'_>) {
        let reply =
            Reply::new(self.0, self.1.to_vec()).with_headers(|_| str::from_utf8(self.1).ok());
        deliver(0, Ok(reply));
    }
}

fn is_refused_or_kept_whole<T: Record + PartialEq + Debug>(bytes: &[u8]) {
    for name in NAMES.iter().filter(|name| name.starts_with(T::PREFIX)) {
        if let Ok(record) = T::parse(name, bytes) {
            assert_eq!(T::parse(name, &record.to_bytes()), Ok(record));
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    is_refused_or_kept_whole::<ChargeRecord>(bytes);
    is_refused_or_kept_whole::<NoticeRecord>(bytes);
    is_refused_or_kept_whole::<Journal>(bytes);

    let policy = enrollment::Policy::parse(bytes).and_then(|policy| policy.enrollment().map(drop));
    for refusal in [policy.err(), charge_workflow::Request::parse(bytes).err()].iter().flatten() {
        assert!(!format!("{refusal:#}").contains(char::is_control));
    }

    let listing = calendar_client::list(Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH, None);
    for entry in
        listing.alone(&Answering(200, bytes), Duration::MAX).iter().flat_map(|page| &page.entries)
    {
        assert!(!matches!(entry, Entry::Drive(block) if block.start >= block.end));
    }

    let id = EventId::parse("block").unwrap();
    for status in [403, 410] {
        let _ = calendar_client::reread(&id).alone(&Answering(status, bytes), Duration::MAX);
    }
    let _ = serde_json::from_slice::<poll_history::Entry>(bytes);

    let (vin, reply) = (Vin::parse("5YJ3E1EA7KF000001").unwrap(), &Answering(200, bytes));
    if let Ok(state) = tessie_client::state(&vin).alone(reply, Duration::MAX) {
        assert!(0.0 <= state.usable && state.usable <= state.level && state.level <= 100.0);
    }
    let charges = tessie_client::charges(&vin, Timestamp::UNIX_EPOCH, Timestamp::MAX_UTC);
    assert!(charges.alone(reply, Duration::MAX).iter().flatten().all(|it| it.kw.is_finite()));
    let place = Place::parse("A").unwrap();
    let _ = maps_client::road(&place, &place).unwrap().alone(reply, Duration::MAX);
    let _ = tessie_client::inventory().alone(reply, Duration::MAX);
    let _ = tessie_client::drives(&vin, Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH)
        .alone(reply, Duration::MAX);

    let _ = tessie_client::since_charge(&vin).alone(reply, Duration::MAX);
    let _ = tessie_client::location(&vin).alone(reply, Duration::MAX);
    let _ = str::from_utf8(bytes).map(charge_types::parse_instant);

    let _ = memory_budget::Policy::parse(bytes);
    if let Ok(usage) = memory_budget::measure(bytes, &MEMORY_POLICY) {
        let exempt: usize = usage
            .sections
            .iter()
            .filter(|section| section.exempt)
            .map(|section| section.chars)
            .sum();
        assert!(usage.swallowed().is_sorted_by_key(|heading| heading.line));
        assert_eq!(usage.total_chars, str::from_utf8(bytes).unwrap().chars().count());
        assert_eq!(usage.counted_chars + exempt, usage.total_chars);
    }
});
