//! The operator's side: the policy, the host's registry and its installed contracts.

use charge_types::{Code, HomeZone, Refusal};
use nanoclaw_host::{MainGroup, Registry};
use serde_json::{Value, json};

use super::StoredFile;
use crate::{FOLDER, OWNER, Watcher};

/// A way to take authority away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Withdrawal {
    /// The enrollment is null.
    Unenrolled,
    /// The policy is of version 2.
    PolicyDowngraded,
    /// The host's home zone has changed.
    OtherHomeZone,
    /// Its main group has changed.
    OtherMainGroup,
    /// An installed contract is gone.
    ContractRemoved,
}

impl Withdrawal {
    /// Every way.
    pub const ALL: [Self; 5] = [
        Self::Unenrolled,
        Self::PolicyDowngraded,
        Self::OtherHomeZone,
        Self::OtherMainGroup,
        Self::ContractRemoved,
    ];
}

/// The host, apart from the records in its store.
#[derive(Clone)]
pub struct MemoryHost {
    /// What the policy enrolls, or null.
    pub enrollment: Value,
    /// How authority has been taken away, if it has.
    pub withdrawal: Option<Withdrawal>,
    /// What becomes of a queued message.
    pub watcher: Watcher,
    /// Whether a message can be queued.
    pub has_outbox: bool,
    home: HomeZone,
    epochs: u32,
    /// The policy's bytes while it is enrolled, which every fence reads.
    enrolled: Vec<u8>,
}

impl MemoryHost {
    /// A host that has never been enrolled.
    pub fn new(home: HomeZone) -> Self {
        Self {
            enrollment: Value::Null,
            withdrawal: None,
            watcher: Watcher::Sends,
            has_outbox: true,
            home,
            epochs: 0,
            enrolled: crate::policy(None).to_string().into_bytes(),
        }
    }

    /// A host in the first epoch of this enrollment.
    pub fn enrolled(home: HomeZone, enrollment: Value) -> Self {
        let mut host = Self { enrollment, ..Self::new(home) };
        host.begin_epoch();
        host
    }

    /// Takes a policy that the operator's tool has written.
    pub(super) fn install(&mut self, policy: &StoredFile) {
        self.enrollment = policy.json["charge_automation"].clone();
        self.enrolled = policy.bytes.clone();
    }

    /// Enrolls again, with the same choices.
    pub fn begin_epoch(&mut self) {
        self.epochs += 1;
        self.enrollment["enrollment_id"] = json!(format!("e{:031x}", self.epochs));
        self.enrolled = crate::policy(Some(self.enrollment.clone())).to_string().into_bytes();
    }

    /// The enrollment's id, which is empty without one.
    pub fn epoch(&self) -> &str {
        self.enrollment["enrollment_id"].as_str().unwrap_or_default()
    }

    /// The epoch that may act, if any.
    pub fn granted(&self) -> Option<&str> {
        self.withdrawal.is_none().then(|| self.epoch())
    }

    pub(super) fn policy(&self) -> Vec<u8> {
        let without = |enrollment| crate::policy(enrollment).to_string().into_bytes();
        match self.withdrawal {
            Some(Withdrawal::Unenrolled) => without(Some(Value::Null)),
            Some(Withdrawal::PolicyDowngraded) => without(None),
            _ => self.enrolled.clone(),
        }
    }

    pub(super) fn registry(&self) -> Registry {
        let (home, jid) = match self.withdrawal {
            Some(Withdrawal::OtherHomeZone) => (HomeZone::parse("Asia/Tokyo").unwrap(), OWNER),
            Some(Withdrawal::OtherMainGroup) => (self.home, "tg:-100777"),
            _ => (self.home, OWNER),
        };
        let main = MainGroup { jid: jid.to_owned(), folder: FOLDER.to_owned() };
        Registry { home: Ok(home), main: Ok(main) }
    }

    pub(super) fn contract_faults(&self) -> Vec<Refusal> {
        let is_removed = self.withdrawal == Some(Withdrawal::ContractRemoved);
        Vec::from_iter(is_removed.then(|| Code::ContractsMissing.into()))
    }
}
