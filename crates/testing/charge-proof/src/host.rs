//! The operator's side: the policy, the host's registry and its installed contracts.

use charge_sim::{FOLDER, OWNER, Watcher};
use charge_types::{Code, HomeZone, Refusal};
use nanoclaw_host::{MainGroup, Registry};
use serde_json::{Value, json};

/// A way to take authority away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Withdrawal {
    Unenrolled,
    PolicyDowngraded,
    OtherHomeZone,
    OtherMainGroup,
    ContractRemoved,
}

impl Withdrawal {
    pub(crate) const ALL: [Self; 5] = [
        Self::Unenrolled,
        Self::PolicyDowngraded,
        Self::OtherHomeZone,
        Self::OtherMainGroup,
        Self::ContractRemoved,
    ];
}

#[derive(Clone)]
pub(crate) struct MemoryHost {
    pub(crate) enrollment: Value,
    pub(crate) withdrawal: Option<Withdrawal>,
    pub(crate) watcher: Watcher,
    pub(crate) has_outbox: bool,
    home: HomeZone,
    epochs: u32,
    /// The policy's bytes while it is enrolled, which every fence reads.
    enrolled: Vec<u8>,
}

impl MemoryHost {
    pub(crate) fn new(home: HomeZone, enrollment: Value) -> Self {
        let (watcher, enrolled) = (Watcher::Sends, Vec::new());
        let mut host = Self {
            enrollment,
            withdrawal: None,
            watcher,
            has_outbox: true,
            home,
            epochs: 0,
            enrolled,
        };
        host.begin_epoch();
        host
    }

    pub(crate) fn begin_epoch(&mut self) {
        self.epochs += 1;
        self.enrollment["enrollment_id"] = json!(format!("e{:031x}", self.epochs));
        self.enrolled = charge_sim::policy(Some(self.enrollment.clone())).to_string().into_bytes();
    }

    pub(crate) fn epoch(&self) -> &str {
        self.enrollment["enrollment_id"].as_str().unwrap()
    }

    /// The epoch that may act, if any.
    pub(crate) fn granted(&self) -> Option<&str> {
        self.withdrawal.is_none().then(|| self.epoch())
    }

    pub(crate) fn policy(&self) -> Vec<u8> {
        let without = |enrollment| charge_sim::policy(enrollment).to_string().into_bytes();
        match self.withdrawal {
            Some(Withdrawal::Unenrolled) => without(Some(Value::Null)),
            Some(Withdrawal::PolicyDowngraded) => without(None),
            _ => self.enrolled.clone(),
        }
    }

    pub(crate) fn registry(&self) -> Registry {
        let (home, jid) = match self.withdrawal {
            Some(Withdrawal::OtherHomeZone) => (HomeZone::parse("Asia/Tokyo").unwrap(), OWNER),
            Some(Withdrawal::OtherMainGroup) => (self.home, "tg:-100777"),
            _ => (self.home, OWNER),
        };
        let main = MainGroup { jid: jid.to_owned(), folder: FOLDER.to_owned() };
        Registry { home: Ok(home), main: Ok(main) }
    }

    pub(crate) fn contract_faults(&self) -> Vec<Refusal> {
        let is_removed = self.withdrawal == Some(Withdrawal::ContractRemoved);
        Vec::from_iter(is_removed.then(|| Code::ContractsMissing.into()))
    }
}
