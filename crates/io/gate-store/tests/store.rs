//! The store's limits and locks on a real directory. The workflow's tests cover its rules.

#![allow(clippy::unwrap_used)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use charge_types::{Code, Result};
use gate_records::Record;
use gate_store::{Lock, PrivateDir, ReadDisk, Store, WritableDir, Writer};
use tempfile::TempDir;

#[derive(Debug, PartialEq)]
struct Blob(Vec<u8>);

impl Record for Blob {
    const PREFIX: &str = "blob";

    fn parse(_: &str, bytes: &[u8]) -> Result<Self> {
        Ok(Self(bytes.to_vec()))
    }

    fn name(&self) -> String {
        Self::PREFIX.to_owned()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.clone()
    }
}

fn scratch() -> (TempDir, PrivateDir) {
    let data = TempDir::new().unwrap();
    fs::create_dir(data.path().join("tessie-authority")).unwrap();
    let disk = PrivateDir::open(data.path()).unwrap();
    (data, disk)
}

fn code<T>(result: Result<T>) -> Option<Code> {
    result.err().map(|refusal| refusal.code)
}

#[test]
fn a_write_is_bounded_exclusive_and_conditional_and_leaves_nothing_behind() {
    let (data, disk) = scratch();
    let writable = WritableDir::new(&disk);
    let writer = Writer::lock(Store::new(&disk), &writable, Lock::OrRefuse).unwrap();
    let create = |size| writer.create(Blob(vec![0; size]), Writer::UNFENCED);
    assert_eq!(code(create((1 << 20) + 1)), Some(Code::RecordTooLarge));
    let mut stored = create(1 << 20).unwrap();
    assert_eq!(code(create(1)), Some(Code::RecordChanged));
    assert_eq!(
        code(writer.replace(&mut stored, Blob(vec![1]), &|| Err(Code::Unenrolled.into()))),
        Some(Code::Unenrolled)
    );

    let path = data.path().join("tessie-authority/blob");
    fs::write(&path, "newer").unwrap();
    assert_eq!(
        code(writer.replace(&mut stored, Blob(vec![1]), Writer::UNFENCED)),
        Some(Code::RecordChanged)
    );
    assert_eq!(
        (fs::read(&path).unwrap(), fs::read_dir(path.parent().unwrap()).unwrap().count()),
        (b"newer".to_vec(), 1)
    );
    assert_eq!(fs::metadata(&path).unwrap().permissions(), Permissions::from_mode(0o100_600));
}

#[test]
fn the_lock_lasts_as_long_as_the_writer() {
    let (data, first) = scratch();
    let second = PrivateDir::open(data.path()).unwrap();
    let (one, other) = (WritableDir::new(&first), WritableDir::new(&second));
    let writer = Writer::lock(Store::new(&first), &one, Lock::OrRefuse).unwrap();
    assert_eq!(code(Writer::lock(Store::new(&second), &other, Lock::OrRefuse)), Some(Code::Busy));
    drop(writer);
    assert_eq!(code(Writer::lock(Store::new(&second), &other, Lock::OrRefuse)), None);
}

#[test]
fn a_failing_disk_is_not_taken_for_an_unsafe_or_absent_file() {
    let (_data, disk) = scratch();
    assert_eq!(code(disk.read(&"x".repeat(300))), Some(Code::StoreUnavailable));
}

/// A directory that lists that many gates, none of which can be read.
struct Crowded(usize);

impl ReadDisk for Crowded {
    fn list(&self, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        visit("policy.json")?;
        (1..self.0).try_for_each(|_| visit("charge-state-"))?;
        visit(&format!("charge-notice-{:064}.json", 0))
    }

    fn read(&self, _: &str) -> Result<Option<Vec<u8>>> {
        let is_a_worker = std::thread::current().name().is_none();
        assert_eq!(is_a_worker, self.0 > 256);
        Ok(None)
    }

    fn verify(&self) -> Result<()> {
        unreachable!()
    }
}

#[test]
fn two_hundred_thousand_gates_are_read_and_one_more_is_refused() {
    let faults = Store::new(&Crowded(200_000)).scan(None).unwrap().faults;
    assert_eq!((faults.len(), faults[0].code), (200_000, Code::RecordChanged));
    assert_eq!(code(Store::new(&Crowded(200_001)).scan(None)), Some(Code::TooManyGates));
}

#[test]
fn a_small_store_starts_no_thread() {
    assert_eq!(Store::new(&Crowded(256)).scan(None).unwrap().faults.len(), 256);
}
