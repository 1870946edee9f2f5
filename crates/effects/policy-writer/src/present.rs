//! The policy as it is on disk.

use charge_types::{Code, Result};
use enrollment::{Enrollment, Policy, without_bom};
use gate_records::Record;
use gate_store::{POLICY_FILE, Store, Stored};
use serde_json::Value;

const FIELD: &str = "charge_automation";

/// A policy's exact bytes under some name, in the form that the store can write.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PolicyFile {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl Record for PolicyFile {
    const PREFIX: &str = "policy";

    fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        Ok(Self { name: name.to_owned(), bytes: bytes.to_vec() })
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }
}

/// The policy that an enrollment would go into.
pub struct PresentPolicy {
    pub(crate) file: Stored<PolicyFile>,
    pub(crate) policy: Policy,
    json: Value,
}

impl PresentPolicy {
    /// Refuses a policy that is missing or malformed, and a policy or an enrollment that is newer
    /// than this program, since replacing it would be a downgrade.
    pub fn read(store: Store<'_>) -> Result<Self> {
        store.verify()?;
        let file = store.load::<PolicyFile>(POLICY_FILE)?;
        let file = file.ok_or_else(|| Code::PolicyInvalid.at("policy.json: does not exist"))?;
        let policy = Policy::parse(&file.bytes)?;
        let json: Value = serde_json::from_slice(without_bom(&file.bytes))
            .map_err(|_| Code::PolicyInvalid.at("policy.json: not JSON"))?;
        if json[FIELD]["schema_version"].as_f64() > Some(Enrollment::VERSION.into()) {
            return Err(Code::EnrollmentVersion.at("policy.json: it is newer than this program"));
        }
        Ok(Self { file, policy, json })
    }

    /// The enrollment that is in force, if any.
    pub fn enrollment(&self) -> Option<&Enrollment> {
        self.policy.enrollment().ok()
    }

    /// Whatever stands in the enrollment's place, valid or not, for a person to edit.
    pub fn enrollment_text(&self) -> Option<String> {
        Some(&self.json[FIELD]).filter(|json| !json.is_null()).map(|json| format!("{json:#}\n"))
    }

    /// This policy at version 3, with another enrollment or none, and nothing else changed.
    pub(crate) fn with(&self, enrollment: Option<&Enrollment>) -> PolicyFile {
        let mut json = self.json.clone();
        (json["schema_version"], json[FIELD]) =
            (3.into(), enrollment.map(Enrollment::to_json).into());
        PolicyFile { name: POLICY_FILE.into(), bytes: format!("{json:#}\n").into_bytes() }
    }
}
